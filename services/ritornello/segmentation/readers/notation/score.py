"""A piece as it is written, whatever the format. Times are in quarter notes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from ritornello.runtime import limits
from ritornello.runtime.errors import Notice, Place
from ritornello.segmentation.readers.notation.repeats import Signs

NEGLIGIBLE = 1e-3
TRIO = r"(?i)trio\b.{0,30}|alternativo\.?|(?:m[ei]nuet|gavott|bourr|passepied)\w* (?:II|2)\b\w?\.?"
"""The heading of a middle section, after which a D.C. brings back only what came before it."""


class Metre(NamedTuple):
    upper: int = 4
    lower: int = 4

    @property
    def length(self) -> float:
        return 4 * self.upper / self.lower

    @property
    def compound(self) -> bool:
        return self.upper > 3 and self.upper % 3 == 0

    @property
    def beat(self) -> float:
        return (12 if self.compound else 4) / self.lower


class Symbol(NamedTuple):
    offset: float
    spelling: str
    """In Harte or a musician's spelling."""
    typed: str
    """As the file shows it."""
    line: int = 0


class Note(NamedTuple):
    measure: int
    """An index into the score's measures."""
    offset: float
    duration: float
    pitch: int
    """As it sounds, with middle C as 60."""
    tied: bool = False
    """It prolongs the note before, and is not struck."""


@dataclass(slots=True)
class Measure(Signs):
    number: int = 0
    length: float = 0.0
    metre: Metre = field(default_factory=Metre)
    heading: str = ""
    symbols: list[Symbol] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    """Tempo marks and other directions."""
    signs: set[str] = field(default_factory=set)
    """Of `fermata`, `trill`, `accent`, `double bar` and `new key`."""
    dynamic: int | None = None
    """The first that is marked in it, from -3 for ppp to 3 for fff."""
    players: set[str] = field(default_factory=set)
    """The names of the parts that have notes in it."""

    @property
    def short(self) -> bool:
        return self.length < self.metre.length - NEGLIGIBLE

    def completes(self, previous: "Measure") -> bool:
        """Whether the two are one bar, divided by a repeat sign or a double bar."""
        return abs(previous.length + self.length - previous.metre.length) < NEGLIGIBLE


@dataclass
class Score:
    title: str = ""
    key: str = ""
    signature: int | None = None
    """Sharps in the first key signature, or flats if negative."""
    line: int = 0
    measures: list[Measure] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    order: list[int] | None = None
    """The measures as played, where something other than their signs decides that."""
    warnings: list[Notice] = field(default_factory=list)

    @property
    def length(self) -> float:
        return sum(measure.length for measure in self.measures)

    @property
    def symbols(self) -> list[Symbol]:
        return [symbol for measure in self.measures for symbol in measure.symbols]

    def add(self, measure: Measure) -> Measure:
        limits.BARS.check(len(self.measures) + 1)
        self.measures.append(measure)
        return measure

    def warn(self, code: str, message: str, line: int = 0) -> None:
        self.warnings.append(Notice(code, message, Place(line=line)))


Piece = Callable[[], Score]
"""Reads one piece of a file, or raises an error that concerns that piece alone."""


def number_measures(measures: list[Measure]) -> None:
    """Count bars as an engraver would: a pickup is 0, and a later one belongs to the bar before it."""
    if measures:
        measures[0].number = 0 if measures[0].short and len(measures) > 1 else 1
    for previous, measure in pairwise(measures):
        upbeat = (measure.opens or measure.section or previous.closes) and 2 * measure.length < measure.metre.length
        shared = not measure.ending and (upbeat or measure.completes(previous))
        measure.number = previous.number + (not shared)
