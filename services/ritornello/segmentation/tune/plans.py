"""The ways to cut some bars into lettered sections, and what speaks for each."""

import functools
import itertools
from typing import NamedTuple

import numpy as np

from ritornello.segmentation.song import codes as chords
from ritornello.segmentation.tune.bars import is_blues, likeness

PATTERNS = (
    "A", "AA", "AB", "AAB", "ABA", "ABB", "ABC", "AABA", "ABAC", "AABB", "AABC", "ABAB", "ABCA", "ABCB", "ABCC", "ABCD",
    "AABAC", "AABAA", "AABBA", "AABBC", "AABCA", "AABCC", "ABABC", "ABACA", "AABBCC", "AABABA", "AABBAA", "AABBCCDD",
)  # fmt: skip
LENGTHS = (4, 6, 8, 10, 12, 14, 16)
LONGEST_LAST = 24
HEAD, ENDING = 4, 2
"""In bars. Two statements of a strain begin alike, and may end differently."""
GENRES = ("jazz", "folk")


class Plans(NamedTuple):
    """Each has a row for each plan, and all but the first two a column for each section, padded with no length."""

    patterns: np.ndarray
    fixed: np.ndarray
    """The evidence that lies in the plan alone."""
    starts: np.ndarray
    lengths: np.ndarray
    letters: np.ndarray


@functools.lru_cache(maxsize=32)
def plans_for(bars: int) -> Plans:
    """Sections of one letter are of one length, but for the last."""
    found: list[tuple[int, tuple[int, ...]]] = [(0, (bars,))]
    for number, pattern in enumerate(PATTERNS[1:], 1):
        kinds = sorted(set(pattern[:-1]))
        for sizes in itertools.product(LENGTHS, repeat=len(kinds)):
            before = [sizes[kinds.index(letter)] for letter in pattern[:-1]]
            if len(set(sizes)) < 3 and HEAD <= bars - sum(before) <= LONGEST_LAST:
                found.append((number, (*before, bars - sum(before))))
    lengths, letters = np.zeros((2, len(found), len(PATTERNS[-1])), int)
    for row, (number, own) in enumerate(found):
        lengths[row, : len(own)], letters[row, : len(own)] = own, [ord(letter) for letter in PATTERNS[number]]
    patterns = np.array([number for number, _ in found])
    last = np.array([own[-1] for _, own in found])
    surplus = last - lengths[:, 0]
    fixed = [
        np.eye(len(PATTERNS))[patterns],
        *((lengths == size).sum(axis=1) for size in LENGTHS),
        last % 2,
        last > LENGTHS[-1],
        surplus == 0,
        (surplus > 0) & (surplus <= 6),
        [len(set(own[:-1])) > 1 for _, own in found],
        (patterns == 0) * np.log(bars / 12),
    ]
    return Plans(patterns, np.column_stack(fixed), lengths.cumsum(axis=1) - lengths, lengths, letters)


def evidence(codes: np.ndarray) -> np.ndarray:
    """By plan and kind of evidence, for the bars' chords."""
    count, plans = len(codes), plans_for(len(codes))
    triads = chords.triads(codes)
    totals = np.zeros((2, count + 1, count + 1))
    alike = np.stack([likeness(codes), (triads[:, None] == triads).all(axis=2)])
    for bar in range(count):
        totals[:, bar + 1, 1:] = totals[:, bar, :-1] + alike[:, bar]

    def mean(layer: int, one: np.ndarray, other: np.ndarray, first: np.ndarray | int, stop: np.ndarray) -> np.ndarray:
        return (totals[layer, one + stop, other + stop] - totals[layer, one + first, other + first]) / np.maximum(
            stop - first, 1
        )

    row, later, earlier = np.nonzero((plans.lengths > 0)[:, :, None] & np.tri(plans.lengths.shape[1], k=-1, dtype=bool))
    one, other = plans.starts[row, earlier], plans.starts[row, later]
    shorter = np.minimum(plans.lengths[row, earlier], plans.lengths[row, later])
    head, body = mean(0, one, other, 0, np.minimum(shorter, HEAD)), mean(0, one, other, 0, shorter - ENDING)
    same_bars, whole = mean(1, one, other, 0, shorter), mean(0, one, other, 0, shorter)
    compared = np.column_stack(
        [head, body, body.clip(0) ** 3, whole.clip(0) ** 3, same_bars > 0.85, same_bars == 1, np.ones_like(head)]
    )
    # A section is compared with the likest before it of its own letter, and with the likest of another.
    best = np.zeros((2, *plans.lengths.shape, compared.shape[1]))
    np.maximum.at(best, ((plans.letters[row, earlier] == plans.letters[row, later]).astype(int), row, later), compared)
    weights = np.sqrt(plans.lengths / 8)
    starts, halves = plans.starts.clip(max=count - 1), plans.lengths // 2
    twice = mean(0, starts, starts + halves, 0, np.maximum(halves - 1, 0)).clip(0) ** 2
    roots = (chords.roots(codes) - chords.roots(codes[-1, 0])) % 12
    closes = [roots[starts + plans.lengths - 1, -1] == degree for degree in (0, 7)]
    blues = np.array([is_blues(codes[first : first + 12, 0]) for first in range(count)])[starts] & (plans.lengths == 12)
    within = [twice * (plans.lengths <= 10), twice * (plans.lengths > 10), *closes, blues]
    by_section = np.concatenate([*best, np.stack(within, axis=-1)], axis=-1)
    return np.column_stack([plans.fixed, (by_section * weights[..., None]).sum(axis=1)])


def genre_signs(codes: np.ndarray) -> np.ndarray:
    """How rich the chords are, how many roots they have, and a constant."""
    sevenths = (codes & 0b111000000000 > 0) & (codes & chords.NOTES != 0b010010010001)
    return np.array([4 * sevenths.mean(), 4 * (codes & 1 << 10 > 0).mean(), len(np.unique(chords.roots(codes))) / 3, 1])
