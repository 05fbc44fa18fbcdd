"""Train the paper's LSTM over one embedding or a hybrid of two."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor, nn
from torch.nn import functional as F

from ritornello.music.sections import SONG_LABELS
from ritornello.runtime.models import Manifest
from ritornello.segmentation import embeddings
from ritornello.segmentation.evaluation.corpus import Piece
from ritornello.segmentation.networks.modules import StackedLSTM
from ritornello.segmentation.paper.stacked import embed
from ritornello.segmentation.training.export import export
from ritornello.segmentation.training.fitting import fit, step_weights
from ritornello.segmentation.training.run import Run
from ritornello.segmentation.training.song_variants import any_window

EPOCHS, RATE = 30, 0.004


def train_stacked(name: str, pieces: Sequence[Piece], run: Run) -> Manifest:
    """Uses the embeddings in the output folder, or else the shipped ones."""
    device, random = run.start_torch(), np.random.default_rng(run.seed)
    kinds = {kind: embeddings.load(kind, run.output) for kind in name.split("-")}
    songs = [(embed(piece.chart.chords, list(kinds.values())), _labels(piece)) for piece in pieces]

    def epoch(done: float) -> list[Sequence[np.ndarray]]:
        windows = [any_window(len(labels), random) for _, labels in songs]
        return [(rows[seen], labels[seen]) for (rows, labels), seen in zip(songs, windows, strict=True)]

    shape = {"inputs": songs[0][0].shape[1], "labels": len(SONG_LABELS), "width": 48, "layers": 2}
    module = StackedLSTM(**shape).to(device)
    fit(module, epoch, _loss, run, epochs=EPOCHS, rate=RATE, description=name)
    export(module, shape["inputs"], run.folder(name))
    learnt_on = {kind: embedding.fingerprint for kind, embedding in kinds.items()}
    parameters = {"architecture": "stacked", "network": shape, "embeddings": learnt_on}
    return Manifest("segmenter", run.command, run.credits, list(SONG_LABELS), parameters)


def _labels(piece: Piece) -> np.ndarray:
    middles = [(chord.start + chord.end) / 2 for chord in piece.chart.chords]
    section = np.searchsorted([section.start for section in piece.sections[1:]], middles)
    return np.array([SONG_LABELS.index(section.label) for section in piece.sections])[section]


def _loss(module: nn.Module, lengths: Tensor, rows: Tensor, labels: Tensor) -> Tensor:
    errors = F.cross_entropy(module(rows, lengths).transpose(1, 2), labels, reduction="none")
    return (errors * step_weights(lengths, rows.shape[1])).sum(1).mean()
