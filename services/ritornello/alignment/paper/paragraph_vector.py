"""Paragraph Vector (Le and Mikolov, 2014), as a distributed bag of words over word2vec's frozen output weights."""

import numpy as np

from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.runtime.numerics import sigmoid

NEGATIVES = 5
NOISE_WORDS = 512
STEPS = 30
RATE = 0.5


class ParagraphVectors:
    """Fits a vector that predicts a sentence's words. Every sentence meets the same noise words, and starts from
    zero, so that it always gets the same vector."""

    def __init__(self, vectors: WordVectors) -> None:
        self._contexts = vectors.contexts
        self._weights = vectors.rarity[: len(self._contexts)]
        shares = np.cumsum(vectors.counts[: len(self._contexts)] ** 0.75)
        self._noise = self._contexts[np.searchsorted(shares, (np.arange(NOISE_WORDS) + 0.5) / NOISE_WORDS * shares[-1])]

    def infer(self, rows: np.ndarray) -> np.ndarray:
        rows = rows[rows < len(self._contexts)]
        vector = np.zeros(self._contexts.shape[1], dtype=np.float32)
        targets, weights = self._contexts[rows], self._weights[rows]
        for _ in range(STEPS if weights.any() else 0):
            pull = (weights * sigmoid(-targets @ vector)) @ targets / weights.sum()
            push = sigmoid(self._noise @ vector) @ self._noise * (NEGATIVES / NOISE_WORDS)
            vector += RATE * (pull - push)
        return vector
