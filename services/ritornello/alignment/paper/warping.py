"""Dynamic time warping."""

import numpy as np


def warp(costs: np.ndarray) -> list[tuple[int, int]]:
    """The cheapest path from the first cell of `costs` to the last, by steps down, right, or both."""
    if costs.shape[0] > costs.shape[1]:
        return [(i, j) for j, i in warp(costs.T)]
    rows, columns = costs.shape
    totals = np.full((rows + 1, columns + 1), np.inf)
    totals[0, 0] = 0
    for i, row in enumerate(costs):
        # Entering a row at one column and walking right to another costs the difference of their running sums.
        running = row.cumsum(dtype=np.float64)
        entered = np.minimum(totals[i, :-1], totals[i, 1:]) + row
        totals[i + 1, 1:] = running + np.minimum.accumulate(entered - running)

    path, (i, j) = [], (rows, columns)
    while i and j:
        path.append((i - 1, j - 1))
        i, j = min((i - 1, j - 1), (i - 1, j), (i, j - 1), key=totals.item)
    return path[::-1]
