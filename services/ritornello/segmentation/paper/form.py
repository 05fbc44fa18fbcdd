"""FORM as the paper describes it: sections are runs of chords that recur exactly."""

import numpy as np

from ritornello.runtime.calls import checkpoint

SHORTEST = 4
MOST_PATTERNS = 26


def patterns(symbols: np.ndarray) -> list[tuple[int, int]]:
    """The first position and the pattern of each section. What recurs nowhere joins the section before it."""
    symbols = np.unique(symbols, return_inverse=True)[1]
    found: list[tuple[int, int]] = []
    for pattern in range(MOST_PATTERNS):
        checkpoint()
        length, starts = _longest_repeat(symbols)
        if length < SHORTEST:
            break
        for start in starts:
            symbols[start : start + length] = symbols.max() + 1 + np.arange(length)
            found.append((start, pattern))
    first, *rest = sorted(found) or [(0, 0)]
    return [(0, first[1]), *rest]


def _longest_repeat(symbols: np.ndarray) -> tuple[int, list[int]]:
    """The longest run that comes twice without overlap, and where it starts each time.

    Ranking the runs of 1, 2, 4… symbols does the work of a suffix tree: any run is two of those, overlapped.
    """
    ranks = [symbols]
    while 2 ** len(ranks) <= len(symbols) // 2:
        half = 2 ** (len(ranks) - 1)
        ranks.append(np.unique(ranks[-1][:-half] << 32 | ranks[-1][half:], return_inverse=True)[1])

    def repeats(length: int) -> np.ndarray:
        rank, shift = ranks[length.bit_length() - 1], length - 2 ** (length.bit_length() - 1)
        _, first, run = np.unique(
            rank[: len(rank) - shift] << 32 | rank[shift:], return_index=True, return_inverse=True
        )
        again = np.flatnonzero(np.arange(len(run)) >= first[run] + length)
        return np.flatnonzero(run == run[again[0]]) if len(again) else again

    low, high = 0, len(symbols) // 2
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if len(repeats(middle)) else (low, middle - 1)
    starts: list[int] = []
    for start in repeats(low) if low else ():
        if not starts or start >= starts[-1] + low:
            starts.append(int(start))
    return low, starts
