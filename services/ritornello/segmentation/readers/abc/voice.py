"""One voice of an ABC tune, as its notes, chord symbols and bar lines go by."""

import re
from dataclasses import dataclass, field

from ritornello.music.pitch import NATURALS
from ritornello.runtime import limits
from ritornello.segmentation.readers.abc import fields
from ritornello.segmentation.readers.notation.repeats import passes
from ritornello.segmentation.readers.notation.score import NEGLIGIBLE, Measure, Metre, Note, Symbol

NOTE = re.compile(r"(\^\^?|__?|=)?([A-Ga-g])([,']{0,6})(\d{0,9}/{0,6}\d{0,9})")
TUPLETS = {2: 3, 3: 2, 4: 3, 6: 2, 8: 3}
DECORATIONS = {"dacoda": "to coda", "D.C.alcoda": "D.C. al coda", "D.C.alfine": "D.C. al fine"}


@dataclass
class Voice:
    metre: Metre = field(default_factory=Metre)
    unit: float = 0.5
    """Quarter notes in a note with no stated length."""
    signature: dict[str, int] = field(default_factory=dict)
    transposition: int = 0
    drums: bool = False
    measures: list[Measure] = field(default_factory=list, init=False)
    notes: list[Note] = field(default_factory=list, init=False)
    bar: Measure = field(default_factory=Measure, init=False)
    time: float = field(default=0.0, init=False)
    _accidentals: dict[str, int] = field(default_factory=dict, init=False)
    _tuplet: tuple[float, int] = field(default=(1.0, 0), init=False)
    """The ratio, and how many more notes it holds for."""
    _broken: float = field(default=1.0, init=False)
    _last: float = field(default=0.0, init=False)
    _held: str = field(default="", init=False)

    def sound(self, text: str, length: str = "") -> None:
        """A note, or the notes of a chord in brackets with the length that follows them."""
        notes = NOTE.findall(text)
        duration = self._advance(_multiple(notes[0][3]) * _multiple(length) if notes else 0)
        for accidental, letter, octaves, _ in notes if duration and not self.drums else ():
            step = letter.upper()
            if accidental:
                self._accidentals[step] = fields.ACCIDENTALS[accidental]
            octave = 5 + letter.islower() + octaves.count("'") - octaves.count(",")
            pitch = 12 * octave + NATURALS[step] + self._accidentals.get(step, self.signature.get(step, 0))
            self.notes.append(Note(len(self.measures), self.time - duration, duration, pitch + self.transposition))

    def rest(self, text: str) -> int:
        """A rest within the bar, or of whole bars. Gives the number of those."""
        if text[0] in "zx":
            self._advance(_multiple(text[1:]))
            return 0
        bars = int(_multiple(text[1:]))
        limits.BARS.check(bars)
        for count in range(bars):
            if count:
                self.end_bar()
            self.time += self.metre.length
        return bars

    def _advance(self, multiple: float) -> float:
        ratio, left = self._tuplet
        self._last = multiple * self.unit * self._broken * (ratio if left > 0 else 1)
        self._tuplet, self._broken = (ratio, left - 1), 1.0
        self.time += self._last
        return self._last

    def tuplet(self, text: str) -> None:
        count, span, notes = (int(number or 0) for number in [*text.split(":"), "", ""][:3])
        span = span or TUPLETS.get(count, 3 if self.metre.compound else 2)
        self._tuplet = (span / count, notes or count)

    def break_rhythm(self, arrows: str) -> None:
        """`>` dots the note before it and halves the next; `<` does the opposite."""
        if self.time:
            change = (1 - 0.5 ** len(arrows)) * (1 if arrows[0] == ">" else -1)
            if self.notes and abs(self.notes[-1].offset + self._last - self.time) < NEGLIGIBLE:
                self.notes[-1] = self.notes[-1]._replace(duration=self._last * (1 + change))
            self.time += self._last * change
            self._broken, self._last = 1 - change, 0.0

    def overlay(self) -> None:
        self.bar.length, self.time = max(self.bar.length, self.time), 0.0

    def quote(self, text: str, line: int) -> None:
        remark = text[:1] in "^_<>@"
        if self.direct(text[remark:]) or remark:
            return
        stacked = self.bar.symbols and self.bar.symbols[-1].offset == self.time
        if not stacked and (spelling := fields.chord(text[:80], self._held)):
            self._held = spelling if spelling[0] in NATURALS else self._held
            self.bar.symbols.append(Symbol(self.time, spelling, text.strip()[:80], line))

    def direct(self, words: str) -> bool:
        had_coda = self.bar.coda
        known = self.bar.direct(DECORATIONS.get(words, words))
        if self.time and self.bar.coda and not had_coda:
            self.bar.coda, self.bar.to_coda = False, True
        return known

    def barline(self, text: str) -> None:
        closing = len(text) - len(text.lstrip(":")) if text.strip(":") else 1
        if closing:
            self.bar.closes = True
            self.bar.times = closing + 1 if closing > 1 else self.bar.times
        self.end_bar()
        self.bar.opens |= text.endswith(":")
        self.bar.section |= len(text.strip(":")) > 1 and text != "[|]"

    def ending(self, label: str) -> None:
        self.end_bar()
        self.bar.ending = passes(label)

    def end_bar(self) -> None:
        bar = self.bar
        self.overlay()
        self._accidentals = {}
        if bar.length < NEGLIGIBLE:
            if self.measures:
                bar.hand_back(self.measures[-1])
            bar.closes = False
            return
        limits.BARS.check(len(self.measures) + 1)
        bar.metre = self.metre
        self.measures.append(bar)
        self.bar = Measure()
        if bar.symbols and bar.symbols[-1].offset > bar.length - NEGLIGIBLE:
            self.bar.symbols.append(bar.symbols.pop()._replace(offset=0.0))


def _multiple(length: str) -> float:
    """Of the unit length, from `3`, `/`, `//` or `3/2`."""
    if not length:
        return 1.0
    above, slash, below = length.partition("/")
    halvings = 1 + below.count("/") if slash else 0
    return int(above or 1) / (int(below.lstrip("/") or 0) or 2**halvings)
