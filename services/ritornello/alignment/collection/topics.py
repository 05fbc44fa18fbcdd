"""Labeled LDA (Ramage and others, 2009) over eight classes of paragraph, as Kuribayashi and others collect with it."""

import functools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ritornello.alignment.collection.words import terms
from ritornello.runtime.models import read_manifest

NAME = "lda"
CLASSES = ("description", "programme", "history", "reception", "biography", "opinion", "theory", "listing")
ALPHA = 0.5
ROUNDS = 20


@dataclass(frozen=True)
class Topics:
    vocabulary: dict[str, int]
    words: np.ndarray
    """The chance of each word (rows) in each class (columns)."""

    def bag(self, text: str) -> tuple[np.ndarray, np.ndarray]:
        """The known words of a text, and how often each occurs."""
        counts = Counter(self.vocabulary[word] for word in terms(text) if word in self.vocabulary)
        return np.fromiter(counts, np.int64, len(counts)), np.fromiter(counts.values(), np.float64, len(counts))

    def assign(self, words: np.ndarray, counts: np.ndarray, allowed: np.ndarray) -> np.ndarray:
        """How many occurrences of each word of one text are expected to come from each of the allowed classes."""
        likelihoods = self.words[words] * allowed
        mixture = np.ones(len(CLASSES))
        for _ in range(ROUNDS):
            shares = likelihoods * mixture
            expected = shares * (counts / shares.sum(axis=1))[:, None]
            mixture = expected.sum(axis=0) + ALPHA
        return expected

    def classify(self, texts: Sequence[str]) -> np.ndarray:
        """The share of each class (columns) in each text (rows)."""
        mixtures = [self.assign(*self.bag(text), np.ones(len(CLASSES))).sum(axis=0) + ALPHA for text in texts]
        return np.array([mixture / mixture.sum() for mixture in mixtures]).reshape(-1, len(CLASSES))


@functools.lru_cache(maxsize=4)
def load(folder: Path) -> Topics:
    read_manifest(folder, NAME)
    vocabulary = (folder / "vocabulary.txt").read_text(encoding="utf-8").split()
    return Topics({word: row for row, word in enumerate(vocabulary)}, np.load(folder / "words.npy").astype(np.float64))
