"""Cuts the matrix of two long texts into tiles along a rough path, so that work grows with length, not area."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from ritornello.alignment.learnt import hubs
from ritornello.alignment.paper.warping import warp
from ritornello.runtime.numerics import unit

WHOLE = 80 * 80
BLOCK = 4
BLOCKS_A_TILE = 10
MARGIN = 10


class Tile(NamedTuple):
    rows: slice
    columns: slice
    diagonals: range
    """Tiles overlap. A cell belongs to the one whose range holds the sum of its row and its column."""

    @property
    def whole(self) -> bool:
        return self.diagonals == range(self.rows.stop + self.columns.stop)

    def owned(self) -> np.ndarray:
        sums = np.arange(self.rows.start, self.rows.stop)[:, None] + np.arange(self.columns.start, self.columns.stop)
        return (sums >= self.diagonals.start) & (sums < self.diagonals.stop)


class Piece(NamedTuple):
    """A tile of the matrix of two texts. The rows are the shorter text's."""

    left: int
    right: int
    tile: Tile


def pieces(embeddings: Sequence[np.ndarray]) -> list[Piece]:
    """Of each text against each hub."""
    order, central = sorted(range(len(embeddings)), key=lambda text: len(embeddings[text])), hubs.chosen(embeddings)
    pairs = (pair for pair in combinations(order, 2) if central.intersection(pair))
    return [Piece(left, right, tile) for left, right in pairs for tile in cut(embeddings[left], embeddings[right])]


def cut(left: np.ndarray, right: np.ndarray) -> list[Tile]:
    """From the embeddings of the two texts."""
    rows, columns = len(left), len(right)
    if rows * columns <= WHOLE:
        return [Tile(slice(0, rows), slice(0, columns), range(rows + columns))]
    ours, theirs = (
        unit(np.add.reduceat(side - side.mean(axis=0), range(0, len(side), BLOCK))) for side in (left, right)
    )
    likeness = ours @ theirs.T
    path = warp(0.5 * likeness.std() - np.maximum(likeness - likeness.std(), 0))
    corners = [(BLOCK * i, BLOCK * j) for i, j in path[::BLOCKS_A_TILE]] + [(rows, columns)]
    return [
        Tile(_around(top, bottom, rows), _around(start, end, columns), range(top + start, bottom + end))
        for (top, start), (bottom, end) in pairwise(corners)
    ]


def _around(start: int, end: int, size: int) -> slice:
    return slice(max(start - MARGIN, 0), min(end + MARGIN, size))
