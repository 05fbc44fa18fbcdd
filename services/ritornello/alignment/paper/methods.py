"""Each of the paper's distances, with and without passage expressions, and the links on its warping path."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.paper import expressions as passage_expressions
from ritornello.alignment.paper.paragraph_vector import ParagraphVectors
from ritornello.alignment.paper.w2dd import divergences
from ritornello.alignment.paper.warping import warp
from ritornello.alignment.results.findings import Link, Ref
from ritornello.runtime import limits
from ritornello.runtime.calls import checkpoint
from ritornello.runtime.numerics import unit

Words = Sequence[Sequence[str]]
"""Those of each sentence of a text."""


class Units(NamedTuple):
    """A text after sentences without a passage expression are merged."""

    sentences: list[range]
    content: Sequence[np.ndarray]
    """The cells of each unit's words for w2DD, and otherwise its vector."""
    expressions: list[np.ndarray]


@dataclass(frozen=True)
class Warping:
    name: str
    vectors: WordVectors
    expressions: frozenset[str]
    alpha: float

    def links(self, texts: Sequence[Words]) -> list[Link]:
        """The confidence of a link is one less its distance: a similarity, not a chance."""
        links: list[Link] = []
        for (a, left), (b, right) in itertools.combinations(enumerate(map(self._units, texts)), 2):
            checkpoint()
            distances = self.distances(left, right)
            for i, j in warp(distances):
                limits.LINKS.check(len(links) + len(left.sentences[i]) * len(right.sentences[j]))
                similarity = min(max(1 - distances.item(i, j), 0.0), 1.0)
                pairs = itertools.product(left.sentences[i], right.sentences[j])
                links += [Link(Ref(a, ours), Ref(b, theirs), similarity) for ours, theirs in pairs]
        return links

    def distances(self, left: Units, right: Units) -> np.ndarray:
        if self._base == "diagonal":
            ours, theirs = ((np.arange(len(units.content)) + 0.5) / len(units.content) for units in (left, right))
            return np.abs(ours[:, None] - theirs)
        if self._base == "w2dd":
            distances = divergences(left.content, right.content)
        else:
            distances = 1 - np.array(left.content) @ np.array(right.content).T
        # The cosine of two unit vectors joined end to end is the mean of the cosines of their halves.
        alpha = 0.5 if self._base == "mean" else self.alpha
        return passage_expressions.weigh_in(distances, left.expressions, right.expressions, self.vectors, alpha)

    @cached_property
    def _base(self) -> str:
        return self.name.removesuffix("-pe")

    @cached_property
    def _content(self) -> Callable[[np.ndarray], np.ndarray]:
        if self._base == "mean":
            return lambda rows: unit(self.vectors.vectors[rows].sum(axis=0))
        if self._base == "paragraph":
            model = ParagraphVectors(self.vectors)
            return lambda rows: unit(model.infer(rows))
        return self.vectors.cells.__getitem__

    def _units(self, text: Words) -> Units:
        wanted = self.expressions if self.name.endswith("-pe") else frozenset()
        found = [passage_expressions.find(sentence, wanted) for sentence in text]
        units = passage_expressions.merge(found)

        def rows(words: Words, span: range) -> np.ndarray:
            return self.vectors.find(itertools.chain(*words[span.start : span.stop]))

        return Units(units, [self._content(rows(text, span)) for span in units], [rows(found, span) for span in units])
