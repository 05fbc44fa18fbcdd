"""From a network's scores for each cell to the odds of its link.

A cell is scored twice: as a link, and as a step of a warping path. The paths vote, and a link's odds rise with its
share of the vote. The vote has a floor, so that a strong likeness can still link off the path; and a cell on every
path stays unlinked if its sentences are unlike, which is how asides are skipped.

Arrays are by row, column, score or step, and member of the ensemble.
"""

import numpy as np

from ritornello.alignment.learnt import lattice

LINK, CELL, STEPS, SCORES = 0, 1, slice(2, 7), 7
INTO = slice(lattice.LEAVE)
"""The steps that lead into a cell."""
JUMP = 2.0
"""What it costs to leave the path, and again to enter it, before the network has its say."""
FLOOR = 0.01
LOG_VOTE, VOTE = 0.7, 1.0
NUDGE = 1e-6


def step_scores(scores: np.ndarray) -> np.ndarray:
    steps = scores[:, :, STEPS].copy()
    steps[:, :, INTO] += scores[:, :, CELL, None]
    steps[:, :, lattice.ENTER :] -= JUMP
    return steps


def shares(scores: np.ndarray) -> np.ndarray:
    return lattice.steps(step_scores(scores))


def votes(steps: np.ndarray) -> np.ndarray:
    return np.einsum("rcsm->rcm", steps[:, :, INTO])


def link_odds(scores: np.ndarray, steps: np.ndarray) -> np.ndarray:
    vote = votes(steps)
    return scores[:, :, LINK] + LOG_VOTE * np.log(vote + FLOOR) + VOTE * vote


def slope_of_scores(scores: np.ndarray, steps: np.ndarray, slope_of_odds: np.ndarray) -> np.ndarray:
    """For training, in double precision.

    The shares of the steps are the gradient of one function of their scores, so their Jacobian is symmetric, and the
    way back through the lattice is the change in the shares when the scores are nudged (Domke's perturbation method).
    """
    nudged = step_scores(scores)
    nudged[:, :, INTO] += NUDGE * (slope_of_odds * (LOG_VOTE / (votes(steps) + FLOOR) + VOTE))[:, :, None]
    by_step = (lattice.steps(nudged) - steps) / NUDGE
    return np.concatenate([slope_of_odds[:, :, None], votes(by_step)[:, :, None], by_step], axis=2)
