"""Train the default segmenter, and the large one that teaches it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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
from ritornello.segmentation.methods import DEFAULT, LARGE
from ritornello.segmentation.networks.likeness import SOUNDING
from ritornello.segmentation.networks.modules import ReturnsLSTM, load_module
from ritornello.segmentation.networks.serving import SHIPPED, OnnxNetwork
from ritornello.segmentation.song.decoding import LABELS, MATERIAL, OPENS, ROLE, Calibration, same
from ritornello.segmentation.song.method import SongMethod
from ritornello.segmentation.training.export import export
from ritornello.segmentation.training.fitting import Example, fit, step_weights
from ritornello.segmentation.training.run import Run
from ritornello.segmentation.training.song_forms import form_of
from ritornello.segmentation.training.song_variants import Variations

FROM_SCRATCH, FINE_TUNING = (360, 0.008), (30, 0.0005)
"""Epochs and learning rate."""
LEAST_IN_AN_EPOCH = 16
SMOOTHING = 0.03
SHAPES: dict[str, dict[str, Any]] = {
    DEFAULT: {"labels": len(SONG_LABELS), "width": 64, "layers": 2, "heads": 2, "dropout": 0.04, "brief": True},
    LARGE: {"labels": len(SONG_LABELS), "width": 96, "layers": 3},
}
TEACHERS_SHARE = 0.8
"""Of each target. The annotation is the rest."""


def train_returns(
    name: str, learn: Sequence[Piece], check: Sequence[Piece], run: Run, *, from_scratch: bool
) -> Manifest:
    """From scratch, the default network also learns what the large one in the run's folder says of each example."""
    teacher = OnnxNetwork(run.output / LARGE) if from_scratch and name == DEFAULT else None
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
        examples = [variations.example(form) for form in [*named, *(lettered[place] for place in extra)]]
        return [(*example, *(teacher.predict([example.rows]) if teacher else [])) for example in examples]

    module: torch.nn.Module
    if from_scratch:
        module, shape, calibration, credits = ReturnsLSTM(**SHAPES[name]), SHAPES[name], Calibration(), run.credits
        module.pitchclass2vec.copy_(torch.from_numpy(embeddings.load("pitchclass2vec", run.output).table[:-1]) / 2)
    else:
        shipped, module = read_manifest(SHIPPED / name, "segmenter"), load_module(SHIPPED / name)
        shape, calibration = shipped.parameters["network"], Calibration(*shipped.parameters["calibration"])
        credits = [*shipped.data, *run.credits]
    epochs, rate = FROM_SCRATCH if from_scratch else FINE_TUNING
    fit(module.to(device), epoch, loss, run, epochs=epochs, rate=rate, description=name)
    export(module, SOUNDING.stop, run.folder(name))
    if check:
        calibration = calibrate(SongMethod(OnnxNetwork(run.folder(name))), check)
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


class Targets(NamedTuple):
    """Chances: of each label at a step, that it opens a section, and that two steps share their material or label."""

    labels: Tensor
    opens: Tensor
    materials: Tensor
    roles: Tensor

    @classmethod
    def annotated(cls, labels: Tensor, opens: Tensor, materials: Tensor) -> "Targets":
        named = F.one_hot(labels, len(SONG_LABELS)) * (1 - SMOOTHING) + SMOOTHING / len(SONG_LABELS)
        together = ((groups[:, :, None] == groups[:, None]).float() for groups in (materials, labels))
        return cls(named, opens.float(), *together)

    @classmethod
    def predicted(cls, output: Tensor) -> "Targets":
        together = (_odds_of_same(output[..., columns]).sigmoid() for columns in (MATERIAL, ROLE))
        return cls(output[..., LABELS].softmax(2), output[..., OPENS].sigmoid(), *together)


def _odds_of_same(vectors: Tensor) -> Tensor:
    unit = F.normalize(vectors, dim=2)
    return same(unit @ unit.transpose(1, 2))


def loss(
    module: ReturnsLSTM,
    lengths: Tensor,
    rows: Tensor,
    labels: Tensor,
    opens: Tensor,
    materials: Tensor,
    taught: Tensor | None = None,
) -> Tensor:
    wanted = Targets.annotated(labels, opens, materials)
    if taught is not None:
        pairs = zip(wanted, Targets.predicted(taught), strict=True)
        wanted = Targets(*(annotated.lerp(predicted, TEACHERS_SHARE) for annotated, predicted in pairs))
    output, guesses = module.analyse(rows, lengths)
    weights = step_weights(lengths, rows.shape[1])
    naming = -(output[..., LABELS].log_softmax(2) * wanted.labels).sum(2)

    guesses = torch.cat([output[..., OPENS, None], guesses], 2)
    misses = F.binary_cross_entropy_with_logits(guesses, wanted.opens[..., None].expand_as(guesses), reduction="none")
    opening = (misses[..., 0] + misses[..., 1:].mean(2) / 2) * (weights > 0)

    def grouping(vectors: Tensor, together: Tensor) -> Tensor:
        errors = F.binary_cross_entropy_with_logits(_odds_of_same(vectors), together, reduction="none")
        return (errors * weights[:, None]).sum(2)

    by_step = naming + grouping(output[..., MATERIAL], wanted.materials) + grouping(output[..., ROLE], wanted.roles)
    return (by_step * weights + opening / 28).sum(1).mean()
