"""A movement aligned with itself, at pitch and transposed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ritornello.segmentation.classical.steps import Steps

TRANSPOSITIONS = (5, 9, 4, 8, 3, 7)
"""How far a passage moves when it returns: home from the dominant, the mediants or the submediants, or up a fifth."""
NOTES, ROOT, BASS = 0.5, 0.35, 0.15
CHANCE = 0.23
"""Chords count as alike when they beat their mean likeness to all the others by this much."""
HELD = 0.5
"""The weight of a step that only prolongs the one before."""
RHYTHM, GAP = 0.08, 0.45
"""The cost of lengths that differ twofold or more, and of skipping a step."""
FADE = 0.9
LEAST_LAG = 4
"""Nearer than this many steps, held chords make any music match itself."""


class Matches(NamedTuple):
    """Entry [i, j], for i < j, compares the music at the edges before steps i and j. A perfect match is about 1."""

    ahead: np.ndarray
    fourth_ahead: np.ndarray
    """With the later place a fourth higher: in the tonic after the dominant, or in the subdominant after the tonic."""
    moved_ahead: np.ndarray
    behind: np.ndarray
    fourth_behind: np.ndarray
    moved_behind: np.ndarray


def matches(steps: Steps) -> Matches:
    """How alike the next few bars are from each two places, and how alike the last few were."""
    shifts = np.array([0, *TRANSPOSITIONS])
    ahead = align(steps, shifts, LEAST_LAG, FADE)
    behind = align(steps.take(np.arange(len(steps.starts))[::-1]), -shifts, LEAST_LAG, FADE)
    scale = np.float32(1 / np.sqrt(max(0.5, np.quantile(ahead.max(axis=(0, 1)), 0.8)) * 4))
    ahead *= scale
    behind *= scale
    return Matches(*ahead, *behind[:, ::-1, ::-1].swapaxes(1, 2))


def align(
    steps: Steps, shifts: Sequence[int] | np.ndarray, least_lag: int, fade: float = 1.0, toll: float = 0.0
) -> np.ndarray:
    """The score of the best local alignment that starts at each two steps (Smith and Waterman, 1981).

    Layers are for the first shift, the second, and the best of all but the first.
    `fade` discounts each further step, and `toll` is paid at each, which ends an alignment sooner.
    """
    count = len(steps.starts)
    kinds, likeness = _likeness(steps, shifts)
    weights = _weights(steps)
    lengths = np.log2(steps.lengths)
    costs = toll + RHYTHM * np.minimum(np.abs(lengths[:, None] - lengths), 1)
    scores = np.zeros((min(len(shifts), 3), count + 1, count + 1), np.float32)
    below, further = np.zeros((2, count + 2, len(shifts)), np.float32)
    for step in range(count - least_lag - 1, -1, -1):
        later = slice(step + least_lag, count)
        best = np.maximum(below[later.start + 2 :], further[later.start + 1 : -1])
        best -= GAP
        np.maximum(best, below[later.start + 1 : -1], out=best)
        best *= fade
        best += (likeness[kinds[step]].take(kinds[later], axis=0) - costs[step, later, None]) * weights[step]
        np.maximum(best, 0, out=further[later])
        below, further = further, below
        by_shift = np.ascontiguousarray(below[later].T)
        scores[:2, step, later] = by_shift[:2]
        if len(shifts) > 2:
            scores[2, step, later] = by_shift[1:].max(axis=0)
    return scores


def perfect_scores(steps: Steps) -> np.ndarray:
    """What an exact repeat of all that comes before each edge would score."""
    kinds, likeness = _likeness(steps, (0,))
    return np.pad(np.cumsum(likeness[kinds, kinds, 0] * _weights(steps)).astype(float), (1, 0))


def trace(scores: np.ndarray, first: int, second: int) -> np.ndarray:
    """The pairs of steps along the alignment that starts at two steps, as two rows."""
    path = []
    while second < len(scores) - 1 and scores[first, second] > 0:
        path.append((first, second))
        moves = ((1, 1, 0.0), (1, 2, GAP), (2, 1, GAP))
        open_moves = [(first + i, second + j, cost) for i, j, cost in moves if second + j < len(scores)]
        first, second, _ = max(open_moves, key=lambda move: scores[move[0], move[1]] - move[2])
    return np.array(path, int).reshape(-1, 2).T


def _weights(steps: Steps) -> np.ndarray:
    return np.where(steps.changes(), 1, HELD).astype(np.float32)


def _likeness(steps: Steps, shifts: Sequence[int] | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The kind of each step, and what each kind gains when it is matched with each kind after each shift."""
    _, firsts, kinds, counts = np.unique(steps.chords(), return_index=True, return_inverse=True, return_counts=True)
    chords, pitch = steps.take(firsts), np.eye(12, dtype=np.float32)
    chroma = chords.chroma()
    chroma /= np.linalg.norm(chroma, axis=1, keepdims=True)
    vectors = np.stack([NOTES**0.5 * chroma, ROOT**0.5 * pitch[chords.roots], BASS**0.5 * pitch[chords.basses]], 1)
    shares = (counts / counts.sum()).astype(np.float32)
    gains = np.empty((len(firsts), len(firsts), len(shifts)), np.float32)
    for layer, shift in enumerate(shifts):
        alike = np.roll(vectors, shift, axis=2).reshape(-1, 36) @ vectors.reshape(-1, 36).T
        gains[:, :, layer] = alike - ((alike @ shares)[:, None] + shares @ alike) / 2 - CHANCE
    return kinds, gains
