"""An account as a chain: each sentence starts at a cell, usually some way after the last."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ritornello.runtime.calls import checked

STEPS = np.array([-16, -4, 0, 1, 2, 3, 4, 5, 8, 9, 13, 17, 25, 41])
"""The edges between kinds of step, in cells."""
STRIDES = np.array([0.01, 0.2, 0.4, 0.7, 1, 1.4, 2, 3, 5])
"""The same, against the step that would take the account evenly through the piece."""
MOVES = [
    *(f"step {kind}{where}" for where in ("", ", new paragraph") for kind in range(len(STEPS) + 1)),
    *(f"stride {kind}" for kind in range(len(STRIDES) + 1)),
]


class Beliefs(NamedTuple):
    chances: np.ndarray
    """By sentence and cell."""
    log_total: float
    forward: np.ndarray
    backward: np.ndarray


class Chain:
    def __init__(self, opens: Sequence[bool], cells: int) -> None:
        self.opens = np.array(opens, int)
        steps = np.arange(1 - cells, cells)
        kinds, strides = np.digitize(steps, STEPS), np.digitize(steps * len(opens) / cells, STRIDES)
        self._moves = np.array([kinds, kinds + len(STEPS) + 1, strides + 2 * len(STEPS) + 2])
        self._step_of = cells - 1 + np.arange(cells) - np.arange(cells)[:, None]

        self._stays = np.eye(cells, dtype=bool)

    def odds(self, weights: np.ndarray, arrivals: np.ndarray) -> np.ndarray:
        """Within a paragraph and into a new one: by cell and next cell. `weights` has one for each of MOVES.

        `arrivals` is the gain for moving to each cell. Staying gains nothing, or an account would pile up on landmarks.
        """
        step, opening, stride = weights[self._moves]
        return np.exp([step + stride, step + stride + opening])[:, self._step_of] * np.where(
            self._stays, 1, np.exp(arrivals)
        )

    def beliefs(self, gains: np.ndarray, odds: np.ndarray) -> Beliefs:
        """Forward and backward."""
        peaks = gains.max(axis=1, keepdims=True)
        emitted = np.exp(np.maximum(gains - peaks, -60))
        forward, backward, sums = emitted.copy(), np.ones(emitted.shape), np.empty(len(gains))
        for at in checked(range(len(gains))):
            if at:
                forward[at] *= forward[at - 1] @ odds[self.opens[at]]
            sums[at] = forward[at].sum()
            forward[at] /= sums[at]
        emitted /= sums[:, None]
        for at in range(len(gains) - 1, 0, -1):
            backward[at - 1] = odds[self.opens[at]] @ (emitted[at] * backward[at])
        return Beliefs(forward * backward, float(np.log(sums).sum() + peaks.sum()), forward, emitted * backward)

    def moves_made(self, beliefs: Beliefs, odds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How often each of MOVES is expected, and an arrival at each cell."""
        counts, arrivals = np.zeros(len(MOVES)), np.zeros(len(self._stays))
        for opens in (0, 1):
            at = 1 + np.flatnonzero(self.opens[1:] == opens)
            pairs = beliefs.forward[at - 1].T @ beliefs.backward[at] * odds[opens]
            arrivals += pairs.sum(axis=0) - pairs.diagonal()
            by_step = np.bincount(self._step_of.ravel(), pairs.ravel())
            for moves in self._moves if opens else self._moves[::2]:
                counts += np.bincount(moves, by_step, len(MOVES))
        return counts, arrivals
