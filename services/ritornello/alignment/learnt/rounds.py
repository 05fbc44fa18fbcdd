"""Reading and comparing, twice over.

One network reads each text and tags its sentences. Another compares each two texts, and scores every pair of their
sentences. Then each runs again, knowing what the other found: a sentence is told how its likely partners were tagged,
and a pair what the ways through third sources make of it.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ritornello.alignment.learnt import hubs, tiles
from ritornello.alignment.learnt.features import Features
from ritornello.alignment.learnt.tiles import Piece
from ritornello.alignment.results import parts
from ritornello.runtime.calls import checkpoint
from ritornello.runtime.numerics import sigmoid, softmax

POSITIONS = 12
"""The steps from the start of a movement to its end."""
_EDGES = list(itertools.accumulate([1, len(parts.SONATA), len(parts.NAMES), POSITIONS, len(parts.FORMS)], initial=0))
ASIDE, STAGE, NAME, POSITION, FORM = itertools.starmap(slice, itertools.pairwise(_EDGES))
TAGS = FORM.stop
"""The columns of a sentence's tags."""
BANDS = 7
VOTES = TAGS + 3 + BANDS + 2
CONTEXT_PLANES = 7


class Question(NamedTuple):
    piece: Piece
    planes: np.ndarray
    kinship: np.ndarray


class Verdict(NamedTuple):
    links: np.ndarray
    """The chance of each, if the two texts are about the same music."""
    related: float
    """The chance that they are."""

    @property
    def odds(self) -> float:
        return math.log((self.related + 1e-6) / (1 - self.related + 1e-6))


class Networks(Protocol):
    """At work on the texts of one movement. Both give log odds."""

    def read(self, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        """The tags of each text's sentences. What it makes of them is kept for `compare`."""

    def compare(self, questions: Iterable[Question]) -> list[tuple[np.ndarray, float]]: ...


class Outcome(NamedTuple):
    pieces: list[Piece]
    verdicts: list[Verdict]
    tags: list[np.ndarray]
    """As chances."""


def run(networks: Networks, features: Features, embeddings: Sequence[np.ndarray]) -> Outcome:
    outcome = Outcome(pieces := tiles.pieces(embeddings), [], [])
    for compares in (True, True, False):
        checkpoint()
        votes = _votes(outcome, [len(text) for text in embeddings])
        tags = networks.read([np.hstack(each) for each in zip(features.sentences, votes, strict=True)])
        verdicts = outcome.verdicts
        if compares and pieces:
            judged = networks.compare(_questions(features, outcome))
            verdicts = [Verdict(sigmoid(odds), float(sigmoid(np.array(related)))) for odds, related in judged]
        outcome = Outcome(pieces, verdicts, list(map(_chances, tags)))
    return outcome


def _chances(tags: np.ndarray) -> np.ndarray:
    return np.hstack([sigmoid(tags[:, ASIDE]), *(softmax(tags[:, kind]) for kind in (STAGE, NAME, POSITION, FORM))])


def _votes(outcome: Outcome, sizes: list[int]) -> list[np.ndarray]:
    """For each sentence: its partners' tags, the form that all texts suggest, its links' strength and its progress."""
    votes = [np.zeros((size, VOTES), np.float32) for size in sizes]
    for at, own in enumerate(votes):
        own[:, TAGS + 3 :] = _progress(outcome.tags[at][:, ASIDE.start] if outcome.tags else np.zeros(len(own)))
    if not outcome.verdicts:
        return votes
    for (left, right, tile), (links, related) in zip(outcome.pieces, outcome.verdicts, strict=True):
        links = links * tile.owned() * related
        ours, theirs = (left, tile.rows), (right, tile.columns)
        for (source, rows), (other, columns), chances in ((ours, theirs, links), (theirs, ours, links.T)):
            own = votes[source][rows]
            own[:, :TAGS] += chances @ outcome.tags[other][columns]
            own[:, TAGS] += chances.sum(axis=1)
            own[:, TAGS + 1] = np.maximum(own[:, TAGS + 1], chances.max(axis=1))
    form = np.vstack([tags[:, FORM] for tags in outcome.tags]).mean(axis=0)
    partners = hubs.partners(piece[:2] for piece in outcome.pieces)
    for at, own in enumerate(votes):
        own[:, :TAGS] /= own[:, TAGS, None] + 0.3
        own[:, FORM], own[:, TAGS], own[:, TAGS + 2] = form, np.sqrt(own[:, TAGS] / partners[at]), 1
    return votes


def _progress(asides: np.ndarray) -> np.ndarray:
    """How far each sentence is through those of its text that tell of the music, and how near to either end."""
    told = np.cumsum(amounts := 1.02 - asides)
    middles = (told - amounts / 2) / told[-1]
    bands = np.exp(-(((middles[:, None] - np.linspace(0, 1, BANDS)) * BANDS / 1.2) ** 2))
    return np.column_stack([bands, np.exp(amounts - told), np.exp(told - told[-1])])


def _questions(features: Features, outcome: Outcome) -> Iterator[Question]:
    beliefs = _beliefs(outcome)
    for at, piece in enumerate(outcome.pieces):
        planes = features.planes(*piece)
        context = np.zeros((CONTEXT_PLANES, *planes.shape[1:]), np.float32)
        if outcome.verdicts:
            context[0], context[1] = 1, outcome.verdicts[at].links
            _add_witnesses(context[2:], piece, beliefs)
        yield Question(piece, np.concatenate([planes, context]), features.kinship(*piece))


def _beliefs(outcome: Outcome) -> dict[int, dict[int, np.ndarray]]:
    """For each witness, the chances of the links from each other text to it."""
    sizes = [len(tags) for tags in outcome.tags]
    beliefs = {
        third: {
            source: np.zeros((size, sizes[third]), np.float32) for source, size in enumerate(sizes) if source != third
        }
        for third in hubs.witnesses((piece[:2] for piece in outcome.pieces), sizes)
    }
    for (left, right, tile), (links, related) in zip(outcome.pieces, outcome.verdicts, strict=False):
        if right in beliefs:
            np.copyto(beliefs[right][left][tile[:2]], links * related, where=tile.owned())
        if left in beliefs:
            np.copyto(beliefs[left][right].T[tile[:2]], links * related, where=tile.owned())
    return beliefs


def _add_witnesses(planes: np.ndarray, piece: Piece, beliefs: dict[int, dict[int, np.ndarray]]) -> None:
    thirds = [third for third in beliefs if third not in piece[:2]][-hubs.MOST_WITNESSES :]
    for third in thirds:
        there, back = beliefs[third][piece.left][piece.tile.rows], beliefs[third][piece.right][piece.tile.columns]
        through = np.sqrt(there @ back.T)
        planes[0] = 1
        planes[1] += through / len(thirds)
        planes[2] = np.maximum(planes[2], through)
        planes[3] += there.max(axis=1, keepdims=True) / len(thirds)
        planes[4] += back.max(axis=1) / len(thirds)
