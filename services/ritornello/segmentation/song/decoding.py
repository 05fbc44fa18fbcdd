"""From the network's scores for each step to sections with labels, letters and confidence."""

import functools
import math
import string
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np

from ritornello.music.sections import SONG_LABELS
from ritornello.runtime.numerics import sigmoid, softmax, unit
from ritornello.segmentation.chart import Section
from ritornello.segmentation.song.timing import Song, nearest

# The columns of the network's output.
LABELS = slice(0, len(SONG_LABELS))
OPENS = LABELS.stop
MATERIAL, ROLE = slice(OPENS + 1, OPENS + 17), slice(OPENS + 17, OPENS + 33)

_FAINTEST, _EAGERNESS = -3.5, 1.0
"""In log-odds: the least for an opening to be considered, and the bonus that suits boundary F."""
_PURITY, _BREVITY, _SHORT = 0.5, 0.75, 4
"""A section gains for each bar's worth of its best label, and pays for each bar by which it is shorter than four."""
_REACH = 48
"""The most openings considered that one section can span."""
_AGREEMENT = 6
"""The weight of agreeing with the other sections, against that of a label's own chance."""
_IMPLAUSIBLE = 0.04
_SECTIONS_AT_ONCE = 40


class Span(NamedTuple):
    start: int
    stop: int
    label: int
    letter: str
    chance: float


class Calibration(NamedTuple):
    """Platt scaling."""

    slope: float = 1.0
    offset: float = 0.0

    def apply(self, chance: float) -> float:
        return 1 / (1 + math.exp(-self.slope * math.log((chance + 1e-6) / (1 - chance + 1e-6)) - self.offset))


def sections_of(song: Song, output: np.ndarray, calibration: Calibration) -> list[Section]:
    times = song.times.tolist()
    return [
        Section(times[start], times[stop], SONG_LABELS[label], letter, round(calibration.apply(chance), 3))
        for start, stop, label, letter, chance in decode(output, song)
    ]


def decode(output: np.ndarray, song: Song) -> list[Span]:
    bars, may_open = np.maximum(np.diff(song.steps.edges) / song.steps.bar, 1e-6), song.may_open
    by_step = softmax(output[:, LABELS] + song.hints.labels)
    opens = np.full(len(output), -np.inf)
    np.logaddexp.at(opens, may_open[nearest(may_open - 0.1, np.arange(len(output)))], output[:, OPENS])
    edges = best_edges(opens + song.hints.openings, by_step * bars[:, None])
    lengths = np.add.reduceat(bars, edges[:-1])
    chances, materials, roles = (
        np.add.reduceat(evidence * bars[:, None], edges[:-1]) / lengths[:, None]
        for evidence in (by_step, unit(output[:, MATERIAL]), unit(output[:, ROLE]))
    )

    groups = [slice(first, first + _SECTIONS_AT_ONCE) for first in range(0, len(lengths), _SECTIONS_AT_ONCE)]
    labels = np.concatenate([_labels(chances[group], roles[group], lengths[group]) for group in groups])
    chosen = chances[np.arange(len(labels)), labels].clip(0, 1).tolist()
    # Sections of one name and the very same chords are the same material, whatever the network doubts.
    first: dict[Hashable, int] = {}
    shared = [
        first.setdefault((label, song.steps.codes[start:stop].tobytes()), material)
        for start, stop, label, material in zip(edges, edges[1:], labels, _materials(materials, lengths), strict=False)
    ]
    return list(map(Span, edges, edges[1:], labels.tolist(), letters(shared), chosen))


def same(cosines: Any) -> Any:
    """The log-odds that two steps share their material or their label, in NumPy or torch."""
    return 8 * cosines - 4


def best_edges(opens: np.ndarray, evidence: np.ndarray) -> list[int]:
    """The best sections by semi-Markov Viterbi: likely openings, one label's evidence between them, few short ones."""
    places = np.concatenate([[0], np.flatnonzero(opens[1:] > _FAINTEST) + 1, [len(opens)]])
    totals = np.cumsum(np.vstack([np.zeros(evidence.shape[1]), np.add.reduceat(evidence, places[:-1])]), 0)
    bars, rewards = totals.sum(1), np.concatenate([opens, [0]])[places] + _EAGERNESS
    starts = (np.arange(len(places))[:, None] + np.arange(-min(_REACH, len(places)), 0)).clip(0)
    gains = _PURITY * functools.reduce(np.maximum, (label[:, None] - label[starts] for label in totals.T))
    gains -= _BREVITY * np.maximum(bars[starts] + (_SHORT - bars[:, None]), 0)
    best, previous = np.zeros(len(places)), [0]
    for end in range(1, len(places)):
        options = best[starts[end]] + gains[end]
        choice = options.argmax()
        best[end] = options[choice] + rewards[end]
        previous.append(starts[end, choice])
    path = [len(places) - 1]
    while path[-1]:
        path.append(previous[path[-1]])
    return places[path[::-1]].tolist()


def _labels(chances: np.ndarray, roles: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The likeliest labels, changed where that keeps together sections of one role, or parts others.

    The network is often surer that two sections have the same name than of what it is.
    """
    pull = _AGREEMENT * (sigmoid(same(roles @ roles.T)) - 0.5) * lengths / lengths.sum()
    np.fill_diagonal(pull, 0)
    labels, plausible = chances.argmax(1), np.where(chances > _IMPLAUSIBLE, chances, -np.inf)
    for section in 2 * np.argsort(chances.max(1)).tolist():
        labels[section] = (plausible[section] + np.bincount(labels, pull[section], chances.shape[1])).argmax()
    return labels


def _materials(vectors: np.ndarray, lengths: np.ndarray) -> list[int]:
    """Each section joins the earlier material that it most likely shares, or brings a new one."""
    sums, weights, found = np.zeros_like(vectors), np.zeros(len(vectors)), []
    known = 0
    for vector, length in zip(vectors, lengths, strict=True):
        odds = same(sums[:known] @ vector / weights[:known])
        material = int(odds.argmax()) if known and odds.max() > 0 else known
        known = max(known, material + 1)
        sums[material] += length * vector
        weights[material] += length
        found.append(material)
    return found


def letters(materials: Iterable[Hashable]) -> list[str]:
    """A, B… Z, AA, AB… in order of first appearance."""
    order: dict[Hashable, int] = {}
    return [_letter(order.setdefault(material, len(order))) for material in materials]


def _letter(number: int) -> str:
    return (_letter(number // 26 - 1) if number >= 26 else "") + string.ascii_uppercase[number % 26]
