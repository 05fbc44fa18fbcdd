"""Soft time warping: the chance of each step, over all the paths from the first cell to the last."""

import numpy as np

DOWN, RIGHT, DIAGONAL = range(3)


def steps(scores: np.ndarray) -> np.ndarray:
    """The share of the paths that enter each cell by each step, a path weighing the exponential of its scores.

    Both arrays are by row, column, step and ensemble member. The first cell counts as entered diagonally.
    """
    members = scores.shape[-1]
    down, right, diagonal = scores[1:, :, DOWN], scores[:, 1:, RIGHT], scores[1:, 1:, DIAGONAL]
    # The way back is the way forward through the lattice turned about, so both are walked at once.
    totals = _totals(*(np.concatenate([step, step[::-1, ::-1]], axis=-1) for step in (down, right, diagonal)))
    before = totals[..., :members]
    after = totals[::-1, ::-1, members:] - before[-1, -1]
    shares = np.zeros_like(scores)
    shares[1:, :, DOWN] = np.exp(before[:-1] + down + after[1:])
    shares[:, 1:, RIGHT] = np.exp(before[:, :-1] + right + after[:, 1:])
    shares[1:, 1:, DIAGONAL] = np.exp(before[:-1, :-1] + diagonal + after[1:, 1:])
    shares[0, 0, DIAGONAL] = 1
    return shares


def _totals(down: np.ndarray, right: np.ndarray, diagonal: np.ndarray) -> np.ndarray:
    """The log of the weight of all paths from the first cell to each cell."""
    totals = np.zeros((len(right), *down.shape[1:]))
    np.cumsum(right, axis=1, out=totals[:, 1:])
    down, diagonal = down - totals[1:], diagonal - totals[1:, 1:]
    for row in range(1, len(totals)):
        above = totals[row - 1]
        entered = above + down[row - 1]
        np.logaddexp(entered[1:], above[:-1] + diagonal[row - 1], out=entered[1:])
        totals[row] += np.logaddexp.accumulate(entered)
    return totals
