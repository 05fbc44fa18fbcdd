"""Trains the network for sheets with lyrics, on each sheet as it is and as others might have typed it."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.export import compact, rounded_weights, traced
from ritornello.runtime.models import Manifest, read_manifest, write_manifest
from ritornello.segmentation.evaluation.corpus import Piece
from ritornello.segmentation.networks.modules import WEIGHTS
from ritornello.segmentation.networks.recurrent import BiLSTM
from ritornello.segmentation.networks.serving import GRAPH, SHIPPED
from ritornello.segmentation.sheet.features import LABELS, Sheet, Sung, features, label_of, sheet_of
from ritornello.segmentation.sheet.method import NAME
from ritornello.segmentation.training.fitting import Example, fit
from ritornello.segmentation.training.run import Run

WIDTH, HEADS, DROPOUT, MEMBERS = 48, 4, 0.2, 3
FROM_SCRATCH, FINE_TUNING = (24, 4e-3), (10, 4e-4)
LONGEST, UNKNOWN = 120, -1
CHANCES = {
    "dense": 0.35, "verses": 0.08, "typed once": 0.15, "headed": 0.3, "untitled": 0.1, "one less": 0.2, "bare": 0.15,
}  # fmt: skip


class Stanza(NamedTuple):
    label: int
    lines: list[Sung]


class Member(nn.Module):
    """Reads down the sheet, listens to the lines that are like each line, and reads again."""

    def __init__(self, columns: int, channels: int) -> None:
        super().__init__()
        self.embed = nn.Sequential(nn.Dropout(DROPOUT / 2), nn.Linear(columns, WIDTH), nn.GELU())
        self.attend = nn.Sequential(nn.Linear(channels, 12), nn.ReLU(), nn.Linear(12, HEADS))
        self.reads = nn.ModuleList(BiLSTM(WIDTH, WIDTH) for _ in range(2))
        self.values = nn.ModuleList(nn.Linear(WIDTH, 16 * HEADS) for _ in range(2))
        self.mixes = nn.ModuleList(nn.Linear(WIDTH + 16 * HEADS, WIDTH) for _ in range(2))
        self.last, self.head, self.drop = BiLSTM(WIDTH, WIDTH), nn.Linear(WIDTH, len(LABELS) + 1), nn.Dropout(DROPOUT)

    def forward(self, rows: Tensor, pairs: Tensor, lengths: Tensor) -> Tensor:
        padding = (torch.arange(rows.shape[1], device=rows.device) >= lengths[:, None])[:, None, None]
        attention = (4 * self.attend(2 * pairs).permute(0, 3, 1, 2) - 1e4 * padding).softmax(-1)
        hidden = self.embed(2 * rows)
        for read, values, mix in zip(self.reads, self.values, self.mixes, strict=True):
            hidden = hidden + read(self.drop(hidden), lengths)
            heard = attention @ values(hidden).unflatten(2, (HEADS, 16)).transpose(1, 2)
            hidden = hidden + F.gelu(mix(self.drop(torch.cat([hidden, heard.transpose(1, 2).flatten(2)], 2))))
        return self.head(self.drop(hidden + self.last(self.drop(hidden), lengths)))


class Ensemble(nn.Module):
    def __init__(self, columns: int, channels: int) -> None:
        super().__init__()
        self.members = nn.ModuleList(Member(columns, channels) for _ in range(MEMBERS))

    def forward(self, rows: Tensor, pairs: Tensor) -> Tensor:
        lengths = torch.ones_like(rows[..., 0]).sum(1).long()
        return torch.stack([member(rows, pairs, lengths) for member in self.members]).mean(0)


def train_sheets(pieces: Sequence[Piece], run: Run, *, from_scratch: bool = False) -> Manifest:
    network, learnt = fitted(pieces, run, from_scratch=from_scratch)
    folder, (rows, pairs) = run.folder(NAME), features(sheet_of(learnt[0].chart))
    (folder / WEIGHTS).write_bytes(rounded_weights(network))
    inputs = {"rows": torch.from_numpy(rows[None]), "pairs": torch.from_numpy(pairs[None])}
    (folder / GRAPH).write_bytes(compact(traced(network, inputs, {"rows": [1], "pairs": [1, 2]}, ["scores"])))
    credits = [*([] if from_scratch else read_manifest(SHIPPED / NAME, NAME).data), *run.credits]
    write_manifest(
        folder, manifest := Manifest(NAME, run.command, credits, list(LABELS), scores={"sheets": len(learnt)})
    )
    return manifest


def fitted(pieces: Sequence[Piece], run: Run, *, from_scratch: bool) -> tuple[Ensemble, list[Piece]]:
    if not (learnt := [piece for piece in pieces if piece.chart.lines]):
        raise RitornelloError("no sheet to learn from: each needs lyrics, chords and headings")
    device, random = run.start_torch(), np.random.default_rng(run.seed)
    songs = list(map(_stanzas, learnt))
    rows, pairs = features(sheet_of(learnt[0].chart))
    network = Ensemble(rows.shape[1], pairs.shape[2])
    if not from_scratch:
        network.load_state_dict(load_file(SHIPPED / NAME / WEIGHTS))
    epochs, rate = FROM_SCRATCH if from_scratch else FINE_TUNING
    fit(
        network.to(device),
        lambda _: [_example(*song, random) for song in songs],
        _loss,
        run,
        epochs=epochs,
        rate=rate,
        description=NAME,
    )
    return network.cpu(), learnt


def _stanzas(piece: Piece) -> tuple[list[str], list[Stanza]]:
    sheet, starts = sheet_of(piece.chart), [section.start for section in piece.sections]
    places = np.searchsorted(starts, [each.line.start for each in sheet.lines], "right") - 1
    stanzas = []
    for place, group in groupby(zip(places.tolist(), sheet.lines, strict=True), lambda pair: pair[0]):
        label = label_of(piece.sections[place].label) if place >= 0 else UNKNOWN
        stanzas.append(Stanza(label, [each._replace(line=each.line._replace(heading="")) for _, each in group]))
    return sheet.title, stanzas


def _example(title: list[str], stanzas: list[Stanza], random: np.random.Generator) -> Example:
    def happens(name: str) -> bool:
        return bool(random.random() < CHANCES[name])

    def named(*labels: str) -> list[Stanza]:
        return [stanza for stanza in kept if stanza.label in map(LABELS.index, labels)]

    kept = stanzas
    if happens("verses"):
        kept = named("verse")
    elif happens("typed once"):
        kept = [stanza for stanza in kept if all(stanza is not again for again in named("chorus")[1:])]
    elif happens("one less") and len(kept) > 3:
        gone = random.integers(len(kept))
        kept = [stanza for at, stanza in enumerate(kept) if at != gone]
    kept = (named("verse", "prechorus", "chorus", "bridge") if happens("bare") else kept) or stanzas
    dense, headed = happens("dense"), []
    if happens("headed"):
        headed = named("chorus")[:1] if random.random() < 0.6 else [each for each in kept if random.random() < 0.35]
    lines, labels, opens = [], [], []
    for stanza in kept:
        heading = LABELS[stanza.label] if stanza.label != UNKNOWN and any(stanza is each for each in headed) else ""
        for at, each in enumerate(stanza.lines):
            heading = "" if at and (dense or each.line.after_blank) else heading
            lines.append(
                each._replace(line=each.line._replace(heading=heading, after_blank=each.line.after_blank and not dense))
            )
            labels.append(stanza.label)
            opens.append(not at)
    rows, pairs = features(Sheet([] if happens("untitled") else title, lines[:LONGEST]))
    return (
        rows,
        np.pad(pairs, ((0, 0), (0, LONGEST - len(pairs)), (0, 0))),
        np.array(labels[:LONGEST]),
        np.array(opens[:LONGEST]),
    )


def _loss(network: Ensemble, lengths: Tensor, rows: Tensor, pairs: Tensor, labels: Tensor, opens: Tensor) -> Tensor:
    """Each member learns by itself."""
    real, pairs = (
        torch.arange(rows.shape[1], device=rows.device) < lengths[:, None],
        pairs[:, :, : rows.shape[1]].contiguous(),
    )
    total = torch.zeros((), device=rows.device)
    for member in network.members:
        scores = member(rows, pairs, lengths)[real]
        total = total + F.cross_entropy(scores[:, :-1], labels[real], ignore_index=UNKNOWN, reduction="sum")
        total = total + 2 * F.binary_cross_entropy_with_logits(scores[:, -1], opens[real].float(), reduction="sum")
    return total / (40 * len(rows) * len(network.members))
