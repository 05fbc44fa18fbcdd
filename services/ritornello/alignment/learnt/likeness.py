"""How much the sentences of two texts have in common, in things mentioned and in words."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.text.mentions import Mention
from ritornello.alignment.text.reading import Reading

MOST_WORDS = 32


def telling_words(sentence: Reading, vectors: WordVectors) -> np.ndarray:
    """Their rows. Row 0, the commonest word, weighs nothing; it is there so that no sentence has none."""
    return np.concatenate([vectors.find(sentence.stems.values())[:MOST_WORDS], [0]])


def starts(lists: list[np.ndarray]) -> list[int]:
    return list(itertools.accumulate(map(len, lists[:-1]), initial=0))


def word_matches(left: list[np.ndarray], right: list[np.ndarray], vectors: WordVectors) -> np.ndarray:
    """Words compete for their likes in the other text; a pair of sentences gets what its words win."""
    (ours, our_uses), (theirs, their_uses) = _uses(left), _uses(right)
    likeness = (8 * vectors.directions[ours]) @ vectors.directions[theirs].T
    np.exp(likeness, out=likeness)
    across = vectors.rarity[theirs] / np.sqrt(our_uses.sum(axis=0) @ likeness + 100)
    down = vectors.rarity[ours] / np.sqrt(likeness @ their_uses.sum(axis=0) + 100)
    return (our_uses * down) @ likeness @ (their_uses * across).T


def _uses(sentences: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The different words, and how often each sentence has each."""
    words, columns = np.unique(np.concatenate(sentences), return_inverse=True)
    uses = np.zeros((len(sentences), len(words)), np.float32)
    np.add.at(uses, (np.repeat(range(len(sentences)), list(map(len, sentences))), columns), 1)
    return words, uses


class Occurrences(NamedTuple):
    """Which sentence mentions which thing, in the order of the sentences."""

    rows: np.ndarray
    columns: np.ndarray
    weights: np.ndarray
    """By kind: as any mention, weighing less the more there are; as the first; and as the last."""

    def within(self, sentences: slice) -> "Occurrences":
        own = slice(*self.rows.searchsorted([sentences.start, sentences.stop]))
        return Occurrences(self.rows[own] - sentences.start, self.columns[own], self.weights[:, own])

    def table(self, count: int, columns: np.ndarray) -> np.ndarray:
        """By kind, sentence and thing, for some of the things."""
        table, kept = np.zeros((3, count, len(columns)), np.float32), np.isin(self.columns, columns, kind="table")
        table[:, self.rows[kept], columns.searchsorted(self.columns[kept])] = self.weights[:, kept]
        return table


def occurrences(mentions: Sequence[set[Mention]], columns: Mapping[Mention, int], scales: np.ndarray) -> Occurrences:
    cells = [(row, columns[each]) for row, own in enumerate(mentions) for each in own & columns.keys()]
    rows, found = np.array(cells, np.int32).reshape(-1, 2).T
    first, last = np.full(len(columns), len(mentions)), np.zeros(len(columns), int)
    np.minimum.at(first, found, rows)
    np.maximum.at(last, found, rows)
    weights = np.array([np.bincount(found)[found] ** -0.5, rows == first[found], rows == last[found]], np.float32)
    return Occurrences(rows, found, weights * scales[found])


def in_common(ours: np.ndarray, theirs: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """From two tables whose things come in groups: by kind, group, and the sentence of each."""
    return np.stack([ours[..., group] @ theirs[..., group].mT for group in map(slice, bounds, bounds[1:])], axis=1)
