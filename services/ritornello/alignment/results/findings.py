"""What a method finds in the descriptions of one movement."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ritornello.alignment.text.reading import Reading

Text = Sequence[Reading]
"""One source's sentences about the movement."""


class Ref(NamedTuple):
    source: int
    sentence: int


class Link(NamedTuple):
    left: Ref
    right: Ref
    confidence: float
    evidence: tuple[str, ...] = ()


class Findings(NamedTuple):
    links: list[Link]
    stages: list[np.ndarray]
    """For each source, a row for each sentence: the chance of each of the five stages, and last that of an aside."""
    sonata: bool
    rooted: frozenset[Ref] = frozenset()
    """Sentences that lean on the one before, or say where they are, and so must keep their author's order."""
