"""What the templates need beyond the outline: the timeline's geometry, the chord strip and the columns."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from ritornello.guide.names import shown_chord
from ritornello.guide.outline import Outline
from ritornello.guide.prose import Ref, ref
from ritornello.guide.ruler import Ruler
from ritornello.v1.guide_pb2 import Movement, Placing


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
    placing: Placing | None
    partners: str
    why: str


def scale(movement: Movement) -> Scale | None:
    form = movement.segmentation.sections or movement.told_form
    return Scale(form[0].start, form[-1].end) if form else None


def cells(ruler: Ruler) -> list[Cell]:
    found = []
    in_bars = ruler.snap if ruler.bar_starts else float
    for start, chords in groupby(ruler.piece.chords, lambda chord: in_bars(chord.start)):
        label = ruler.piece.sections[ruler.section_at(start)].label
        named = [(chord.start, chord.end, shown_chord(chord)) for chord in chords]
        found.append(Cell(start, ruler.point(start), label, named))
    return found


def columns(outline: Outline) -> list[list[Line]]:
    movement = outline.movement
    rows = zip(movement.alignment.rows, movement.placings, strict=True)
    placings = {ref(each): placing for row, placing in rows for each in row.sentences}
    partners: dict[Ref, list[str]] = defaultdict(list)
    evidence: dict[Ref, dict[str, None]] = defaultdict(dict)
    for link in movement.alignment.links:
        for one, other in ((link.left, link.right), (link.right, link.left)):
            partners[ref(one)].append(f"{other.source}-{other.sentence}")
            evidence[ref(one)] |= dict.fromkeys(link.evidence)
    return [
        [
            Line(each.text, each.heading, placings.get((s, n)), " ".join(partners[s, n]), ", ".join(evidence[s, n]))
            for n, each in enumerate(source.sentences)
        ]
        for s, source in enumerate(movement.alignment.sources)
    ]


def initials(name: str) -> str:
    """Where there is no room, "Chorus 2" is "C2" and "Development" is "Dev."."""
    last = name.rpartition(" ")[2]
    return name[:1] + last if last.isdigit() else f"{name[:3]}." if len(name) > 8 else name[:1]
