"""The short version of a guide: the best sentence for each moment, as many moments as fit on two pages."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ritornello.guide.asides import POINTER
from ritornello.guide.records import Movement, Ref, Row, Sentence
from ritornello.guide.ruler import Ruler

WORDS, A_ROW, A_HEADING = 1200, 8, 12
"""What two pages hold, and the room that a row's margin and a heading take beside their words."""
GOOD_LENGTH = 22
LEANING = ("This", "That", "These", "It", "They", "But", "And", "Then", "Here", "Its", "Both", "So")
"""A sentence that starts so may need the one before it."""


def shortened(movements: Sequence[Movement]) -> list[Movement]:
    """Each section gets a moment before any gets a second, and the moments that more authors tell of come first."""
    offered = []
    for at, movement in enumerate(movements):
        ruler, taken = Ruler(movement) if movement.sections else None, Counter[int]()
        support: dict[Ref, float] = defaultdict(float)
        for link in movement.links:
            support[link.left] += link.confidence
            support[link.right] += link.confidence
        for row in sorted(movement.rows, key=_weight, reverse=True):
            if ruler and (shown := [ref for ref in row.sentences if ref not in movement.hidden]):
                best = max(shown, key=lambda ref: _merit(movement[ref], support[ref], movement.sources[ref[0]].name))
                section = ruler.section_at(row.place.start)
                offered.append((taken[section], -_weight(row), at, best))
                taken[section] += 1
    room = WORDS - A_HEADING * sum(len(movement.sections) + 3 for movement in movements if movement.sections)
    kept: list[list[Ref]] = [[] for _ in movements]
    for *_, at, ref in sorted(offered):
        if (room := room - len(movements[at][ref].text.split()) - A_ROW) > 0 or not kept[at]:
            kept[at].append(ref)
    return [replace(movement.only(refs), disagreements=[]) for movement, refs in zip(movements, kept, strict=True)]


def _weight(row: Row) -> float:
    return (
        len({source for source, _ in row.sentences})
        + (row.place.certainty != "rough")
        + 3 * (row.place.basis == "editor")
    )


def _merit(sentence: Sentence, support: float, source: str) -> float:
    """The editor's own words come first; then what is concrete, borne out by others and readable by itself."""
    words = sentence.text.split() or [""]
    faults = (
        (words[0].rstrip(",") in LEANING) + 2 * bool(POINTER.search(sentence.text)) + abs(len(words) - GOOD_LENGTH) / 15
    )
    return 100 * (not source) + min(support, 1.5) + 0.3 * min(len(sentence.facts), 4) - faults
