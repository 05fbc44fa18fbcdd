"""Train a segmenter, calibrate it, score it and write its model."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from ritornello.music.sections import SONG_LABELS
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.models import Manifest, write_manifest
from ritornello.segmentation import methods
from ritornello.segmentation.evaluation.corpus import Piece, in_split
from ritornello.segmentation.evaluation.input_forms import viewed
from ritornello.segmentation.evaluation.scoring import score
from ritornello.segmentation.training.paper import train_stacked
from ritornello.segmentation.training.run import Run
from ritornello.segmentation.training.song import train_returns

ENOUGH_TO_HOLD_OUT = 50


def train_segmenter(name: str, pieces: Sequence[Piece], run: Run, *, from_scratch: bool = False) -> Manifest:
    """Writes the model `name` in the run's folder."""
    for piece in pieces:
        if odd := {section.label for section in piece.sections} - set(SONG_LABELS):
            raise RitornelloError(
                f"{piece.name} has the label {min(odd)}; for such pieces use `ritornello train classical`"
            )
    run.folder()
    learn, check = _divided(pieces, run.seed)
    if name == methods.DEFAULT:
        manifest = train_returns(learn, check, run, from_scratch=from_scratch)
    else:
        manifest = train_stacked(name, learn, run)
    write_manifest(run.folder(name), manifest)
    if check:
        shown = [viewed(piece, "bars") for piece in check]
        found = methods.load(name, run.output).segment([piece.chart for piece in shown])
        manifest = dataclasses.replace(manifest, scores={"val": score(zip(shown, found, strict=True))})
        write_manifest(run.folder(name), manifest)
    return manifest


def _divided(pieces: Sequence[Piece], seed: int) -> tuple[list[Piece], list[Piece]]:
    """Those to learn from and those to check on: the `val` split, or else a tenth, if that can be spared."""
    learn, check = in_split(pieces, "train"), [piece for piece in pieces if piece.split == "val"]
    if check or len(learn) < ENOUGH_TO_HOLD_OUT:
        return learn, check
    shuffled = [learn[place] for place in np.random.default_rng(seed).permutation(len(learn))]
    return shuffled[len(learn) // 10 :], shuffled[: len(learn) // 10]
