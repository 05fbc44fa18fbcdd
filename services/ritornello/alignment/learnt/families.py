"""Which links stand, once it is known which texts are about the same music."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ritornello.alignment.learnt.tiles import Piece
from ritornello.alignment.results.findings import Link, Ref
from ritornello.runtime import limits

FAINTEST = 0.12


class Judged(NamedTuple):
    piece: Piece
    chances: np.ndarray
    related: float
    """The log odds that the two texts are about the same music."""


def links(
    pieces: Iterable[Judged], texts: int, likely: float, unrelated: float, *, at_least_one: bool = False
) -> list[Link]:
    """Keeping the links above about half the F-measure gives the best F-measure.

    Two short texts that have little in common are still related if a third is related to both.
    """
    found: list[tuple[Piece, bool, Sequence[Link]]] = []
    family, count = list(range(texts)), 0
    for piece, chances, odds in pieces:
        left, right, tile = piece
        if related := odds > unrelated:
            family = [family[left] if head == family[right] else head for head in family]
        least = min(likely, max(chances.max(), FAINTEST)) if at_least_one and tile.whole else likely
        own = [
            Link(Ref(left, tile.rows.start + i), Ref(right, tile.columns.start + j), chances.item(i, j))
            for i, j in np.argwhere((chances >= least) & tile.owned()).tolist()
        ]
        found.append((piece, related, own))
        limits.LINKS.check(count := count + len(own))
    return [
        link
        for (left, right, tile), related, own in found
        if related or (tile.whole and family[left] == family[right])
        for link in own
    ]
