"""A chart as it is written: stanzas of lines, each with its bars and its words."""

import re
from dataclasses import dataclass, field

from ritornello.music.keys import ACCIDENTAL, read_key
from ritornello.music.movements import number_of
from ritornello.runtime import limits
from ritornello.runtime.errors import Notice, Place
from ritornello.segmentation.readers.notation.repeats import JUMP, Signs
from ritornello.segmentation.readers.sheets.cues import Cue
from ritornello.segmentation.readers.sheets.transposing import Shifts

KEY = r"(?i)\bkey(?: of|\s*[:=,;\t-]|(?= (?-i:[A-G])))(.{1,20})"
KEY_NAME = rf"\W*([A-H](?:{ACCIDENTAL})?(?:[ -]?(?i:m[ai][a-z]*|moll|dur|dorian)|m)?)(?!\w)"
RECALLED = "^"
"""Stands for the chord in the same place of an earlier stanza."""


def opening_key(text: str) -> str:
    """The key that the text starts with, or nothing."""
    return str(read_key(named[1]) or "") if (named := re.match(KEY_NAME, text)) else ""


@dataclass(slots=True)
class Measure(Signs):
    """A bar, or a chord that stands in none."""

    slots: list[str] = field(default_factory=list)
    """Equal parts of the bar. An empty one prolongs the chord before it."""
    line: int = 0
    number: int = 0
    barred: bool = False
    quarters: float = 0
    """Its length, where a time signature has been stated."""


@dataclass
class Line:
    number: int
    measures: list[Measure] = field(default_factory=list)
    words: str = ""


@dataclass
class Stanza:
    cue: Cue
    number: int
    """The line that it starts on."""
    gap: int = 0
    """The blank lines above it."""
    fenced: bool = False
    """ChordPro marks its start and its end."""
    lines: list[Line] = field(default_factory=list)
    typed: list[Line] | None = None
    """Its own lines, where `lines` has the chords of another stanza."""

    @property
    def measures(self) -> list[Measure]:
        return [measure for line in self.lines for measure in line.measures]

    @property
    def words(self) -> list[str]:
        return [line.words for line in self.lines if line.words]

    @property
    def size(self) -> int:
        """What it counts for against the limits each time that it is sung."""
        return sum(len(line.measures) or 1 for line in self.lines)

    @property
    def has_chords(self) -> bool:
        return any(line.measures for line in self.lines)


@dataclass
class Song:
    title: str = ""
    key: str = ""
    capo: int = 0
    later_capos: dict[int, int] = field(default_factory=dict)
    """The fret, by line."""
    metre: str = ""
    quarters: float = 0
    order: list[Cue] = field(default_factory=list)
    order_line: int = 0
    stanzas: list[Stanza] = field(default_factory=list)
    written: list[Measure] = field(default_factory=list)
    """Each measure once, in the order of the page."""
    warnings: list[Notice] = field(default_factory=list)
    shifts: Shifts = field(default_factory=Shifts)
    current: Stanza | None = None
    fenced: bool = False
    gap: int = 0
    played: int = 0
    ahead: Signs = field(default_factory=Signs)
    """The signs that wait for the next bar, which may be on a later line."""

    @property
    def ends_in_chords(self) -> bool:
        """Whether the last stanza has chords of its own."""
        return bool(self.written and self.stanzas) and self.written[-1].line >= self.stanzas[-1].number

    def begin(self, cue: Cue, number: int) -> Stanza:
        limits.BARS.check(len(self.stanzas))
        if cue.name and self.ahead.segno:
            cue, self.ahead.segno = cue._replace(segno=True), False
        if self.current and self.current.fenced and not cue.again:
            self.current.cue = self.current.cue if self.current.lines else cue
            return self.current
        stanza = Stanza(cue, number, self.gap, self.fenced)
        self.stanzas.append(stanza)
        self.current, self.gap = None if cue.again else stanza, 0
        return stanza

    def blank(self) -> None:
        if not self.fenced:
            self.current = None
            self.gap += 1

    def end(self) -> None:
        self.current, self.fenced = None, False

    def add(self, line: Line, to: Stanza | None = None) -> None:
        self.played += len(line.measures) or bool(to)
        limits.CHORDS.check(self.played)
        (to or self.current or self.begin(Cue(""), line.number)).lines.append(line)

    def resume(self) -> None:
        """Go on with the last stanza, even after a blank line."""
        if self.ends_in_chords:
            self.current, self.gap = self.stanzas[-1], 0

    def direct(self, words: str, *, alone: bool) -> None:
        """Take in a direction that stands between bars, or `alone` on its line."""
        if words.lower() in ("segno", "coda", "𝄋", "𝄌"):
            self.ahead.direct(words)
        elif alone and self.stanzas and not self.ends_in_chords and re.search(JUMP, words.lower()):
            self.stanzas[-1].cue = self.stanzas[-1].cue._replace(then=words)
        elif self.written:
            self.written[-1].direct(words)

    def awaiting_words(self) -> Line | None:
        """The line of chords just above, if it has no words yet."""
        last = self.current.lines[-1] if self.current and self.current.lines else None
        return last if last and not last.words else None

    def repeat(self, measures: list[Measure], times: int) -> list[Measure]:
        limits.CHORDS.check(self.played + len(measures) * times)
        return measures * times

    def warn(self, code: str, message: str, line: int) -> None:
        self.warnings.append(Notice(code, message, Place(line=line)))

    def set_key(self, text: str) -> None:
        self.key = self.key or opening_key(text)

    def set_capo(self, text: str, number: int) -> bool:
        """Whether the text names a fret."""
        words = [] if re.match(r"(?i)\W*(?:no|none|optional)\b", text) else re.findall(r"\d{1,3}|[a-z]+", text.lower())
        frets = [number_of(word) % 12 for word in words[:5] if number_of(word) or word.isdecimal()]
        if frets and (self.written or re.match(r"(?i)[^(,;]*\b(?:last|final)\b", text)):
            self.later_capos[number] = frets[0]
        elif frets:
            self.capo = self.capo or frets[0]
        return bool(frets)

    def settle_capo(self) -> None:
        """One that is named below all the music is the song's. Any other that comes late is for a part of it."""
        named = (stanza.number for stanza in self.stanzas if stanza.cue.name)
        last = max([*named, *(measure.line for measure in self.written[-1:])], default=0)
        for number, fret in self.later_capos.items():
            if number > last and not self.capo:
                self.capo = fret
            elif fret != self.capo:
                self.warn("capo", "this capo is for a part of the song, so it moves neither key nor chords", number)

    def set_metre(self, text: str) -> None:
        if metre := re.search(r"(?<![\d/])([1-9]\d?)/(2|4|8|16)(?![\d/])", text):
            self.metre, self.quarters = self.metre or metre[0], 4 * int(metre[1]) / int(metre[2])
