"""Lays the rows out on the music, and finds the form as the prose tells it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

from ritornello.guide.disagreements import SONATA, disagreements
from ritornello.guide.pins import Landmarks
from ritornello.guide.placing import place
from ritornello.guide.prose import sentences_of, stated
from ritornello.guide.ruler import Ruler
from ritornello.v1.alignment_pb2 import Sentence
from ritornello.v1.guide_pb2 import Movement, Placing
from ritornello.v1.segmentation_pb2 import Section


def lay_out(movement: Movement) -> None:
    """Work out the placings, the told form and the disagreements from the alignment and the segmentation."""
    for derived in ("placings", "told_form", "disagreements"):
        movement.ClearField(derived)
    rows = [sentences_of(movement.alignment, row) for row in movement.alignment.rows]
    song = movement.style == "song"
    parts = ["" if song else row.part for row in movement.alignment.rows]
    if not movement.segmentation.chords:
        parts = _sections_named(rows) if song else parts
        movement.placings.extend(Placing(start=row, end=row + 1, part=part) for row, part in enumerate(parts))
        movement.told_form.extend(_told_form(movement, len(rows)))
        return
    ruler = Ruler(movement.segmentation)
    landmarks = Landmarks(ruler)
    movement.placings.extend(place([landmarks.pins(*row) for row in zip(rows, parts, strict=True)], ruler))
    insisted = _unheard_sections(movement, rows) if song else _named_parts(movement, rows, landmarks)
    for placing, part in zip(movement.placings, insisted, strict=True):
        placing.part = part or ruler.piece.sections[placing.section].label
    movement.told_form.extend(_told_form(movement, ruler.end))
    movement.disagreements.extend(disagreements(movement, rows, landmarks))


def _sections_named(rows: list[list[Sentence]]) -> list[str]:
    """Each row of a song stands under the section that was named last."""
    parts = [""]
    for sentences in rows:
        names = stated("section", sentences)
        parts.append(names[0].partition(" ")[0] if names else parts[-1])
    return parts[1:]


def _unheard_sections(movement: Movement, rows: list[list[Sentence]]) -> Iterator[str]:
    """The section that a row names, where the chords have none to put it on."""
    for placing, sentences in zip(movement.placings, rows, strict=True):
        names = stated("section", sentences)
        yield names[0].partition(" ")[0] if names and placing.basis == "order" else ""


def _named_parts(movement: Movement, rows: list[list[Sentence]], landmarks: Landmarks) -> Iterator[str]:
    """A row's part is a guess, and stands against the chords only as far as an author's own words bear it out."""
    placed = [
        (row.part, placing.start) for row, placing in zip(movement.alignment.rows, movement.placings, strict=True)
    ]
    named = defaultdict(list)
    for (part, start), sentences in zip(placed, rows, strict=True):
        if part in stated("part", sentences):
            named[part].append(start)
    heard = {section.label for section in movement.segmentation.sections}
    if len(heard) == 1 or (SONATA & named.keys() and not SONATA & heard):
        return (part for part, _ in placed)  # The chords have no form, or one of another kind.
    reaches = {}
    for part, starts in named.items():
        spans = landmarks.sections(part) or [(landmarks.ruler.start, landmarks.ruler.end)]
        reaches[part] = min(*starts, spans[0][0]), max(*map(landmarks.ruler.step_after, starts), spans[-1][1])
    return (part if part in reaches and reaches[part][0] <= start < reaches[part][1] else "" for part, start in placed)


def _told_form(movement: Movement, end: float) -> list[Section]:
    ordered = sorted(movement.placings, key=lambda placing: placing.start)
    firsts = [next(run) for _, run in groupby(ordered, lambda placing: placing.part)]
    spans = pairwise([*firsts, Placing(start=end)])
    return [Section(start=one.start, end=two.start, label=one.part) for one, two in spans if two.start > one.start]
