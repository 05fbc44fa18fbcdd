"""RomanText: an analysis with a line for each bar, such as `m4 G: V7 b3 I`."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ritornello.music.harte import UNKNOWN
from ritornello.music.pitch import place_of
from ritornello.runtime import limits
from ritornello.runtime.calls import checked
from ritornello.runtime.errors import Place, RitornelloError
from ritornello.runtime.text import decode
from ritornello.segmentation.readers.notation.score import Measure, Metre, Piece, Score, Symbol
from ritornello.segmentation.readers.romantext.numerals import Scale, to_label

BAR = re.compile(r"m ?(?P<number>\d{1,9})(?:-m?(?P<last>\d{1,9}))?(?P<ending>[a-h]\b)?(?P<variant> ?var)?(?P<rest>.*)")
COPY = re.compile(r"[a-h]?\s*=\s*m?(?P<first>\d{1,9})(?P<ending>[a-h]?)")
BEAT = re.compile(r"b(\d{1,3})(\.\d{1,9})?(\.\d{1,9})?")
KEY = re.compile(r"([A-Ga-g](?:##?|bb?|--?)?);?:")
WORD = re.compile(r"\|\|:|:\|\|:?|\|\||\?[()]\S*|[A-Ga-g][-#b]{0,2};?:|[^\s|:()]+")
NAMED_METRES = {"c": Metre(), "common": Metre(), "c|": Metre(2, 2), "cut": Metre(2, 2)}
RULES = {"quality": "quality", "flat": "flat", "lowered": "flat", "sharp": "sharp", "raised": "sharp"}

Line = tuple[int, str]


class _Written(NamedTuple):
    """A bar's line, before its numerals are read in their key."""

    measure: Measure
    words: list[str]
    line: int


def read(content: bytes) -> Iterator[Piece]:
    work: list[Line] = []
    for lines in _movements(decode(content)):
        yield partial(_Analysis().read, work + lines)
        work = work or [line for line in lines if line[1].lower().startswith(("title:", "piece:", "work:"))][:3]


def _movements(text: str) -> Iterator[list[Line]]:
    lines: list[Line] = []
    has_bars = False
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if has_bars and line.lower().startswith("movement:"):
            yield lines
            lines, has_bars = [], False
        if line:
            lines.append((number, line))
            has_bars = has_bars or bool(BAR.match(line))
    if has_bars:
        yield lines


