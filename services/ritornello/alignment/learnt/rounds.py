"""One round of judging every pair of sentences, and what the next round learns from it.

A head scores each cell twice: as a link, and as a step of a warping path. The paths vote, and a link's odds rise
with its share of the vote. The vote has a floor, so that a strong likeness can still link off the path; and a cell
on every path stays unlinked if its sentences are unlike, which is how asides are skipped.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ritornello.alignment.learnt import lattice
from ritornello.alignment.learnt.ensemble import Head
from ritornello.alignment.learnt.signals import Signals, stack
from ritornello.runtime.numerics import sigmoid

LINK, CELL, STEPS, OUTPUTS = 0, 1, slice(2, 7), 7
INTO = slice(lattice.LEAVE)
"""The steps that lead into a cell."""
JUMP = 2.0
"""What it costs to leave the path, and again to enter it, before the heads have their say."""
FLOOR = 0.01
LOG_VOTE, VOTE = 0.7, 1.0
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
    votes = lattice.steps(step_scores(outputs, signals.places))[:, :, INTO].sum(axis=2)
    odds = link_odds(outputs, signals.places, votes)
    return Verdict(odds.mean(axis=-1), votes.mean(axis=-1))


def link_odds(outputs: np.ndarray, places: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """The log odds of each link, by row, column and member."""
    alone = outputs[:, LINK].reshape(votes.shape) + PLACE * places[..., None]
    return alone + LOG_VOTE * np.log(votes + FLOOR) + VOTE * votes


def step_scores(outputs: np.ndarray, places: np.ndarray) -> np.ndarray:
    scores = outputs[:, STEPS].copy()
    scores[:, INTO] += outputs[:, CELL, None] + PLACE * places.reshape(-1, 1, 1)
    scores[:, lattice.ENTER :] -= JUMP
    return scores.reshape(*places.shape, *scores.shape[1:])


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
