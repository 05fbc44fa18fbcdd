"""Word2vec vectors, stored as a byte for each number."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from ritornello.alignment.options import SHIPPED
from ritornello.alignment.text.words import stem
from ritornello.runtime.errors import Code, Place, RitornelloError
from ritornello.runtime.models import Manifest, locate, read_manifest
from ritornello.runtime.numerics import unit

NAME = "vectors"
KIND = "word-vectors"
WORDS_FILE = "words.txt"
ARRAYS_FILE = "vectors.safetensors"


class WordVectors:
    """Rows are in the order of `words`, the commonest first."""

    def __init__(self, folder: Path) -> None:
        self.manifest = read_manifest(folder, KIND)
        self.words = (folder / WORDS_FILE).read_text(encoding="utf-8").split()
        self.rows = {word: row for row, word in enumerate(self.words)}
        self._arrays = load_file(folder / ARRAYS_FILE)
        self.counts = self._arrays["counts"]
        self.vectors = self._unpack("vectors")
        self.cells = self._arrays["cells"]
        """On which side of the mean a word lies along each principal component, as the bits of a number."""

    @classmethod
    def load(cls, models: Path | None = None) -> "WordVectors":
        return cls(locate(NAME, SHIPPED, models))

    def known_to(self, model: Manifest, folder: Path) -> "WordVectors":
        """A model only works with the word vectors that it learnt on: these, or else the shipped ones."""
        wanted = model.parameters["vectors"]
        vectors = self if self.manifest.fingerprint == wanted else WordVectors.load()
        if vectors.manifest.fingerprint != wanted:
            message = "this model learnt on other word vectors; run `ritornello train aligner` again"
            raise RitornelloError(message, Code.MODEL_MISSING, Place(str(folder)))
        return vectors

    @cached_property
    def contexts(self) -> np.ndarray:
        """Word2vec's output weights, for the commonest words only."""
        return self._unpack("contexts")

    @cached_property
    def directions(self) -> np.ndarray:
        """Unit vectors about the mean, whose dot products tell words apart better than raw cosines."""
        return unit(self.vectors - self.vectors.mean(axis=0))

    @cached_property
    def rarity(self) -> np.ndarray:
        """How surprising each word is, from 0 for the commonest to 1 for the rarest."""
        surprise = np.log(self.counts[0] / self.counts)
        return (surprise / max(surprise[-1], 1e-6)).astype(np.float32)

    @cached_property
    def stem_rarity(self) -> dict[str, float]:
        """The same for the stems, where the commonest tenth of the way all count as 0."""
        uses: Counter[str] = Counter()
        for word, count in zip(self.words, self.counts.tolist(), strict=True):
            uses[stem(word)] += count
        surprise = np.log(self.counts[0] / 10 / np.array(list(uses.values()))).clip(0)
        return dict(zip(uses, (surprise / (surprise.max() + 1e-6)).tolist(), strict=True))

    def find(self, words: Iterable[str]) -> np.ndarray:
        """The rows of the words that are known."""
        return np.array([row for row in map(self.rows.get, words) if row is not None], dtype=np.intp)

    def nearest(self, word: str, count: int) -> list[tuple[str, float]]:
        row = self.rows[word]
        cosines = self.vectors @ unit(self.vectors[row]) / self._lengths
        best = [other for other in np.argsort(-cosines)[: count + 1] if other != row]
        return [(self.words[other], float(cosines[other])) for other in best[:count]]

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.linalg.norm(self.vectors, axis=1)

    def _unpack(self, name: str) -> np.ndarray:
        return self._arrays[name] * self._arrays[f"{name}_scale"]


def pack(name: str, matrix: np.ndarray) -> dict[str, np.ndarray]:
    scale = (np.abs(matrix).max(axis=1, keepdims=True) / 127 + 1e-12).astype(np.float32)
    return {name: np.round(matrix / scale).astype(np.int8), f"{name}_scale": scale}
