"""Which links stand, once it is known which texts are about the same music."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ritornello.alignment.learnt.tiles import Piece
from ritornello.alignment.results.findings import Link, Ref
from ritornello.runtime import limits

FAINTEST = 0.12
LIKELY_THROUGH_HUBS = 0.35


class Judged(NamedTuple):
    piece: Piece
    chances: np.ndarray
    related: float
    """The log odds that the two texts are about the same music."""


def links(
    pieces: Iterable[Judged], sizes: Sequence[int], likely: float, unrelated: float, *, at_least_one: bool = False
) -> list[Link]:
    """Keeping the links above about half the F-measure gives the best F-measure.

    Two short texts that have little in common are still related if a third is related to both.
    """
    judged, family = list(pieces), list(range(len(sizes)))
    for (left, right, _), _, odds in judged:
        if odds > unrelated:
            family = [family[left] if head == family[right] else head for head in family]
    standing = [
        (piece, chances * piece.tile.owned())
        for piece, chances, odds in judged
        if odds > unrelated or (piece.tile.whole and family[piece.left] == family[piece.right])
    ]
    found: list[Link] = []
    for (left, right, tile), chances in standing:
        least = min(likely, max(chances.max(), FAINTEST)) if at_least_one and tile.whole else likely
        found += _above(least, chances, Ref(left, tile.rows.start), Ref(right, tile.columns.start))
        limits.LINKS.check(len(found))
    compared = {frozenset(each.piece[:2]) for each in judged}
    for left, right in (pair for pair in combinations(range(len(sizes)), 2) if frozenset(pair) not in compared):
        ours, theirs = (_towards_hubs(text, standing, sizes) for text in (left, right))
        if ways := [ours[hub] @ theirs[hub].T for hub in sorted(ours.keys() & theirs.keys())]:
            found += _above(LIKELY_THROUGH_HUBS, np.tanh(np.mean(ways, axis=0)), Ref(left, 0), Ref(right, 0))
            limits.LINKS.check(len(found))
    return found


def _above(least: float, chances: np.ndarray, row: Ref, column: Ref) -> Iterator[Link]:
    """`row` and `column` are the sentences of the first cell."""
    for i, j in np.argwhere(chances >= least).tolist():
        yield Link(Ref(row.source, row.sentence + i), Ref(column.source, column.sentence + j), chances.item(i, j))


def _towards_hubs(
    text: int, standing: Iterable[tuple[Piece, np.ndarray]], sizes: Sequence[int]
) -> dict[int, np.ndarray]:
    """For each hub that a text is related to, the chances of the links from its sentences to the hub's."""
    towards: dict[int, np.ndarray] = {}
    for (left, right, tile), chances in standing:
        if text in (left, right):
            hub = left + right - text
            whole = towards.setdefault(hub, np.zeros((sizes[text], sizes[hub]), np.float32))
            (whole if text == left else whole.T)[tile[:2]] += chances
    return towards
