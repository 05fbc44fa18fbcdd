"""How likely a sentence is to describe music: a logistic regression over its words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ritornello.alignment.collection.words import term


@dataclass(frozen=True)
class Describing:
    weights: dict[str, float]
    bias: float

    def score(self, words: Sequence[str], word_of: np.ndarray, sentence_of: np.ndarray, count: int) -> np.ndarray:
        """For each of `count` sentences, given every word of them as an index into `words` and its sentence."""
        weights = np.array([self.weights.get(term(word), 0.0) for word in words])
        sums = np.bincount(sentence_of, weights[word_of], count)
        lengths = np.bincount(sentence_of, minlength=count)
        capitals = np.bincount(sentence_of, np.array([not word[0].islower() for word in words])[word_of], count)
        names_only = (lengths >= 10) & (capitals > 0.55 * lengths)  # An index, a programme or a discography.
        return logistic(sums / length_scale(lengths) + self.bias) * ~names_only


def length_scale(lengths: np.ndarray) -> np.ndarray:
    return np.sqrt(lengths + 4)


def logistic(scores: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(scores / 2)
