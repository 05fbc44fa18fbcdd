"""Finds the repeats that are played out, and folds them back, so that form is judged on the movement as written."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ritornello.segmentation.classical.matching import align, perfect_scores, trace
from ritornello.segmentation.classical.steps import Steps

SHORT, LONG = 0.045, 0.08
"""Shares of the steps. Shorter repeats are left alone, and only long ones may be inexact."""
FEWEST_CHANGES = 4
COVERED = 0.82
"""How much of a passage its repeat must match. The rest may be a first ending."""
LEAST_EXACTNESS = 0.3
"""Of a perfect score. A fifth of the chords wrong each time leaves about this much."""
OVERLAP = 0.06
"""The share by which one repeat may seem to run into the next."""
TRIES = 20


class Repeat(NamedTuple):
    """The steps at which the first time and the second time start, and the step after the second time."""

    first: int
    second: int
    end: int


class Folding(NamedTuple):
    played: Steps
    written: Steps
    """Without the first time through each repeat."""
    places: np.ndarray
    """The written step of each played step, and of the end."""
    repeats: list[Repeat]


def fold(steps: Steps) -> Folding:
    count = len(steps.starts)
    stands_for, repeats = np.arange(count + 1), []
    for earlier, later in _repeated_passages(steps):
        first, second = int(earlier[0]), int(later[0])
        end = min(count, int(later[-1] + second - earlier[-1]))
        stands_for[first:second] = np.interp(np.arange(first, second), earlier, later)
        repeats.append(Repeat(first, second, end))
    kept = np.flatnonzero(stands_for == np.arange(count + 1))
    places = np.append(np.minimum(kept.searchsorted(stands_for[:-1]), len(kept) - 2), len(kept) - 1)
    return Folding(steps, steps.take(kept[:-1]), places, sorted(repeats))


def _repeated_passages(steps: Steps) -> list[np.ndarray]:
    """The alignment of each passage with its immediate repeat, as two rows of steps. The surest are taken first."""
    exact = list(_exact(steps))
    long = sum(path[1, 0] - path[0, 0] >= LONG * len(steps.starts) for path in exact)
    taken: list[np.ndarray] = []
    for path in [*exact[:long], *_inexact(steps), *exact[long:]]:
        overlaps = (min(path[1, -1], other[1, -1]) - max(path[0, 0], other[0, 0]) for other in taken)
        if all(overlap < 2 + 2 * OVERLAP * path.shape[1] for overlap in overlaps):
            taken.append(path)
    return taken


def _exact(steps: Steps) -> Iterator[np.ndarray]:
    """The longest first."""
    chords, changes = steps.chords(), steps.changes()
    count = len(chords)
    for lag in range(count // 2, max(FEWEST_CHANGES, int(SHORT * count)), -1):
        differences = np.flatnonzero(np.concatenate([[True], chords[lag:] != chords[:-lag], [True]]))
        runs = np.diff(differences) - 1
        for at in np.flatnonzero(runs >= COVERED * lag):
            earlier = differences[at] + np.arange(min(runs[at], lag))
            if changes[earlier].sum() >= FEWEST_CHANGES:
                yield np.array([earlier, earlier + lag])


def _inexact(steps: Steps) -> Iterator[np.ndarray]:
    """The best first."""
    least_lag = max(2 * FEWEST_CHANGES, int(LONG * len(steps.starts)))
    scores, perfect = align(steps, (0,), least_lag)[0], perfect_scores(steps)
    most = np.append(0, perfect[:-1]) - perfect[:, None]
    firsts, seconds = np.nonzero((scores > 0) & (scores >= LEAST_EXACTNESS * most))
    for _ in range(TRIES):
        if not len(firsts):
            return
        best = scores[firsts, seconds].argmax()
        first, second = firsts[best], seconds[best]
        path = trace(scores, first, second)
        earlier, later = path = path[:, path[0] < second]
        thirds = path[:, np.linspace(0, len(earlier) - 1, 4).astype(int)]
        exactness = -np.diff(scores[*thirds]) / np.maximum(np.diff(perfect[thirds[0]]), 1)
        covered = min(earlier[-1] + 1 - first, later[-1] + 1 - second) / (second - first)
        left = np.abs(seconds - np.interp(firsts, earlier, later)) > 3
        if covered >= COVERED and exactness.mean() >= LEAST_EXACTNESS and exactness.min() >= exactness.mean() / 2:
            yield path
            left = (seconds < first) | (firsts > second)
        firsts, seconds = firsts[left], seconds[left]
