"""Chooses, from all that was collected, what a listener would want to read."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ritornello.v1.collection_pb2 import Passage

WANTED = 200
MOST_SOURCES = 6
WEAKEST = 0.45
"""As a share of the best score in the movement."""
COPIED = 0.8
"""The share of a passage's phrases that an earlier one must have for it to be a copy."""


def choose_passages(passages: Sequence[Passage]) -> dict[int, list[list[Passage]]]:
    """For each movement, the passages of its best sources, each source's in the order of its text."""
    by_movement = defaultdict(list)
    for passage in passages:
        by_movement[passage.movement].append(passage)
    chosen = {}
    for number, own in sorted(by_movement.items()):
        # Remarks on a whole work must bear comparison with the accounts of its movements.
        floor = WEAKEST * max(passage.score for passage in (own if number else passages))
        if sources := _best_sources(passage for passage in own if passage.score >= floor):
            chosen[number] = sources
    return chosen


def _best_sources(passages: Iterable[Passage]) -> list[list[Passage]]:
    by_source = defaultdict(list)
    for passage in sorted(passages, key=lambda passage: (passage.paragraph, passage.first_line)):
        by_source[passage.source].append(passage)
    ranked = sorted(
        by_source.values(), key=lambda own: (-round(max(each.score for each in own), 2), len(own[0].source))
    )
    seen: set[tuple[str, ...]] = set()
    sources = []
    for own in ranked:
        fresh = []
        for passage in own:
            words = re.findall(r"\w+", passage.text.lower())
            phrases = set(zip(words, words[1:], words[2:], strict=False))
            if len(phrases & seen) <= COPIED * len(phrases):
                fresh.append(passage)
            seen |= phrases
        sources += [fresh] if fresh else []
    return sources[:MOST_SOURCES]
