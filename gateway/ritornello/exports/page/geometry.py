"""What the templates need beyond the outline: the timeline's geometry, the chord strip and the columns."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from ritornello.guide.names import shown_chord
from ritornello.guide.outline import Outline
from ritornello.guide.records import Piece, Place, Ref
from ritornello.guide.ruler import Ruler


class Scale(NamedTuple):
    start: float
    end: float

    def x(self, position: float) -> str:
        return self.width(self.start, position)

    def width(self, start: float, end: float) -> str:
        return f"{100 * (end - start) / (self.end - self.start):.3f}%"


class Cell(NamedTuple):
    """A bar, or one chord of a chart that has no bars."""

    start: float
    place: str
    label: str
    chords: list[tuple[float, float, str]]


class Line(NamedTuple):
    """A sentence in its author's column."""

    text: str
    heading: bool
    hidden: bool
    place: Place | None
    label: str
    partners: str
    why: str


def scale(ruler: Ruler) -> Scale:
    return Scale(ruler.start, ruler.end)


def cells(ruler: Ruler, piece: Piece) -> list[Cell]:
    found = []
    for start, chords in groupby(piece.chords, lambda chord: ruler.snap(chord.start) if piece.bars else chord.start):
        named = [(chord.start, chord.end, shown_chord(chord)) for chord in chords]
        found.append(Cell(start, ruler.point(start), ruler.section_of(start).label, named))
    return found


def columns(outline: Outline) -> list[list[Line]]:
    movement, ruler = outline.movement, outline.ruler
    places = {ref: row.place for ref, row in movement.row_of().items()}
    partners: dict[Ref, list[str]] = defaultdict(list)
    evidence: dict[Ref, dict[str, None]] = defaultdict(dict)
    for link in movement.links:
        for one, other in (link[:2], link[1::-1]):
            partners[one] += ["{}-{}".format(*other)] * (other not in movement.hidden)
            evidence[one] |= dict.fromkeys(link.evidence)
    found: list[list[Line]] = [[] for _ in movement.sources]
    for ref in movement.refs():
        sentence, place = movement[ref], places.get(ref)
        label = ruler.section_of(place.start).label if ruler and place else ""
        ties = " ".join(partners[ref]), ", ".join(evidence[ref])
        found[ref[0]].append(Line(sentence.text, sentence.heading, ref in movement.hidden, place, label, *ties))
    return found


def initials(name: str) -> str:
    """Where there is no room, "Chorus 2" is "C2" and "Development" is "Dev."."""
    last = name.rpartition(" ")[2]
    return name[:1] + last if last.isdigit() else f"{name[:3]}." if len(name) > 8 else name[:1]
