"""ABC tunes and collections of them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from ritornello.runtime import limits
from ritornello.runtime.calls import checked, checkpoint
from ritornello.runtime.text import decode
from ritornello.segmentation.readers.abc import fields
from ritornello.segmentation.readers.abc.voice import Voice
from ritornello.segmentation.readers.notation.score import Piece, Score, number_measures

FIELD = re.compile(r"(?![A-Ga-gxyzZ]:[|:])([A-Za-z+]):(.*)")
"""A note or a rest before a repeat sign is no field."""
LONGEST_FIELD = 500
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


def read(content: bytes) -> Iterator[Piece]:
    for lines in _tunes(decode(content)):
        yield partial(_Tune().read, lines)


def _tunes(text: str) -> Iterator[list[Line]]:
    """The lines of each tune, after those of the file's header that set defaults."""
    defaults: dict[str, Line] = {}
    tune: list[Line] = []
    numbered = keyed = parted = typeset = False
    for number, raw in enumerate(checked(text.split("\n")), 1):
        line = raw.strip(" \t\ufeff\xa0")
        if line.startswith(("%%begin", "%%end")):
            typeset = line.startswith("%%begin")
        parted = parted or (keyed and not line)
        line = re.split(r"(?<!\\)%", line, maxsplit=1)[0].rstrip()
        if line.startswith("X:") or (parted and not numbered and line.startswith("T:")):
            if keyed or numbered:
                yield [*defaults.values(), *tune]
            else:
                defaults = {entry[1][0]: entry for entry in tune if entry[1].startswith(("M:", "L:"))}
            tune, keyed, parted, typeset, numbered = [], False, False, False, line.startswith("X:")
        # An empty line ends a tune, but people also leave them inside one, so lines with bars still count.
        if line and not typeset and (FIELD.match(line) or _is_music(line, barred=parted or not keyed)):
            tune.append((number, line))
            keyed = keyed or line.startswith("K:")
    if keyed or numbered:
        yield [*defaults.values(), *tune]


def _is_music(line: str, barred: bool) -> bool:
    if "|" in line and not barred:
        return True
    worded = re.search(r"[h-t]{3}|\b(?:the|and|is|of|to)\b", re.sub(r'"[^"]*"|![^!]*!|\[\w:[^][]*\]', "", line))
    return not worded and ("|" in line or not barred)


class _Tune:
    def __init__(self) -> None:
        self._score = Score()
        self._voice = self._defaults = Voice(unit=0)
        self._voices: dict[str, Voice] = {}
        self._declared: dict[str, str] = {}
        self._parts: list[tuple[str, int]] = []
        self._order = ""
        self._in_body = self._begun = False
        self._tokens = 0

    def read(self, lines: list[Line]) -> Score:
        for line, text in lines:
            checkpoint()
            if field := FIELD.match(text):
                self._score.line = line if field[1] == "X" else self._score.line or line
                self._read_field(field[1], field[2].strip())
            else:
                self._start_body()
                self._read_music(re.sub(r'\[("[^"]*")(?=[\^_=A-Ga-g][^]|[]{0,40}\])', r"\1[", text), line)
        self._merge_voices()
        _mark_rehearsal_letters(self._score)
        number_measures(self._score.measures)
        self._order_parts()
        return self._score

    def _read_field(self, name: str, value: str) -> None:
        voice, value = self._voice, value[:LONGEST_FIELD]
        if name == "T":
            self._score.title = self._score.title or fields.text(value)
        elif name == "M":
            voice.metre = fields.metre(value) or voice.metre
        elif name == "L" and (unit := re.match(r"([1-9]\d?)(?: ?/ ?([1-9]\d{0,2}))?", value)):
            voice.unit = 4 * int(unit[1]) / int(unit[2] or 1)
        elif name in "PY" and not self._in_body:
            self._order = fields.part_order(value) or self._order
        elif name == "P":
            self._start_part(value)
        elif name == "V" and value and not self._in_body:
            self._declared[value.split()[0]] = value
        elif name == "V" and value:
            self._switch(value.split()[0], value)
        elif name == "K":
            self._set_key(value)

    def _set_key(self, value: str) -> None:
        key = fields.key(value)
        if key:
            self._voice.signature = key[2]
        _set_clef(self._voice, value)
        if key and not self._begun:
            self._score.key, self._score.signature = key[:2]
        self._start_body()

    def _start_body(self) -> None:
        self._in_body = True
        self._defaults.unit = self._defaults.unit or (0.25 if self._defaults.metre.length < 3 else 0.5)

    def _current(self) -> Voice:
        """Until there is music or a voice field, fields hold for every voice."""
        if not self._voices:
            self._switch(next(iter(self._declared), "1"), "")
        return self._voice

    def _switch(self, name: str, value: str) -> None:
        if name not in self._voices:
            limits.VOICES.check(len(self._voices) + 1)
            self._voices[name] = replace(self._defaults)
            _set_clef(self._voices[name], self._declared.get(name, ""))
        self._voice = self._voices[name]
        _set_clef(self._voice, value)

    def _start_part(self, value: str) -> None:
        """The field is also used for directions, and even for words of the song."""
        voice = self._current()
        lettered = len(value) == 1 and value.isupper()
        if lettered or (value[:1].isupper() and not voice.time and not replace(voice.bar).direct(value)):
            voice.end_bar()
            voice.bar.heading, voice.bar.section = fields.text(value), True
            if lettered and (not self._parts or self._parts[-1][1] < len(voice.measures)):
                self._parts.append((value, len(voice.measures)))
        else:
            voice.direct(value)

    def _read_music(self, text: str, line: int) -> None:
        for token in checked(TOKEN.finditer(text)):
            value = token[token.lastgroup or 0]
            self._tokens += 1 + len(token["chord"] or "") // 2
            limits.NOTES.check(self._tokens)
            if token["field"]:
                self._read_field(value[0], value[2:].strip())
                continue
            voice = self._current()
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
                    self._tokens += voice.rest(value)
                case "ending":
                    voice.ending(value)
                case "tuplet":
                    voice.tuplet(value)
                case "broken":
                    voice.break_rhythm(value)
                case "plus" if re.fullmatch(r"[A-Ga-g^_=,'\d/]+", value) and value.strip("f"):
                    voice.sound(value)  # The oldest files put chords between plus signs.
                case "decoration" | "plus":
                    voice.direct(value)
                case "sign" if value == "&":
                    voice.overlay()
                case "sign":
                    voice.direct("segno" if value == "S" else "coda")
            self._begun = self._begun or voice.time > 0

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
            self._score.order = fields.play_parts(self._score.measures, self._parts, self._order)
        elif missing and self._parts:
            message = f"the order of parts names {missing[0]}, which the tune lacks; it is played as written"
            self._score.warn("missing_part", message, self._score.line)


def _mark_rehearsal_letters(score: Score) -> None:
    """Quoted letters that only count up from A, bars apart, mark places and are no chords."""
    letters = "".join(letter for letter, _ in groupby(symbol.typed for symbol in score.symbols))
    if len(letters) > 1 and "ABCDEFGH".startswith(letters) and score.length >= 12 * len(score.symbols):
        for measure in score.measures:
            measure.heading = measure.heading or next((symbol.typed for symbol in measure.symbols), "")
            measure.symbols = []


def _set_clef(voice: Voice, value: str) -> None:
    if (semitones := fields.transposition(value)) is not None:
        voice.transposition = semitones
    voice.drums |= bool(re.search(r"\bperc\b", value))
