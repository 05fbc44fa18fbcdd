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


Account = list[Ref]
"""Where those sentences are."""


class Link(NamedTuple):
    left: Ref
    right: Ref
    confidence: float
    evidence: tuple[str, ...] = ()


class Findings(NamedTuple):
    """The arrays are one for each source, with a row for each sentence."""

    links: list[Link]
    stages: list[np.ndarray]
    """The chance of each of the five stages, and last that of an aside."""
    form: str
    """One of `parts.FORMS`, or empty for any but sonata form."""
    names: Sequence[np.ndarray] = ()
    """The chance of each of `parts.NAMES`, from a method that tells them."""
