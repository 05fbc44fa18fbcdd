"""A piece as chords in time, and its sections."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ritornello.runtime.errors import Notice

if TYPE_CHECKING:
    from ritornello.segmentation.readers.notation.score import Score


class Chord(NamedTuple):
    start: float
    end: float
    label: str
    """Harte. N is no chord, and X an unknown one."""
    typed: str = ""
    """The spelling in the file."""
    line: int = 0


class Bar(NamedTuple):
    start: float
    number: int
    """As written, so a repeated bar has the same number again. A pickup is 0."""


class Heading(NamedTuple):
    """A section name or rehearsal mark that the file already has, as it was typed."""

    start: float
    name: str


class Line(NamedTuple):
    """A line of a sheet with lyrics. One without chords starts with the next chord."""

    start: float
    number: int
    words: str
    after_blank: bool = False
    indent: int = 0
    borrowed: bool = False
    """Its chords are those of another stanza."""
    heading: str = ""
    """The author's, if it surely holds this far."""


class Notation(NamedTuple):
    score: "Score"
    order: tuple[int, ...]
    """The measures as played."""
    starts: tuple[float, ...]
    """When each of those is."""


@dataclass(frozen=True)
class Chart:
    chords: tuple[Chord, ...]
    """At least one, in order, each longer than nothing, with no gap or overlap."""
    unit: str
    """seconds, beats, quarters, or positions when the file has no timing."""
    format: str = ""
    title: str = ""
    key: str = ""
    """The key that the file states, such as "Eb major", before any capo."""
    capo: int = 0
    transposition: int = 0
    """How many semitones higher again a recording has it."""
    metre: str = ""
    """The first time signature of a score or a typed chart, such as "6/8"."""
    bars: tuple[Bar, ...] = ()
    headings: tuple[Heading, ...] = ()
    echoes: tuple[Heading, ...] = ()
    """For each heading such as "Solo (over the chorus)", the name of the section whose music it has."""
    lines: tuple[Line, ...] = ()
    """As they are sung."""
    sheet: tuple[int, str] = (0, "")
    """Of a typed chart: the number of its first line in the file, and its text."""
    notation: Notation | None = field(default=None, compare=False)
    expected_form: str = ""
    """What else is known of the piece suggests this classical form."""
    inferred: bool = False
    """The chords were worked out from notes."""
    warnings: tuple[Notice, ...] = ()


class Section(NamedTuple):
    start: float
    end: float
    label: str
    letter: str = ""
    confidence: float = 0.0


class Theme(NamedTuple):
    start: float
    end: float
    label: str


class Analysis(NamedTuple):
    sections: list[Section]
    style: str = "song"
    method: str = ""
    form: str = ""
    form_confidence: float = 0.0
    themes: tuple[Theme, ...] = ()
