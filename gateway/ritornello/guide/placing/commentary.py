"""Tells general commentary from what is said of one passage, more strictly than an alignment needs to.

The weights are learnt on pages that the aligner has not learnt from, so they know how far to trust it.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from ritornello.guide.asides import names_a_place
from ritornello.guide.records import Movement, Ref

GENERAL = 0.3
"""A sentence that is commentary with this chance stays out of the rows: a stray costs a reader more than a gap."""
CUES = {
    "moves on": r"\b(?:then|now|next|soon|suddenly|after|follow(?:s|ed)|finally|until|leads?|enters?|arrives?)\b",
    "begins or ends": r"\b(?:opens?|begins?|starts?|ends?|closes?|returns?|comes? back|bars?)\b",
    "the whole": r"\b(?:movement|sonata|piece|work|finale|form|throughout|whole|overall)\b",
    "always": r"\b(?:often|always|usually|never|most|many|some|every|much of|mostly)\b",
    "people": r"\b(?:pianists?|players?|performers?|recordings?|critics?|listeners?|students?|he|his|i|my)\b",
    "past": r"\b(?:was|were|had|wrote|called|has been|have been)\b",
    "advice": r"\b(?:should|must|can|could|may|might|would)\b",
}


def commentary(movement: Movement, weights: Mapping[str, float]) -> set[Ref]:
    least = math.log(GENERAL / (1 - GENERAL))
    return {ref for ref, own in signs(movement) if sum(weights[name] * value for name, value in own.items()) > least}


def signs(movement: Movement) -> Iterator[tuple[Ref, dict[str, float]]]:
    """For each sentence of a row that the aligner has judged, and that names no place."""
    linked, row_of = defaultdict(list), movement.row_of()
    for link in movement.links:
        linked[link.left].append((link.confidence, link.right))
        linked[link.right].append((link.confidence, link.left))
    for ref in row_of:
        sentence, (source, number) = movement[ref], ref
        if not sentence.aside or names_a_place(movement, ref, ("bars", "time", "section")):
            continue
        surest, partner = max(linked[ref], default=(0, ref))
        before = movement[source, number - 1] if number else None
        yield ref, {
            "any": 1,
            "the aligner's odds": _odds(sentence.aside),
            "its partner's odds": _odds(movement[partner].aside),
            "surest link": surest,
            "facts": math.log1p(len(sentence.facts)),
            "names a theme or a part": bool(sentence.states("theme") or sentence.states("part")),
            "length": math.log(len(sentence.text) / 100),
            "opens a paragraph": not before or before.paragraph != sentence.paragraph,
            "follows a row": (source, number - 1) in row_of,
            "leads to a row": (source, number + 1) in row_of,
        } | {name: bool(re.search(pattern, sentence.text.lower())) for name, pattern in CUES.items()}  # fmt: skip


def _odds(chance: float) -> float:
    return math.log((chance + 0.005) / (1.005 - chance))
