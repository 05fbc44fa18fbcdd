"""Vectors for chords. Each kind makes the vector of a chord from rows of one table, so it has one for any chord."""

import functools
from abc import ABC, abstractmethod
from pathlib import Path

import numpy as np

from ritornello.music.harte import pitches
from ritornello.runtime.errors import choose
from ritornello.runtime.models import locate, read_manifest
from ritornello.runtime.numerics import unit
from ritornello.segmentation.networks.serving import SHIPPED
from ritornello.segmentation.song.codes import encode

TABLE, VOCABULARY = "table.npy", "vocabulary.txt"
NGRAMS = range(3, 7)


class Embedding(ABC):
    def __init__(self, vocabulary: list[str], table: np.ndarray, fingerprint: str = "") -> None:
        self.vocabulary, self.table, self.fingerprint = vocabulary, table.astype(np.float32), fingerprint
        self._rows = {label: row for row, label in enumerate(vocabulary)}

    @abstractmethod
    def vector(self, label: str) -> np.ndarray: ...

    def nearest(self, label: str, count: int) -> list[tuple[str, float]]:
        """Known chords and their cosines, nearest first, without the other spellings of this one."""
        cosines = (self._directions @ unit(self.vector(label))).clip(-1, 1)
        others = np.flatnonzero(self._codes != encode(label))
        best = others[np.argsort(-cosines[others], kind="stable")[:count]]
        return [(self.vocabulary[row], float(cosines[row])) for row in best]

    @functools.cached_property
    def _directions(self) -> np.ndarray:
        return np.stack([unit(self.vector(label)) for label in self.vocabulary])

    @functools.cached_property
    def _codes(self) -> np.ndarray:
        return np.array([encode(label) for label in self.vocabulary])


class Pitchclass2vec(Embedding):
    """The sum of a row for each pair of the root and a note. The last row is no chord."""

    ROWS = 12 * 12 + 1

    def vector(self, label: str) -> np.ndarray:
        return self.table[self.parts(label)].sum(0)

    @classmethod
    def parts(cls, label: str) -> list[int]:
        chord = pitches(label)
        return [12 * chord.root + note for note in sorted(chord.notes)] if chord else [cls.ROWS - 1]


class Word2vec(Embedding):
    """A row for each label. A label never seen takes the row of the chord that is most like it in root and notes."""

    def vector(self, label: str) -> np.ndarray:
        if label in self._rows:
            return self.table[self._rows[label]]
        differences = self._codes ^ encode(label)
        notes_apart = np.bitwise_count(differences & 0xFFF).astype(int)
        return self.table[np.argmin(100 * (differences >> 16 > 0) + 2 * notes_apart + (differences & 0xF000 > 0))]


class FastText(Embedding):
    """The mean of the label's own row, if it has one, and the rows that its runs of characters hash to."""

    def vector(self, label: str) -> np.ndarray:
        word, known = f"<{label}>".encode(), len(self.vocabulary)
        runs = [word[start : start + size] for size in NGRAMS for start in range(len(word) - size + 1)]
        rows = [known + _fnv1a(run) % (len(self.table) - known) for run in runs]
        return self.table[[*rows, self._rows[label]] if label in self._rows else rows].mean(0)


EMBEDDINGS: dict[str, type[Pitchclass2vec | Word2vec | FastText]] = {
    "pitchclass2vec": Pitchclass2vec,
    "word2vec": Word2vec,
    "fasttext": FastText,
}


def folder_name(name: str) -> str:
    return f"{name}-vectors"


def load(name: str, models: Path | None = None) -> Embedding:
    name = choose("embedding", name, EMBEDDINGS)
    folder = locate(folder_name(name), SHIPPED, models)
    manifest = read_manifest(folder, "chord embedding")
    table = np.load(folder / TABLE) * manifest.parameters["scale"]
    return EMBEDDINGS[name]((folder / VOCABULARY).read_text("utf-8").split(), table, manifest.fingerprint)


def _fnv1a(data: bytes) -> int:
    digest = 2166136261
    for byte in data:
        digest = (digest ^ byte) * 16777619 & 0xFFFFFFFF
    return digest
