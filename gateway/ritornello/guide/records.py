"""A movement of a guide. The fields are named as in guide.proto, which says what they mean."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

Ref = tuple[int, int]
"""A source and a sentence in it."""


class Sentence(NamedTuple):
    text: str
    part: str = ""
    line: int = 0
    page: int = 0
    paragraph: int = 0
    movement: int = 0
    heading: bool = False
    finer_part: str = ""
    facts: tuple[tuple[str, str], ...] = ()
    aside: float = 0.0

    def states(self, kind: str) -> list[str]:
        return [value for own, value in self.facts if own == kind]


@dataclass
class Source:
    name: str
    title: str = ""
    author: str = ""
    sentences: list[Sentence] = field(default_factory=list)


class Link(NamedTuple):
    left: Ref
    right: Ref
    confidence: float = 1.0
    evidence: tuple[str, ...] = ()


class Place(NamedTuple):
    start: float = 0.0
    end: float = 0.0
    basis: str = ""
    certainty: str = ""


@dataclass
class Row:
    sentences: list[Ref]
    place: Place = Place()  # noqa: RUF009
    part: str = ""
    movement: int = 0
    finer_part: str = ""
    form: str = ""
    seconds: int | None = None


class Section(NamedTuple):
    start: float
    end: float
    label: str
    letter: str = ""
    confidence: float = 0.0
    line: int = 0
    heading: str = ""
    name: str = ""


class Chord(NamedTuple):
    start: float
    end: float
    label: str
    typed: str = ""
    line: int = 0


class Details(NamedTuple):
    loudness: float = 0.0
    height: float = 0.0
    motion: float = 0.0
    fullness: float = 0.0
    signs: tuple[str, ...] = ()
    players: tuple[str, ...] = ()


class Bar(NamedTuple):
    start: float
    number: int
    details: Details = Details()


class Span(NamedTuple):
    """Of a key or a theme."""

    start: float
    end: float
    name: str


@dataclass
class Piece:
    unit: str
    chords: list[Chord]
    bars: list[Bar] = field(default_factory=list)
    keys: list[Span] = field(default_factory=list)
    themes: list[Span] = field(default_factory=list)
    key: str = ""
    capo: int = 0
    form: str = ""
    chords_inferred: bool = False
    sheet: str = ""
    sheet_line: int = 0

    @property
    def is_recording(self) -> bool:
        """Its bars were counted by ear, so their numbers are not the score's."""
        return self.unit == "seconds" and self.chords_inferred


class Tap(NamedTuple):
    position: float
    seconds: float
    end: float | None = None


class Recording(NamedTuple):
    name: str = ""
    duration: float = 0.0
    taps: tuple[Tap, ...] = ()


class Excerpt(NamedTuple):
    """Where collected text stands in its source."""

    source: str
    first_line: int
    last_line: int
    page: int


@dataclass
class Movement:
    title: str = ""
    number: int = 0
    style: str = ""
    sources: list[Source] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    hidden: set[Ref] = field(default_factory=set)
    excerpts: list[Excerpt] = field(default_factory=list)
    piece: Piece | None = None
    sections: list[Section] = field(default_factory=list)
    """The one form: in the piece's unit or, without a piece, over the moments that the rows were numbered as."""
    disagreements: list[str] = field(default_factory=list)
    recording: Recording = Recording()  # noqa: RUF009

    def __getitem__(self, ref: Ref) -> Sentence:
        return self.sources[ref[0]].sentences[ref[1]]

    def refs(self) -> Iterator[Ref]:
        return ((at, number) for at, source in enumerate(self.sources) for number in range(len(source.sentences)))

    def row_of(self) -> dict[Ref, Row]:
        return {ref: row for row in self.rows for ref in row.sentences}

    def set_part(self, ref: Ref, part: str) -> None:
        self.sources[ref[0]].sentences[ref[1]] = self[ref]._replace(part=part)

    def take_out(self, refs: Collection[Ref]) -> None:
        """Of their rows, so that they are among the remarks."""
        for row in self.rows:
            row.sentences = [ref for ref in row.sentences if ref not in refs]
        self.rows = [row for row in self.rows if row.sentences]

    def only(self, refs: Iterable[Ref]) -> "Movement":
        """With these sentences alone, numbered afresh."""
        sources: dict[int, Source] = {}
        moved: dict[Ref, Ref] = {}
        for ref in sorted(refs):
            own = sources.setdefault(ref[0], replace(self.sources[ref[0]], sentences=[])).sentences
            moved[ref] = len(sources) - 1, len(own)
            own.append(self[ref])
        links = (link for link in self.links if link.left in moved and link.right in moved)
        rows = (replace(row, sentences=[moved[ref] for ref in row.sentences if ref in moved]) for row in self.rows)
        return replace(
            self,
            sources=list(sources.values()),
            links=[link._replace(left=moved[link.left], right=moved[link.right]) for link in links],
            rows=[row for row in rows if row.sentences],
            hidden={moved[ref] for ref in self.hidden if ref in moved},
            disagreements=list(self.disagreements),
        )
