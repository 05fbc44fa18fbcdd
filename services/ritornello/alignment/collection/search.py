"""Where indexed sources discuss a work."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ritornello.alignment.collection import aliases, naming, operas, tracking
from ritornello.alignment.collection.description_score import logistic
from ritornello.alignment.collection.index import Index
from ritornello.alignment.collection.names.work import Work
from ritornello.alignment.collection.ownership import Ownership
from ritornello.alignment.collection.passages import Discussion
from ritornello.runtime.calls import checkpoint

UNDER_A_HEADING = 0.95
LABELLED = 0.5
"""Labels leave out many places that do discuss a work, so the regression's chances run low by about this factor."""
TO_BEGIN, TO_CONTINUE = 0.12, 0.06


class Found(NamedTuple):
    work: Work
    candidates: list[tuple[Index, tracking.Candidates]]


def search(readings: Sequence[Work], indexes: Sequence[Index]) -> Found:
    """Under the first reading of its name by which any source names the work in full."""
    for reading in readings:
        owned = [(index, owner) for index in indexes if (owner := Ownership(index, reading)).named]
        work = aliases.learn(reading, owned)
        reach = tracking.REACH // 4 if work.facts.kind in operas.CURTAIN_RAISERS else tracking.REACH
        named = []
        for index, owner in owned:
            checkpoint()
            names = naming.find(index, work, owner)
            if naming.FULL in names.ours.values():
                named.append((index, tracking.candidates(index, names, owner, reach)))
        if named:
            return Found(work, named)
    return Found(readings[0], [])


def discussions(found: Found, weights: np.ndarray) -> Iterator[Discussion]:
    for index, (headed, trailing, features) in found.candidates:
        for run in _runs(headed):
            yield Discussion(index, headed[run].tolist(), UNDER_A_HEADING)
        chances = logistic(features @ weights)
        for run in _runs(trailing):
            # A discussion ends with a paragraph, or where the text turns to another work: never by fading out in one.
            paragraph = np.unique(index.paragraphs[trailing[run]], return_inverse=True)[1]
            about = (np.bincount(paragraph, chances[run]) / np.bincount(paragraph))[paragraph]
            likely = np.flatnonzero(about >= TO_CONTINUE)
            for kept in (likely[inside] for inside in _runs(likely)):
                if (best := about[kept].max()) >= TO_BEGIN:
                    chance = min((best + about[kept].mean()) / 2 / LABELLED, UNDER_A_HEADING - 0.1)
                    yield Discussion(index, trailing[run][kept].tolist(), float(chance))


def _runs(numbers: np.ndarray) -> list[np.ndarray]:
    """The positions of each run of consecutive numbers."""
    return np.split(np.arange(len(numbers)), np.flatnonzero(np.diff(numbers) > 1) + 1) if len(numbers) else []
