"""Train the default segmenter."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ritornello.music.sections import SONG_LABELS
from ritornello.runtime.models import Manifest, read_manifest
from ritornello.segmentation import embeddings
from ritornello.segmentation.evaluation.corpus import Piece
from ritornello.segmentation.evaluation.input_forms import VIEWS, viewed
from ritornello.segmentation.evaluation.measures import verdicts
from ritornello.segmentation.methods import DEFAULT
from ritornello.segmentation.networks.likeness import SOUNDING
from ritornello.segmentation.networks.modules import ReturnsLSTM, load_module
from ritornello.segmentation.networks.serving import SHIPPED, OnnxNetwork
from ritornello.segmentation.song.decoding import LABELS, MATERIAL, OPENS, ROLE, Calibration, same
from ritornello.segmentation.song.method import SongMethod
from ritornello.segmentation.training.export import export
from ritornello.segmentation.training.fitting import fit, step_weights
from ritornello.segmentation.training.run import Run
from ritornello.segmentation.training.song_forms import form_of
from ritornello.segmentation.training.song_variants import Example, Variations

FROM_SCRATCH, FINE_TUNING = (360, 0.008), (30, 0.0005)
"""Epochs and learning rate."""
LEAST_IN_AN_EPOCH = 16
NETWORK: dict[str, Any] = {"labels": len(SONG_LABELS), "width": 96, "layers": 3}


def train_returns(learn: Sequence[Piece], check: Sequence[Piece], run: Run, *, from_scratch: bool) -> Manifest:
    device, random = run.start_torch(), np.random.default_rng(run.seed)
    forms = [form_of(piece.chart, piece.sections) for piece in learn]
    if all(form.phrases for form in forms):
        forms = [form._replace(phrases=False) for form in forms]
    named, lettered = ([form for form in forms if form.phrases == phrases] for phrases in (False, True))
    named *= -(-LEAST_IN_AN_EPOCH // len(named))
    variations = Variations(forms, random)

    def epoch(done: float) -> list[Example]:
        """Each song with names, and fewer and fewer of those with only letters."""
        extra = random.permutation(len(lettered))[: int(len(named) * min(0.85, 1.8 * (1 - done) + 0.1))]
        return [variations.example(form) for form in [*named, *(lettered[place] for place in extra)]]

    module: torch.nn.Module
    if from_scratch:
        module, shape, calibration, credits = ReturnsLSTM(**NETWORK), NETWORK, Calibration(), run.credits
        module.pitchclass2vec.copy_(torch.from_numpy(embeddings.load("pitchclass2vec", run.output).table[:-1]) / 2)
    else:
        shipped, module = read_manifest(SHIPPED / DEFAULT, "segmenter"), load_module(SHIPPED / DEFAULT)
        shape, calibration = shipped.parameters["network"], Calibration(*shipped.parameters["calibration"])
        credits = [*shipped.data, *run.credits]
    epochs, rate = FROM_SCRATCH if from_scratch else FINE_TUNING
    fit(module.to(device), epoch, loss, run, epochs=epochs, rate=rate, description=DEFAULT)
    export(module, SOUNDING.stop, run.folder(DEFAULT))
    if check:
        calibration = calibrate(SongMethod(OnnxNetwork(run.folder(DEFAULT))), check)
    parameters = {"architecture": "returns", "network": shape, "calibration": list(calibration)}
    return Manifest("segmenter", run.command, credits, list(SONG_LABELS), parameters)


def calibrate(method: SongMethod, pieces: Sequence[Piece]) -> Calibration:
    """Logistic regression by Newton's method, held towards no change in case the pieces are few."""
    shown = [viewed(piece, view) for piece in pieces for view in VIEWS]
    results = zip(shown, method.segment([piece.chart for piece in shown]), strict=True)
    judged = [verdict for piece, found in results for verdict in verdicts(piece.sections, found)]
    claimed, right = np.array(judged, float).reshape(-1, 2).T
    inputs = np.column_stack([np.log((claimed + 1e-3) / (1 - claimed + 1e-3)), np.ones(len(claimed))])
    weights, unchanged, hold = np.zeros(2), np.array(Calibration()), 20
    for _ in range(20):
        chance = 1 / (1 + np.exp(-inputs @ weights))
        slope = inputs.T @ (chance - right) + hold * (weights - unchanged)
        weights -= np.linalg.solve(inputs.T * chance * (1 - chance) @ inputs + hold * np.eye(2), slope)
    return Calibration(*weights.round(3).tolist())


def loss(
    module: ReturnsLSTM, lengths: Tensor, rows: Tensor, labels: Tensor, opens: Tensor, materials: Tensor
) -> Tensor:
    output, guesses = module.analyse(rows, lengths)
    weights = step_weights(lengths, rows.shape[1])
    naming = F.cross_entropy(output[..., LABELS].transpose(1, 2), labels, reduction="none", label_smoothing=0.03)

    guesses = torch.cat([output[..., OPENS, None], guesses], 2)
    misses = F.binary_cross_entropy_with_logits(guesses, opens[..., None].float().expand_as(guesses), reduction="none")
    opening = (misses[..., 0] + misses[..., 1:].mean(2) / 2) * (weights > 0)

    def grouping(vectors: Tensor, groups: Tensor) -> Tensor:
        unit, together = F.normalize(vectors, dim=2), (groups[:, :, None] == groups[:, None]).float()
        errors = F.binary_cross_entropy_with_logits(same(unit @ unit.transpose(1, 2)), together, reduction="none")
        return (errors * weights[:, None]).sum(2)

    by_step = naming + grouping(output[..., MATERIAL], materials) + grouping(output[..., ROLE], labels)
    return (by_step * weights + opening / 28).sum(1).mean()
