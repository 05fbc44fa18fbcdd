"""A piece as chords in time, and its sections."""

from dataclasses import dataclass
from typing import NamedTuple

from ritornello.runtime.errors import Notice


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
    bars: tuple[Bar, ...] = ()
    headings: tuple[Heading, ...] = ()
    paragraphs: tuple[float, ...] = ()
    """In a sheet with lyrics, the times of the chords that follow a blank line."""
    lyrics: tuple[int, ...] = ()
    """In such a sheet, for each chord, in how many stanzas the words of its line are sung; 0 where it has none."""
    inferred: bool = False
    """The chords were worked out from notes."""
    warnings: tuple[Notice, ...] = ()


class Section(NamedTuple):
    start: float
    end: float
    label: str
    letter: str = ""
    confidence: float = 0.0