class _Analysis:
    def __init__(self) -> None:
        self._movement = ""
        self._score = Score()
        self._bars: list[_Written] = []
        self._by_name: dict[tuple[int, str], list[str]] = {}
        self._metre = Metre()
        self._slow: set[Metre] = set()
        """The metres, such as 6/8, whose beats are counted singly and not in threes."""
        self._heading = self._ending = ""
        self._rules: dict[str, str] = {}
        self._key: Scale | None = None
        self._opening = False
        self._words = 0

    def read(self, lines: list[Line]) -> Score:
        for line, text in checked(lines):
            if bar := BAR.match(text):
                self._score.line = self._score.line or line
                self._read_bar(bar, line)
            else:
                tag, _, value = text.partition(":")
                self._read_tag(tag.strip().lower(), value.strip(), line)
        for written in checked(self._bars):
            self._interpret(*written)
        self._trim_pickup()
        if self._movement:
            self._score.title = ", ".join(filter(None, [self._score.title, f"movement {self._movement}"]))
        return self._score

    def _read_tag(self, tag: str, value: str, line: int) -> None:
        if tag in ("title", "piece", "work") and (tag == "title" or not self._score.title):
            self._score.title = value
        elif tag == "movement":
            self._movement = value
        elif tag == "form":
            self._heading = value
        elif tag in ("sixth minor", "seventh minor"):
            self._rules[tag.split()[0]] = RULES.get(value.lower(), "cautionary")
        elif tag in ("time signature", "timesignature"):
            if numbers := re.search(r"\b([1-9]\d?) ?/ ?([1-9]\d?)\b", value):
                self._metre = Metre(int(numbers[1]), int(numbers[2]))
            elif value.lower() in NAMED_METRES:
                self._metre = NAMED_METRES[value.lower()]
            else:
                self._score.warn("bad_metre", f"{value[:40]!r} is no time signature, and was passed over", line)
            if "slow" in value.lower():
                self._slow.add(self._metre)

    def _read_bar(self, bar: re.Match[str], line: int) -> None:
        if bar["variant"]:
            return
        number, ending = int(bar["number"]), bar["ending"] or ""
        if copy := COPY.match(bar["rest"]):
            for step in range(int(bar["last"] or number) - number + 1):
                source = int(copy["first"]) + step
                words = self._by_name.get((source, copy["ending"]), self._by_name.get((source, ""), []))
                if not step and not (self._bars and self._bars[0].measure.number <= source < number):
                    self._score.warn("missing_bar", f"there is no bar {source} above this line to copy", line)
                self._add(number + step, ending, [word for word in words if "|" not in word], line)
        else:
            self._add(number, ending, WORD.findall(bar["rest"]), line)

    def _add(self, number: int, ending: str, words: list[str], line: int) -> None:
        last = self._bars[-1].measure if self._bars else None
        skipped = range(last.number + 1, number) if last else ()
        limits.BARS.check(len(self._bars) + len(skipped) + 1)
        self._bars += [_Written(Measure(number=held, metre=self._bars[-1].measure.metre), [], line) for held in skipped]
        self._words += 1 + len(words)
        limits.CHORDS.check(self._words // 3)
        self._by_name[number, ending] = words
        beats = [int(beat[1]) for word in words if (beat := BEAT.fullmatch(word))]
        if 3 * max(beats, default=0) > self._metre.upper:
            self._slow.add(self._metre)
        if last and (last.number, self._ending) == (number, ending):  # The bar goes on, over a second line.
            self._bars[-1].words.extend(words)
            return
        measure = Measure(number=number, metre=self._metre, heading=self._heading)
        if ending and ending != self._ending:
            measure.ending = (ord(ending) - ord("a") + 1,)
        self._heading, self._ending = "", ending
        self._bars.append(_Written(measure, list(words), line))

    def _interpret(self, measure: Measure, words: list[str], line: int) -> None:
        metre = measure.metre
        in_threes = metre.upper % 3 == 0 and (metre.compound or metre.lower >= 8) and metre not in self._slow
        beat = (12 if in_threes else 4) / metre.lower
        self._score.add(measure).length = metre.length
        offset = start = 0.0
        for word in words:
            if position := BEAT.fullmatch(word):
                offset = max(offset, _beats(position) * beat)
            elif key := KEY.fullmatch(word):
                self._key = Scale(place_of(key[1]), key[1][0].islower(), **self._rules)
                self._score.key = self._score.key or str(self._key.key)
            elif "|" in word:
                measure.closes |= word.startswith(":")
                self._opening |= word.endswith(":")
            elif not word.startswith(("?", "KS")):
                if (measure.closes or self._opening) and start < offset < metre.length:
                    measure.length, start = offset - start, offset
                    measure = self._score.add(Measure(number=measure.number, metre=metre, length=metre.length - start))
                measure.opens, self._opening = measure.opens or self._opening, False
                measure.symbols.append(self._symbol(word, offset - start, line))

    def _symbol(self, figure: str, offset: float, line: int) -> Symbol:
        if self._key is None:
            raise RitornelloError("a numeral comes before any key; start as in `m1 C: I`", place=Place(line=line))
        if not (label := to_label(figure, self._key)):
            self._score.warn("unknown_chord", f"{figure[:40]!r} is no Roman numeral; it is marked X", line)
        return Symbol(offset, label or UNKNOWN, figure, line)

    def _trim_pickup(self) -> None:
        measures = self._score.measures
        if len(measures) > 1 and not measures[0].symbols and measures[0].number == measures[1].number:
            del measures[0]
        elif (
            measures and (first := measures[0]).number == 0 and first.symbols and first.symbols[0].offset < first.length
        ):
            late = first.symbols[0].offset
            first.length -= late
            first.symbols = [symbol._replace(offset=symbol.offset - late) for symbol in first.symbols]


def _beats(position: re.Match[str]) -> float:
    """Beats since the bar line. `b1.33` is a third of the way through, and `b1.66.5` half of a third after `b1.66`."""
    fraction = float(position[2] or 0)
    if abs(fraction - round(6 * fraction) / 6) < 0.011 or position[2] in (".3", ".6", ".7"):
        fraction = round(6 * fraction) / 6
    return int(position[1]) - 1 + fraction + float(position[3] or 0) / (2 if fraction == 0.5 else 3)
