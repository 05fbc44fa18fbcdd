"""Passage expressions: the nouns that point to a stretch of the music."""

import functools
import itertools
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.options import SHIPPED
from ritornello.runtime.models import locate, read_manifest
from ritornello.runtime.numerics import unit

NAME = "expressions"
KIND = "passage-expressions"
LISTS_FILE = "expressions.json"


def load(models: Path | None = None) -> dict[str, list[str]]:
    """The list that each filter gave, in the order found."""
    folder = locate(NAME, SHIPPED, models)
    read_manifest(folder, KIND)
    return json.loads((folder / LISTS_FILE).read_bytes())


def find(words: Sequence[str], expressions: frozenset[str]) -> list[str]:
    """The expressions among the words, a plural counting as its singular."""
    return list(dict.fromkeys(filter(None, map(_singulars(expressions).get, words))))


@functools.lru_cache(maxsize=16)
def _singulars(expressions: frozenset[str]) -> dict[str, str]:
    return {f"{word}s": word for word in expressions} | {word: word for word in expressions}


def merge(found: Sequence[Sequence[str]]) -> list[range]:
    """Units of sentences: one without an expression joins the one before, and leading ones join the first with one."""
    starts = [index for index, expressions in enumerate(found) if expressions] or list(range(len(found)))
    return [range(start, end) for start, end in zip([0, *starts[1:]], [*starts[1:], len(found)], strict=True)]


def weigh_in(
    distances: np.ndarray, left: Sequence[np.ndarray], right: Sequence[np.ndarray], vectors: WordVectors, alpha: float
) -> np.ndarray:
    """Mixes in the distance between the closest two expressions, wherever both sides have one.

    `left` and `right` hold, for each row and each column, the rows of its expressions in `vectors`.
    """
    rows, columns = ([index for index, found in enumerate(side) if len(found)] for side in (left, right))
    if not rows or not columns:
        return distances
    slots: dict[int, int] = {}
    ours = [slots.setdefault(row, len(slots)) for row in np.concatenate(left).tolist()]
    cosines = unit(vectors.vectors[list(slots)]) @ unit(vectors.vectors[np.concatenate(right)]).T
    by_column = np.maximum.reduceat(cosines, _starts(right), axis=1)
    closest = np.maximum.reduceat(by_column[ours], _starts(left), axis=0)
    mixed = distances.copy()
    both: Any = ... if closest.shape == distances.shape else np.ix_(rows, columns)
    mixed[both] = alpha * distances[both] + (1 - alpha) * (1 - closest)
    return mixed


def _starts(groups: Sequence[np.ndarray]) -> list[int]:
    return [0, *itertools.accumulate(filter(None, map(len, groups)))][:-1]
