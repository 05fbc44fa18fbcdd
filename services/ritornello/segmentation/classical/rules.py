"""Forms that are told by rule, for want of annotated movements to learn them from."""

from collections.abc import Iterator

import numpy as np

from ritornello.segmentation.classical.evidence import clock
from ritornello.segmentation.classical.matching import LEAST_LAG, align, trace
from ritornello.segmentation.classical.repeats import Folding
from ritornello.segmentation.classical.sections import Part
from ritornello.segmentation.classical.steps import Steps

SHORTEST_REFRAIN, SHORTEST_EPISODE, SHORTEST_CODA = 0.06, 0.09, 0.03
"""As shares of the movement."""
TOLL, BREAK = 0.15, 0.8
"""A return ends where it has lost BREAK, so that it does not run on through two episodes that are alike by chance."""
MOST_RETURNS = 12
LEAST_SCORE, FULL = 1.8, 0.6
"""A statement of the refrain scores at least this, and this share of what the best one does."""
REPEATED = 0.88
"""The share of a minuet and trio that lies in repeats when no da capo is played."""


def minuet_parts(folding: Folding) -> list[Part]:
    """Two repeated strains, then one or two more, and no return: many scores leave the da capo unmarked."""
    times, repeats = clock(folding.played), folding.repeats
    if len(repeats) not in (3, 4) or sum(times[repeat.end] - times[repeat.first] for repeat in repeats) < REPEATED:
        return []
    trio = int(folding.places[repeats[2].first])
    chords = folding.written.chords()
    if any(np.array_equal(chords[:4], chords[folding.places[repeat.first] :][:4]) for repeat in repeats[2:]):
        return []
    return [Part(0, "opening", "main"), Part(trio, "middle", "middle")]


def rondo_parts(steps: Steps, start: int) -> list[Part]:
    """Refrains and episodes, if all that returns of the music at `start` does so twice or more, with room between."""
    times, statements = clock(steps), list(_statements(steps, start))
    best = max((score for score, _ in statements), default=0)
    paths = [path for score, path in statements if score >= max(LEAST_SCORE, FULL * best)]
    if len(paths) < 2:
        return []
    returns = sorted((later[0], later[-1] + 1) for _, later in paths)
    edges = np.ravel([(start, min(earlier[-1] for earlier, _ in paths) + 1), *returns])
    lengths = np.diff(times[edges])
    if lengths[::2].min() < SHORTEST_REFRAIN or lengths[1::2].min() < SHORTEST_EPISODE:
        return []
    parts = [Part(0, "introduction", "introduction"), Part(start, "opening", "main")]
    for episode, refrain in edges[1:-1].reshape(-1, 2).tolist():
        parts += [Part(episode, "middle", f"episode at {episode}"), Part(refrain, "return", "main")]
    return parts + [Part(int(edges[-1]), "coda", "coda")] * bool(times[edges[-1]] <= 1 - SHORTEST_CODA)


def _statements(steps: Steps, start: int) -> Iterator[tuple[float, np.ndarray]]:
    """The score and the alignment of each return of the music at `start`, as far as it goes unbroken."""
    scores = align(steps, (0,), LEAST_LAG, toll=TOLL)[0]
    promise = scores[start].copy()
    for _ in range(MOST_RETURNS):
        if promise[first := int(promise.argmax())] < LEAST_SCORE:
            return
        path = trace(scores, start, first)
        gained = scores[start, first] - np.append(scores[*path][1:], 0)
        unbroken = np.logical_and.accumulate(gained > np.maximum.accumulate(gained) - BREAK)
        last = int((gained * unbroken).argmax())
        yield float(gained[last]), path[:, : last + 1]
        promise[max(0, first - last // 2 - 2) : path[1, last] + 1] = 0
