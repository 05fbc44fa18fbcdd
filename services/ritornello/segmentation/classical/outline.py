"""The first reading of a movement, from its chords alone: a sonata or a ternary form, and its four boundaries."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ritornello.runtime.errors import Code, Place, RitornelloError
from ritornello.runtime.models import read_manifest
from ritornello.segmentation.classical.evidence import clock
from ritornello.segmentation.classical.model import FEATURES, Belief, Candidates, believe, candidates, chances
from ritornello.segmentation.classical.repeats import Folding
from ritornello.segmentation.classical.theory import CODA, MIDDLE, RETURN, START

NAME = "classical"
FEWEST_CHANGES = 8
EXACTNESS = 0.05
"""A boundary in exactly the right place is worth mislabelling this share of the movement."""


class Outline(NamedTuple):
    options: Candidates
    beliefs: list[Belief]
    chances: np.ndarray
    """Of each form, and last of neither."""
    firsts: list[int]
    """The step at which each of the five parts begins, in the likelier form."""

    @property
    def evidence(self) -> dict[str, np.ndarray]:
        return self.options.evidence

    def parts(self, form: int) -> np.ndarray:
        """The chance of each of the five parts at each step, within one form."""
        count = len(self.evidence["time"]) - 1
        passed = [
            np.bincount(edges, self.beliefs[form].marginals[boundary,], count + 1).cumsum()[:count]
            for boundary, edges in enumerate(self.options.edges)
        ]
        return -np.diff(passed, axis=0, prepend=1, append=0)


def options_of(folding: Folding, minor: bool) -> Candidates | None:
    """None if the piece has too few chords for a form."""
    return candidates(folding, minor) if folding.written.changes().sum() >= FEWEST_CHANGES else None


def outline_of(folding: Folding, options: Candidates, weights: np.ndarray) -> Outline:
    beliefs = [believe(options, row) for row in weights]
    forms = chances(beliefs)
    firsts = _boundaries(options, beliefs[forms[:-1].argmax()], clock(folding.written))
    return Outline(options, beliefs, forms, [0, *firsts])


def load_weights(folder: Path) -> tuple[np.ndarray, str]:
    """And their fingerprint."""
    manifest = read_manifest(folder, NAME)
    weights = manifest.parameters.get("weights", {})
    if list(weights) != FEATURES:
        message = "this model weighs other evidence than this release does; run `ritornello train classical` again"
        raise RitornelloError(message, Code.MODEL_MISSING, Place(str(folder)))
    return np.array(list(weights.values()), float).T, manifest.fingerprint


def _boundaries(options: Candidates, belief: Belief, times: np.ndarray) -> list[int]:
    """The edges of least expected loss, each chosen among those that the earlier choices allow."""
    chosen: dict[int, int] = {}
    for boundary in (RETURN, MIDDLE, START, CODA):
        when, chance = times[options.edges[boundary]], belief.marginals[boundary,]
        loss = np.abs(when[:, None] - when) @ chance - EXACTNESS * chance
        for other, at in chosen.items():
            if (pair := (min(boundary, other), max(boundary, other))) in options.allowed:
                loss += belief.marginals[pair].take(at, axis=int(boundary < other)) == 0
        chosen[boundary] = int(loss.argmin())
    return [int(edges[chosen[boundary]]) for boundary, edges in enumerate(options.edges)]
