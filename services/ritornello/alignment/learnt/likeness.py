"""How much the sentences of two texts have in common, in things mentioned and in words."""

import itertools
from collections.abc import Mapping, Sequence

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
    ours, theirs = np.concatenate(left), np.concatenate(right)
    likeness = np.exp(8 * vectors.directions[ours] @ vectors.directions[theirs].T)
    across = vectors.rarity[theirs] / np.sqrt(likeness.sum(axis=0) + 100)
    likeness *= (vectors.rarity[ours] / np.sqrt(likeness.sum(axis=1) + 100))[:, None]
    by_row = np.add.reduceat(likeness, starts(left)) * across
    return np.add.reduceat(by_row, starts(right), axis=1)


def occurrences(present: np.ndarray) -> np.ndarray:
    """From which sentence mentions which thing: each mention, weighing less the more there are; the first; the last."""
    so_far = present.cumsum(axis=0)
    return np.array(
        [present / np.sqrt(so_far[-1].clip(1)), present * (so_far == 1), present * (so_far == so_far[-1])], np.float32
    )


def presence(mentions: Sequence[set[Mention]], columns: Mapping[Mention, int]) -> np.ndarray:
    present = np.zeros((len(mentions), len(columns)), np.float32)
    cells = [row * len(columns) + columns[each] for row, own in enumerate(mentions) for each in own & columns.keys()]
    present.flat[cells] = 1
    return present
