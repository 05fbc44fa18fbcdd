"""The paper's segmenter: a stacked LSTM gives each chord a label, from its embedding alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ritornello.music.sections import SONG_LABELS
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.numerics import softmax
from ritornello.segmentation import embeddings
from ritornello.segmentation.chart import Chart, Chord, Section
from ritornello.segmentation.embeddings import Embedding
from ritornello.segmentation.networks.serving import Network, open_model, predict
from ritornello.segmentation.song.decoding import letters


@dataclass
class StackedMethod:
    network: Network
    embeddings: Sequence[Embedding]
    fingerprint: str = ""

    @classmethod
    def load(cls, name: str, models: Path | None, network: Network | None) -> "StackedMethod":
        manifest, network = open_model(name, models, network)
        learnt_on = manifest.parameters["embeddings"]
        return cls(
            network, [_embedding(kind, learnt_on[kind], models, name) for kind in learnt_on], manifest.fingerprint
        )

    def segment(self, charts: Sequence[Chart]) -> list[list[Section]]:
        lengths = [len(chart.chords) for chart in charts]
        outputs = predict(self.network, lengths, lambda song, part: embed(charts[song].chords[part], self.embeddings))
        return [_sections(chart.chords, softmax(scores)) for chart, scores in zip(charts, outputs, strict=True)]


def embed(chords: Sequence[Chord], kinds: Sequence[Embedding]) -> np.ndarray:
    """A row for each chord. A hybrid is the concatenation of its embeddings."""
    labels, places = np.unique([chord.label for chord in chords], return_inverse=True)
    return np.stack([np.concatenate([kind.vector(str(label)) for kind in kinds]) for label in labels])[places]


def _embedding(kind: str, fingerprint: str, models: Path | None, method: str) -> Embedding:
    """The very embedding that the network learnt on, which a user's folder may shadow with a newer one."""
    for folder in (models, None):
        if (embedding := embeddings.load(kind, folder)).fingerprint == fingerprint:
            return embedding
    remedy = f"run `ritornello train segmenter SONGS --method {method} -o FOLDER` again"
    raise RitornelloError(f"the {kind} vectors have changed since this model was trained; {remedy}", Code.MODEL_MISSING)


def _sections(chords: Sequence[Chord], chances: np.ndarray) -> list[Section]:
    labels, best = chances.argmax(1), chances.max(1)
    starts = np.flatnonzero(np.diff(labels, prepend=-1)).tolist()
    return [
        Section(
            chords[start].start,
            chords[stop - 1].end,
            SONG_LABELS[labels[start]],
            letter,
            round(float(best[start:stop].mean()), 3),
        )
        for start, stop, letter in zip(starts, [*starts[1:], len(chords)], letters(labels[starts]), strict=True)
    ]
