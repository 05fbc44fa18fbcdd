"""One round of judging every pair of sentences, and what the next round learns from it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ritornello.alignment.learnt import paths
from ritornello.alignment.learnt.heads.ensemble import Head
from ritornello.alignment.learnt.heads.signals import Signals, stack
from ritornello.alignment.learnt.paths import FLOOR
from ritornello.runtime.numerics import sigmoid

PLACE = 2.0
"""The log odds for naming the same bar, time, section or variation. Set by hand: the old books seldom do."""


class Verdict(NamedTuple):
    odds: np.ndarray
    vote: np.ndarray

    @property
    def belief(self) -> np.ndarray:
        return (sigmoid(self.odds) + self.vote) / 2


def judge(head: Head, signals: Signals) -> Verdict:
    outputs, _ = head.forward(head.standard(signals.inputs.reshape(signals.places.size, -1)))
    scores = with_places(outputs, signals.places)
    steps = paths.shares(scores)
    return Verdict(paths.link_odds(scores, steps).mean(axis=-1), paths.votes(steps).mean(axis=-1))


def with_places(outputs: np.ndarray, places: np.ndarray) -> np.ndarray:
    scores = outputs.reshape(*places.shape, *outputs.shape[1:]).copy()
    scores[:, :, [paths.LINK, paths.CELL]] += PLACE * places[..., None, None]
    return scores


def with_context(signals: Signals, verdict: Verdict, witnesses: Sequence[tuple[np.ndarray, np.ndarray]]) -> Signals:
    """Adds what the last round made of each cell, of its neighbours and rivals, and of the ways through other sources.

    A witness is the belief in the links from the rows to a third source, and from that to the columns.
    """
    odds, chances, (rows, columns) = verdict.odds, sigmoid(verdict.odds), verdict.odds.shape
    padded = np.zeros((rows + 2, columns + 2), dtype=np.float32)
    padded[1:-1, 1:-1] = np.sqrt(verdict.belief)
    row_sums, column_sums = chances.sum(axis=1, keepdims=True), chances.sum(axis=0)
    count = max(len(witnesses), 1)
    planes = [
        odds,
        np.log(verdict.vote + FLOOR),
        *(padded[i : i + rows, j : j + columns] for i in range(3) for j in range(3)),
        np.log(row_sums - chances + 0.1),
        np.log(column_sums - chances + 0.1),
        odds - odds.max(axis=1, keepdims=True),
        odds - odds.max(axis=0),
        np.log(row_sums.mean() + FLOOR),
        np.log(column_sums.mean() + FLOOR),
        float(bool(witnesses)),
        np.sqrt(sum(there @ back for there, back in witnesses) / count),
        sum(there.max(axis=1, keepdims=True) for there, _ in witnesses) / count,
        sum(back.max(axis=0) for _, back in witnesses) / count,
    ]
    return Signals(np.concatenate([signals.inputs, stack(planes, odds.shape)], axis=-1), signals.places)
