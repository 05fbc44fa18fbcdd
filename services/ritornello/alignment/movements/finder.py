"""Finds the movements as the likeliest path through a text, by a network's scores for entering and staying in each.

A first pass reads each text alone. A second is also told how each sentence compares with what the other texts say of
each movement, so that a text which is clear shows where the others change.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.movements.features import STATES, WITNESS_COLUMNS, Features, Inputs
from ritornello.alignment.movements.names import headed, namings, titled
from ritornello.alignment.options import SHIPPED
from ritornello.alignment.readers.blocks import Sentence
from ritornello.runtime.calls import checked
from ritornello.runtime.models import locate, read_manifest
from ritornello.runtime.numerics import softmax
from ritornello.runtime.onnx import open_session

NAME, KIND, GRAPH = "movements", "movement-finder", "network.onnx"
A_TITLE = 5.0
"""In log odds. Set by hand: the network alone doubts a title that has very little under it."""
SURELY_SEVERAL = 2.0
"""The log odds, over all texts, at which they are divided. To cut one movement up costs more than to miss a cut."""
HEAD = 4
"""The sentences among which a text's own titles stand."""


class Scores(NamedTuple):
    stay: np.ndarray
    """By sentence and state."""
    enter: np.ndarray
    moves: np.ndarray
    """By state and next state."""

    def steps(self) -> np.ndarray:
        """By sentence, state before it and its own state."""
        return self.stay[:, None] + (self.enter[:, None] + self.moves) * (1 - np.eye(STATES, dtype=np.float32))


class MovementFinder:
    def __init__(self, network: Callable[[Inputs, np.ndarray], Scores], vectors: WordVectors, fingerprint: str) -> None:
        self._network, self._vectors, self.fingerprint = network, vectors, fingerprint

    @classmethod
    def load(cls, models: Path | None, vectors: WordVectors) -> "MovementFinder":
        folder = locate(NAME, SHIPPED, models)
        manifest, session = read_manifest(folder, KIND), open_session(folder / GRAPH, small=True)

        def network(inputs: Inputs, witnesses: np.ndarray) -> Scores:
            return Scores(*session.run(None, inputs._asdict() | {"witnesses": witnesses}))

        return cls(network, vectors.known_to(manifest, folder), manifest.fingerprint)

    def follow(self, sources: Sequence[Sequence[Sentence]]) -> list[list[int]]:
        """The movement in hand at each sentence, from 1; 0 until one is taken up. No source may be empty."""
        *_, scores = self._passes(sources)
        return list(map(best_path, scores))

    def divide(self, sources: Sequence[Sequence[Sentence]]) -> list[list[int]]:
        """The same, but a text about one movement has its number throughout, which is 0 if nothing gives it one."""
        titles = list(map(_title_of, sources))
        differ = len(named := set(titles) - {0}) > 1
        # A piece in one movement may be headed as the first.
        undivided = [[max(named - {1}, default=0)] * len(source) for source in sources]
        if not any(each.heading or namings(each.text) for source in sources for each in source):
            return undivided
        for scores in self._passes(sources):
            # Texts that show no cut at all, when read alone, have none to show each other.
            if not (gain := sum(max(_gain_from_dividing(each), 0) for each in scores)) and not differ:
                break
        if gain < SURELY_SEVERAL and not differ:
            return undivided
        paths = [best_path(each, ends_in_one=True) for each in scores]
        return [
            path if len(set(path) - {0}) > 1 else [title or path[-1]] * len(path)
            for path, title in zip(paths, titles, strict=True)
        ]

    def _passes(self, sources: Sequence[Sequence[Sentence]]) -> Iterator[list[Scores]]:
        features = Features(sources, self._vectors)
        scores = [self._network(inputs, no_witnesses(inputs)) for inputs in checked(features.inputs, 1)]
        yield list(map(_heeding_titles, scores, sources))
        if len(sources) > 1:
            witnesses = features.witnesses(list(map(chances, scores)))
            scores = [self._network(*each) for each in checked(zip(features.inputs, witnesses, strict=True), 1)]
            yield list(map(_heeding_titles, scores, sources))


def _title_of(sentences: Sequence[Sentence]) -> int:
    """The movement that a text is headed with, if none of its headings names another."""
    named = [(at, number) for at, each in enumerate(sentences) if each.heading and (number := headed(each.text))]
    return named[0][1] if len({number for _, number in named}) == 1 and named[0][0] < HEAD else 0


def _heeding_titles(scores: Scores, sentences: Sequence[Sentence]) -> Scores:
    """A heading that names its movement outranks any hint just below it. A table of such headings says nothing."""
    titles, stay = [titled(each.text) if each.heading else 0 for each in sentences], scores.stay.copy()
    for at, number in enumerate(titles[:-1]):
        if number and not titles[at + 1] and not (at and titles[at - 1] == number - 1 > 0):
            stay[at : at + 2, number] += A_TITLE
    return scores._replace(stay=stay)


def no_witnesses(inputs: Inputs) -> np.ndarray:
    return np.zeros((len(inputs.wording), STATES, WITNESS_COLUMNS), np.float32)


def chances(scores: Scores) -> np.ndarray:
    """Of each state at each sentence, over all paths."""
    steps = scores.steps().astype(np.float64)
    weights = np.exp(steps - steps.max(axis=(1, 2), keepdims=True))
    forward, backward = np.zeros((2, len(weights) + 1, STATES))
    forward[0, 0] = backward[-1] = 1
    for at, step in enumerate(weights):
        reached, left = forward[at] @ step, weights[-1 - at] @ backward[-1 - at]
        forward[at + 1], backward[-2 - at] = reached / reached.sum(), left / left.sum()
    return softmax(np.log(forward[1:] * backward[1:] + 1e-300)).astype(np.float32)


def best_path(scores: Scores, *, ends_in_one: bool = False) -> list[int]:
    steps = scores.steps()
    totals = _totals(steps)
    path = [int(totals.pop()[ends_in_one:].argmax()) + ends_in_one]
    for total, step in zip(reversed(totals), steps[:0:-1], strict=True):
        path.append(int((total + step[:, path[-1]]).argmax()))
    return path[::-1]


def _totals(steps: np.ndarray) -> list[np.ndarray]:
    totals = [steps[0, 0]]
    for step in steps[1:]:
        totals.append((totals[-1][:, None] + step).max(axis=0))
    return totals


def _gain_from_dividing(scores: Scores) -> float:
    """How much better the best path is than the best that takes up one movement at most."""
    steps = scores.steps()
    undivided = steps.copy()
    undivided[:, 1:] -= 1e4 * (1 - np.eye(STATES, dtype=np.float32))[1:]
    return float(_totals(steps)[-1].max() - _totals(undivided)[-1].max())
