"""The signals for each pair of a sentence of one text and a sentence of another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ritornello.alignment import options
from ritornello.alignment.learnt import likeness
from ritornello.alignment.learnt.heads.profile import Profile, Profiler
from ritornello.alignment.learnt.heads.tagger import shares
from ritornello.alignment.paper import expressions
from ritornello.alignment.paper.w2dd import divergences
from ritornello.alignment.text import places
from ritornello.alignment.text.mentions import GROUPS, STATED
from ritornello.runtime.numerics import sigmoid, unit

LONGEST = 50
"""Lengths beyond those of the training passages count as this."""
FACTS = slice(GROUPS.index("family"))
STEMS = GROUPS.index("stem")
CENTRED = slice(6, 11)
"""The signals that tell how much more alike two sentences are than the rest of their row and column."""


class Signals(NamedTuple):
    inputs: np.ndarray
    """By row, column and signal."""
    places: np.ndarray
    """Whether the two name the same place, from -1 to 1."""


def measure(left: Profile, right: Profile, profiler: Profiler) -> Signals:
    shared, first, last = _shared(left, right, profiler)
    size = np.sqrt(np.outer(left.lengths, right.lengths))
    w2dd = divergences(left.cells, right.cells)
    ours, theirs = _apart(left.embeddings), _apart(right.embeddings)
    similarities = np.array(
        [
            left.embeddings @ right.embeddings.T,
            ours @ theirs.T,
            3 * np.sqrt(shared[STEMS] / size),
            3 * np.sqrt(likeness.word_matches(left.telling_words, right.telling_words, profiler.vectors) / size),
            np.sqrt(shared[FACTS].sum(axis=0)),
            1 - expressions.weigh_in(w2dd, left.expressions, right.expressions, profiler.vectors, options.ALPHA),
        ],
        dtype=np.float32,
    )
    planes = [
        *_against_rivals(similarities),
        *np.log1p(shared),
        *np.log1p([first[STEMS], last[STEMS], first[FACTS].sum(axis=0), last[FACTS].sum(axis=0)]),
        *(left.stated.T[:, :, None] & right.stated.T[:, None] & (shared[: len(STATED)] == 0)),
        *_with_neighbours(ours @ theirs.T),
        *_with_neighbours(_apart(left.gists) @ _apart(right.gists).T),
        *_centred(left.moods).T[:, :, None] * _centred(right.moods).T[:, None],
        *_positions(left, right),
    ]
    return Signals(stack(planes, size.shape), _places(left, right))


def stack(planes: Sequence[np.ndarray | float], shape: tuple[int, ...]) -> np.ndarray:
    """Planes that broadcast to `shape`, along a new last axis."""
    stacked = np.empty((len(planes), *shape), dtype=np.float32)
    for index, plane in enumerate(planes):
        stacked[index] = plane
    return stacked.transpose(1, 2, 0)


def _centred(values: np.ndarray) -> np.ndarray:
    return values - values.sum(axis=0) / (len(values) + 2)


def _apart(embeddings: np.ndarray) -> np.ndarray:
    """What sets each sentence apart from its text, without the topic and the style that they all share."""
    return unit(_centred(embeddings))


def _against_rivals(similarities: np.ndarray) -> list[np.ndarray]:
    """Each similarity as it is, less the means of its row and column, and less the best of each."""
    _, rows, columns = similarities.shape
    centred = similarities - similarities.sum(axis=1, keepdims=True) / (rows + 1)
    centred -= centred.sum(axis=2, keepdims=True) / (columns + 1)
    below_best = (similarities - similarities.max(axis=axis, keepdims=True) for axis in (1, 2))
    return [plane for planes in (similarities, centred, *below_best) for plane in planes]


def _shared(left: Profile, right: Profile, profiler: Profiler) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each group, the weight of what both mention: at all, for the first time, and for the last time.

    A thing weighs less the more sentences mention it.
    """
    common = sorted(set().union(*left.mentions) & set().union(*right.mentions))
    columns = {mention: column for column, mention in enumerate(common)}
    scales, every = np.sqrt([profiler.rarity(each) for each in common], dtype=np.float32), np.arange(len(common))
    ours, theirs = (
        likeness.occurrences(side.mentions, columns, scales).table(len(side.mentions), every) for side in (left, right)
    )
    bounds = np.searchsorted([group for group, _ in common], range(len(GROUPS) + 1))
    shared, first, last = likeness.in_common(ours, theirs, bounds)
    return shared, first, last


def _with_neighbours(similarities: np.ndarray) -> list[np.ndarray]:
    """Blurred down the rows, along the columns, and both."""
    padded = np.zeros((similarities.shape[0] + 2, similarities.shape[1] + 2), dtype=np.float32)
    padded[1:-1, 1:-1] = similarities
    down = padded[1:-1] + (padded[2:] + padded[:-2]) / 2
    along, both = (plane[:, 1:-1] + (plane[:, 2:] + plane[:, :-2]) / 2 for plane in (padded[1:-1], down))
    return [down[:, 1:-1], along, both]


def _positions(left: Profile, right: Profile) -> list[np.ndarray]:
    """What each sentence is like by itself, and how near the two are in the course of their texts."""
    ours, theirs = _standing(left)[:, :, None], _standing(right)[:, None]
    (share, middle, first, last), (other_share, other_middle, other_first, other_last) = ours[:4], theirs[:4]
    distance = np.abs(middle - other_middle)
    return [
        *ours[1:],
        *theirs[1:],
        distance,
        np.exp(-((distance / 0.15) ** 2)),
        np.maximum((share + other_share) / 2 - distance, -0.2),
        first * other_first,
        last * other_last,
        np.abs(middle + other_middle - 1),
    ]


def _standing(profile: Profile) -> np.ndarray:
    count, aside = len(profile.aside), sigmoid(profile.aside)
    share = shares(profile.aside, profile.lengths)
    end = np.cumsum(share)
    first, last = np.exp(count * (share - end)), np.exp(count * (end - 1))
    whole = np.full(count, np.log(min(count, LONGEST))), np.full(count, aside.mean())
    return np.array([share, end - share / 2, first, last, aside, np.log(1.01 - aside), np.log(profile.lengths), *whole])


def _places(left: Profile, right: Profile) -> np.ndarray:
    agreement = np.zeros((len(left.places), len(right.places)), dtype=np.float32)
    columns = [column for column, found in enumerate(right.places) if found]
    for row, found in enumerate(left.places):
        if found and columns:
            agreement[row, columns] = [places.agreement(found, right.places[column]) for column in columns]
    return agreement
