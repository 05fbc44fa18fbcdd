"""w2DD: the Jensen-Shannon divergence between two sentences' histograms of word vectors."""

from collections.abc import Sequence

import numpy as np

CHUNK = 1 << 20


def divergences(left: Sequence[np.ndarray], right: Sequence[np.ndarray]) -> np.ndarray:
    """The divergence in bits between each left and each right sentence, given as the cells of their words.

    Only cells that both sentences use lower it from 1, so no histogram is ever spelt out over all the cells. A
    sentence with no known word is at 1 from every other.
    """
    (rows, left_cells, p), (columns, right_cells, q) = _histograms(left), _histograms(right)
    first = np.searchsorted(right_cells, left_cells, side="left")
    matches = np.searchsorted(right_cells, left_cells, side="right") - first
    shared = np.zeros(len(left) * len(right))
    step = max(CHUNK // len(right), 1)
    for start in range(0, len(rows), step):
        counts = matches[start : start + step]
        ours = np.repeat(np.arange(start, start + len(counts)), counts)
        theirs = np.repeat(first[start : start + step] - counts.cumsum() + counts, counts) + np.arange(len(ours))
        a, b = p[ours], q[theirs]
        np.add.at(shared, rows[ours] * len(right) + columns[theirs], a * np.log2(1 + b / a) + b * np.log2(1 + a / b))
    return 1 - shared.reshape(len(left), len(right)) / 2


def _histograms(sentences: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sentence, the cell and the share of each entry that is not zero, in the order of the cells."""
    sizes = np.array([len(cells) for cells in sentences])
    owners = np.repeat(np.arange(len(sentences)), sizes)
    keys, counts = np.unique(np.concatenate(sentences).astype(np.int64) * len(sentences) + owners, return_counts=True)
    cells, owners = np.divmod(keys, len(sentences))
    return owners, cells, counts / sizes[owners]
