"""The parts of a movement. Every form goes through the same five stages, and some have finer names."""

import numpy as np

from ritornello.music.sections import SONATA_LABELS, TERNARY_LABELS, THEME_LABELS
from ritornello.runtime.numerics import viterbi

SONATA = SONATA_LABELS
OTHER = (SONATA[0], *TERNARY_LABELS, SONATA[-1])
STAGES = {part: stage for form in (SONATA, OTHER) for stage, part in enumerate(form)}
ASIDE = len(SONATA)
FORMS = ("sonata", "ternary", "rondo", "variations", "binary", "free", "song")
NAMES = ("", *THEME_LABELS, "refrain", "episode", "theme", "variation", "trio", "cadenza")


def in_order(gains: np.ndarray, cost_of_going_back: float = np.inf) -> list[int]:
    """A stage for each row of `gains`, for the greatest total."""
    stages = np.arange(gains.shape[1])
    return viterbi(gains, np.where(stages[:, None] > stages, -cost_of_going_back, 0))
