"""Soft time warping that may jump: the chance of each step, over all the paths from the first row to the last.

Between two rows a path may leave its column and enter any other, as when an author goes out of order. It may also
enter the first row and leave the last away from the corners, as when an author covers only a part.
"""

import numpy as np

DOWN, RIGHT, DIAGONAL, ENTER, LEAVE = range(5)


def steps(scores: np.ndarray) -> np.ndarray:
    """The share of the paths that take each step at each cell, a path weighing the exponential of its scores.

    Both arrays are by row, column, step and ensemble member. All steps but LEAVE lead into their cell. A path that
    starts in the corner enters it diagonally, and one that ends in the corner need not leave it.
    """
    members = scores.shape[-1]
    down, right, diagonal = scores[1:, :, DOWN], scores[:, 1:, RIGHT], scores[1:, 1:, DIAGONAL]
    enter, leave = scores[:, :, ENTER].astype(np.float64), scores[:, :, LEAVE].astype(np.float64)
    enter[0, 0], leave[-1, -1] = scores[0, 0, DIAGONAL], 0
    # The way back is the way forward through the lattice turned about, so both are walked at once.
    ways = ((down, down), (right, right), (diagonal, diagonal), (enter, leave), (leave, enter))
    totals, jumps = _totals(*(np.concatenate([there, back[::-1, ::-1]], axis=-1) for there, back in ways))
    whole = jumps[-1, :members]
    before, after = totals[..., :members], totals[::-1, ::-1, members:] - whole
    shares = np.zeros_like(scores)
    shares[1:, :, DOWN] = np.exp(before[:-1] + down + after[1:])
    shares[:, 1:, RIGHT] = np.exp(before[:, :-1] + right + after[:, 1:])
    shares[1:, 1:, DIAGONAL] = np.exp(before[:-1, :-1] + diagonal + after[1:, 1:])
    shares[:, :, ENTER] = np.exp(jumps[:-1, None, :members] + enter + after)
    shares[:, :, LEAVE] = np.exp(before + leave + jumps[-2::-1, None, members:] - whole)
    shares[0, 0, DIAGONAL] = shares[0, 0, ENTER]
    shares[0, 0, ENTER] = shares[-1, -1, LEAVE] = 0
    return shares


def _totals(
    down: np.ndarray, right: np.ndarray, diagonal: np.ndarray, enter: np.ndarray, leave: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The log of the weight of all paths to each cell, and of all that are in mid-jump above each row or below all."""
    totals, jumps = np.zeros_like(enter), np.zeros((len(enter) + 1, enter.shape[-1]))
    np.cumsum(right, axis=1, out=totals[:, 1:])
    down, diagonal, enter = down - totals[1:], diagonal - totals[1:, 1:], enter - totals
    for row, entered in enumerate(enter):
        if row:
            above = totals[row - 1]
            np.logaddexp(entered + jumps[row], above + down[row - 1], out=entered)
            np.logaddexp(entered[1:], above[:-1] + diagonal[row - 1], out=entered[1:])
        totals[row] += np.logaddexp.accumulate(entered)
        jumps[row + 1] = np.logaddexp.reduce(totals[row] + leave[row])
    return totals, jumps
