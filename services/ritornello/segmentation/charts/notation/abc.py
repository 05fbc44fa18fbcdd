"""ABC tunes and collections of them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ritornello.runtime import limits
from ritornello.runtime.calls import checkpoint
from ritornello.runtime.errors import Place, RitornelloError
from ritornello.runtime.text import decode
from ritornello.segmentation.chart import Chord
from ritornello.segmentation.charts.notation import abc_fields
from ritornello.segmentation.charts.notation.abc_voice import Voice
from ritornello.segmentation.charts.notation.performance import perform
from ritornello.segmentation.charts.notation.score import Score, number_measures

FIELD = re.compile(r"([A-Za-z+]):(?![|:])(.*)")
LENGTH = r"\d{0,9}(?:/{1,6}\d{0,9})?"
TOKEN = re.compile(
    rf"""(?x) (?P<note>(?:\^\^?|__?|=)?[A-Ga-g][,']{{0,6}}{LENGTH}) | "(?P<quote>[^"]*)"
    | \[(?P<field>[A-Za-z]:[^][]*)\]
    | (?P<barline>:{{0,3}}(?:\[\||\|)(?:\|(?!\|:)|\]|\|(?=:)){{0,3}}:{{0,3}}|::|:\])
    | (?:\[|(?<=\|)|(?<=\|\ ))(?P<ending>\d(?:[-,]\d){{0,9}})
    | \[(?P<chord>[^][|"]*)\](?P<length>{LENGTH}) | (?P<rest>[zxZX]{LENGTH}) | \((?P<tuplet>[2-9](?::\d?){{0,2}})
    | (?P<broken>>{{1,3}}|<{{1,3}}) | !(?P<decoration>[^!|\s"]{{1,40}})! | \+(?P<plus>[^+|\s"]{{1,40}})\+
    | \{{[^{{}}|]*\}} | (?P<sign>[&SO])"""
)

Line = tuple[int, str]


def read(content: bytes) -> Iterator[Score | RitornelloError]:
    for lines in _tunes(decode(content), 1):
        try:
            yield _Tune().read(lines)
        except RitornelloError as error:
            yield RitornelloError(error.message, error.code, Place(line=lines[-1][0]))


def symbols(text: str, first_line: int = 1) -> list[Chord]:
    """The chord symbols of a tune that another file quotes, played out."""
    for lines in _tunes(text, first_line):
        score = _Tune().read(lines)
        if any(measure.symbols for measure in score.measures):
            return [chord for chord in perform(replace(score, notes=[]), "abc").chords if chord.typed]
    return []


def _tunes(text: str, first_line: int) -> Iterator[list[Line]]:
    """The lines of each tune, after those of the file's header that set defaults."""
    defaults: dict[str, Line] = {}
    tune: list[Line] = []
    numbered = keyed = parted = typeset = False
    for number, raw in enumerate(text.split("\n"), first_line):
        line = raw.strip()
        if line.startswith(("%%begin", "%%end")):
            typeset = line.startswith("%%begin")
        if not line:
            parted = keyed
        line = re.split(r"(?<!\\)%", line, maxsplit=1)[0].rstrip()
        if not line or (typeset and not line.startswith("X:")):
            continue
        if line.startswith("X:") or (parted and not numbered and line.startswith("T:")):
            if keyed:
                yield [*defaults.values(), *tune]
            elif not numbered:
                defaults = {entry[1][0]: entry for entry in tune if entry[1].startswith(("M:", "L:"))}
            tune, keyed, parted, typeset, numbered = [], False, False, False, line.startswith("X:")
        # An empty line ends a tune, but people also leave them between its lines. Only plain music goes on after one.
        if (
            not parted
            or FIELD.match(line)
            or ("|" in line and not re.search(r"[h-t]{3}", re.sub('".*"|!.*!', "", line)))
        ):
            tune.append((number, line))
            keyed = keyed or line.startswith("K:")
    if keyed:
        yield [*defaults.values(), *tune]


class _Tune:
    def __init__(self) -> None:
        self._score = Score()
        self._voice = self._defaults = Voice(unit=0)
        self._voices: dict[str, Voice] = {}
        self._declared: dict[str, str] = {}
        self._parts: list[tuple[str, int]] = []
        self._order = ""
        self._tokens = 0

    def read(self, lines: list[Line]) -> Score:
        for line, text in lines:
            checkpoint()
            if field := FIELD.match(text):
                self._score.line = line if field[1] == "X" else self._score.line or line
                self._read_field(field[1], field[2].strip())
            elif self._voices:
                self._read_music(text, line)
        self._merge_voices()
        number_measures(self._score.measures)
        self._order_parts()
        return self._score

    def _read_field(self, name: str, value: str) -> None:
        voice = self._voice
        if name == "T":
            self._score.title = self._score.title or abc_fields.text(value)
        elif name == "M":
            voice.metre = abc_fields.metre(value) or voice.metre
        elif name == "L" and (unit := re.match(r"([1-9]\d?)(?: ?/ ?([1-9]\d{0,2}))?", value)):
            voice.unit = 4 * int(unit[1]) / int(unit[2] or 1)
        elif name in "PY" and not self._voices:
            self._order = abc_fields.part_order(value) or self._order
        elif name == "P":
            self._start_part(value)
        elif name == "V" and value and not self._voices:
            self._declared[value.split()[0]] = value
        elif name == "V" and value:
            self._switch(value.split()[0], value)
        elif name == "K":
            self._set_key(value)

    def _set_key(self, value: str) -> None:
        key = abc_fields.key(value)
        if key:
            self._voice.signature = key[2]
        _set_clef(self._voice, value)
        if key and not any(voice.measures or voice.time for voice in self._voices.values()):
            self._score.key, self._score.signature = key[:2]
        if not self._voices:
            self._defaults.unit = self._defaults.unit or (0.25 if self._defaults.metre.length < 3 else 0.5)
            self._switch(next(iter(self._declared), ""), "")

    def _switch(self, name: str, value: str) -> None:
        if name not in self._voices:
            limits.VOICES.check(len(self._voices) + 1)
            unnamed = self._voices.get("")
            if unnamed and not unnamed.measures:
                self._voices[name] = self._voices.pop("")
            else:
                self._voices[name] = replace(self._defaults)
            _set_clef(self._voices[name], self._declared.get(name, ""))
        self._voice = self._voices[name]
        _set_clef(self._voice, value)

    def _start_part(self, value: str) -> None:
        """The field is also used for directions, and even for words of the song."""
        voice = self._voice
        lettered = len(value) == 1 and value.isupper()
        if lettered or (value[:1].isupper() and not voice.time and not replace(voice.bar).direct(value)):
            voice.end_bar()
            voice.bar.heading, voice.bar.section = abc_fields.text(value), True
            if lettered and (not self._parts or self._parts[-1][1] < len(voice.measures)):
                self._parts.append((value, len(voice.measures)))
        else:
            voice.direct(value)

    def _read_music(self, text: str, line: int) -> None:
        for token in TOKEN.finditer(text):
            voice, value = self._voice, token[token.lastgroup or 0]
            self._tokens += 1 + len(token["chord"] or "") // 2
            limits.NOTES.check(self._tokens)
            match token.lastgroup:
                case "note":
                    voice.sound(value)
                case "length":
                    voice.sound(re.sub(r"![^!]*!", "", token["chord"]), value)
                case "barline":
                    voice.barline(value)
                case "quote":
                    voice.quote(value, line)
                case "rest":
                    voice.rest(value)
                case "ending":
                    voice.ending(value)
                case "tuplet":
                    voice.tuplet(value)
                case "broken":
                    voice.break_rhythm(value)
                case "field":
                    self._read_field(value[0], value[2:].strip())
                case "plus" if re.fullmatch(r"[A-Ga-g^_=,'\d/]*[A-G][A-Ga-g^_=,'\d/]*", value):
                    voice.sound(value)  # The oldest files put chords between plus signs.
                case "decoration" | "plus":
                    voice.direct(value)
                case "sign" if value == "&":
                    voice.overlay()
                case "sign":
                    voice.direct("segno" if value == "S" else "coda")

    def _merge_voices(self) -> None:
        """The first voice has the say on each bar's length and signs; chords and notes come from any."""
        measures = self._score.measures
        for voice in self._voices.values():
            voice.end_bar()
            for kept, measure in zip(measures, voice.measures, strict=False):
                kept.symbols, kept.heading = kept.symbols or measure.symbols, kept.heading or measure.heading
            measures += voice.measures[len(measures) :]
            self._score.notes += voice.notes

    def _order_parts(self) -> None:
        missing = sorted(set(self._order) - {name for name, _ in self._parts})
        if self._order and not missing:
            self._score.order = abc_fields.play_parts(self._score.measures, self._parts, self._order)
        elif missing and self._parts:
            message = f"the order of parts names {missing[0]}, which the tune lacks; it is played as written"
            self._score.warn("missing_part", message, self._score.line)


def _set_clef(voice: Voice, value: str) -> None:
    if (semitones := abc_fields.transposition(value)) is not None:
        voice.transposition = semitones
    voice.drums |= bool(re.search(r"\bperc\b", value))
