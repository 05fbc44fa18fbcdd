"""The parts of a movement. Both kinds of form go through the same five stages."""

import numpy as np

SONATA = ("introduction", "exposition", "development", "recapitulation", "coda")
OTHER = ("introduction", "opening", "middle", "return", "coda")
STAGES = {part: stage for form in (SONATA, OTHER) for stage, part in enumerate(form)}
ASIDE = len(SONATA)


def in_order(gains: np.ndarray, cost_of_going_back: float = np.inf) -> list[int]:
    """A stage for each row of `gains`, for the greatest total."""
    if not len(gains):
        return []
    stages = np.arange(gains.shape[1])
    steps = np.where(stages[:, None] > stages, -cost_of_going_back, 0)
    totals = [gains[0]]
    for row in gains[1:]:
        totals.append((totals[-1][:, None] + steps).max(axis=0) + row)
    path = [int(totals.pop().argmax())]
    for total in reversed(totals):
        path.append(int((total + steps[:, path[-1]]).argmax()))
    return path[::-1]
