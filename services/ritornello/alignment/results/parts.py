"""The parts of a movement. Both kinds of form go through the same five stages."""

import numpy as np

from ritornello.music.sections import SONATA_LABELS, TERNARY_LABELS
from ritornello.runtime.numerics import viterbi

SONATA = SONATA_LABELS
OTHER = (SONATA[0], *TERNARY_LABELS, SONATA[-1])
STAGES = {part: stage for form in (SONATA, OTHER) for stage, part in enumerate(form)}
ASIDE = len(SONATA)


def in_order(gains: np.ndarray, cost_of_going_back: float = np.inf) -> list[int]:
    """A stage for each row of `gains`, for the greatest total."""
    stages = np.arange(gains.shape[1])
    return viterbi(gains, np.where(stages[:, None] > stages, -cost_of_going_back, 0))
