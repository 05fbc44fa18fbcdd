"""The two networks of the default method, in torch. `learnt.rounds` says how they are used."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence, pad_sequence

from ritornello.alignment.learnt import linker as serving
from ritornello.alignment.learnt import paths, rounds
from ritornello.alignment.learnt.features import KINSHIPS, LIKENESSES, PAIR_PLANES, SENTENCE_COLUMNS
from ritornello.alignment.learnt.rounds import ASIDE, CONTEXT_PLANES, NAME, POSITION, STAGE, TAGS, VOTES, Question
from ritornello.runtime.export import compact, rounded_weights, traced

WIDTH, CHANNELS, BLOCKS = 64, 32, 2
AXES = 64
"""The reader sees only so many principal components of an embedding, and those through noise. With more, it learns
the training sentences by heart."""
NOISE, DROPOUT = 0.3, 0.25
TAG_KINDS = (STAGE, NAME, POSITION)
ALIKE = 2 + LIKENESSES


class Reader(nn.Module):
    """From a text's embeddings and features, each sentence's tags and the vector by which it is compared."""

    centre: Tensor
    axes: Tensor

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(dimensions))
        self.register_buffer("axes", torch.zeros(dimensions, AXES))
        self.meaning = nn.Linear(AXES, WIDTH)
        self.features = nn.Sequential(nn.Dropout(0.1), nn.Linear(SENTENCE_COLUMNS + VOTES, WIDTH))
        self.context = nn.LSTM(WIDTH, WIDTH // 2, bidirectional=True, batch_first=True)
        self.tags = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.GELU(), nn.Dropout(DROPOUT), nn.Linear(WIDTH, TAGS))
        self.shrink = nn.Parameter(torch.zeros(AXES))
        self.dropout = nn.Dropout(DROPOUT)

    def find_axes(self, embeddings: Tensor) -> None:
        self.centre = embeddings.mean(0)
        self.axes = torch.linalg.eigh(embeddings.T.cov()).eigenvectors[:, -AXES:].contiguous()

    def forward(self, embeddings: Tensor, inputs: Tensor) -> tuple[Tensor, Tensor]:
        alone = self.alone(embeddings, inputs)
        return self.finish(embeddings, alone, self.context(alone[None])[0][0])

    def alone(self, embeddings: Tensor, inputs: Tensor) -> Tensor:
        meaning = 12 * (embeddings - self.centre) @ self.axes
        if self.training:
            meaning = meaning + NOISE * torch.randn_like(meaning)
        return self.dropout(functional.gelu(self.meaning(meaning) + self.features(inputs)))

    def finish(self, embeddings: Tensor, alone: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        tags = self.tags(torch.cat([alone, context], -1))
        apart = embeddings - embeddings.sum(0) / (embeddings.shape[0] + 2)
        apart = functional.normalize(apart - (apart @ self.axes * self.shrink) @ self.axes.T, dim=-1)
        chances = [tags.detach()[:, kind].softmax(-1) for kind in TAG_KINDS]
        place = chances[-1] @ torch.linspace(0, 1, rounds.POSITIONS)[:, None]
        own = [tags.detach()[:, ASIDE].sigmoid(), place]
        return tags, torch.cat([embeddings, apart, *(each.sqrt() for each in chances), *own], -1)


class Block(nn.Module):
    """Each cell learns of its neighbours, and of its rivals in its row and its column."""

    def __init__(self, dilation: int) -> None:
        super().__init__()
        self.near = nn.Conv2d(CHANNELS, CHANNELS, 3, padding=dilation, dilation=dilation, groups=CHANNELS)
        self.rivals = nn.Linear(2 * CHANNELS, CHANNELS)
        self.into, self.out = nn.Conv2d(CHANNELS, CHANNELS, 1), nn.Conv2d(CHANNELS, CHANNELS, 1)

    def forward(self, cells: Tensor, inside: Tensor) -> Tensor:
        rows, columns = (
            self.rivals(_pooled(cells, inside, axis).transpose(1, 2)).transpose(1, 2).unsqueeze(axis) for axis in (3, 2)
        )
        return cells + self.out((self.into(cells) + self.near(cells) + rows + columns).relu()) * inside


class Comparer(nn.Module):
    """From two texts' vectors and planes, the scores of each cell, and the log odds of the texts' being related."""

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self._sizes = [dimensions, dimensions, *(kind.stop - kind.start for kind in TAG_KINDS), 2]
        self.cell = nn.Conv2d(5 * ALIKE + PAIR_PLANES - LIKENESSES + CONTEXT_PLANES + len(TAG_KINDS) + 4, CHANNELS, 1)
        self.blocks = nn.ModuleList(Block(1 + at) for at in range(BLOCKS))
        self.scores = nn.Conv2d(CHANNELS, paths.SCORES, 1)
        self.related = nn.Sequential(
            nn.Linear(2 * CHANNELS + 2 * ALIKE + KINSHIPS + 1, CHANNELS), nn.ReLU(), nn.Linear(CHANNELS, 1)
        )

    def forward(
        self, left: Tensor, right: Tensor, planes: Tensor, kinship: Tensor, inside: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each has a batch first. `inside` is 1 where a cell is no padding."""
        (*ours, own), (*theirs, their_own) = left.split(self._sizes, -1), right.split(self._sizes, -1)
        products = torch.stack([one @ other.transpose(1, 2) for one, other in zip(ours, theirs, strict=True)], 1)
        alike = torch.cat([4 * products[:, :2], planes[:, :LIKENESSES]], 1)
        own, their_own = own.transpose(1, 2)[..., None], their_own.transpose(1, 2)[:, :, None]
        standing = [own + their_own, 3 * (own - their_own).abs()]
        inputs = [*_against_rivals(alike, inside), products[:, 2:], *standing, planes[:, LIKENESSES:]]
        cells = self.cell(torch.cat(inputs, 1)).relu() * inside
        for block in self.blocks:
            cells = block(cells, inside)
        topics = (functional.normalize(side[0].sum(1), dim=-1) for side in (ours, theirs))
        whole = _pooled(torch.cat([cells, alike], 1).flatten(2), inside.flatten(2), 2)
        related = self.related(torch.cat([whole, kinship, 8 * (torch.mul(*topics).sum(1, keepdim=True) - 0.7)], 1))
        return self.scores(cells).permute(0, 2, 3, 1), related[:, 0]


class Linker(nn.Module):
    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.reader, self.comparer = Reader(dimensions), Comparer(dimensions)


class LinkOdds(torch.autograd.Function):
    """`paths.link_odds`, with its gradient."""

    @staticmethod
    def forward(context: Any, scores: Tensor) -> Tensor:
        context.scores = scores.detach().numpy()[..., None].astype(np.float64)
        context.steps = paths.shares(context.scores)
        return torch.from_numpy(paths.link_odds(context.scores, context.steps)[..., 0]).float()

    @staticmethod
    def backward(context: Any, slope: Tensor) -> Tensor:
        return torch.from_numpy(
            paths.slope_of_scores(context.scores, context.steps, slope.numpy()[..., None])[..., 0]
        ).float()


class Lesson:
    """The networks at work on one movement, keeping what they gave in each round for the loss."""

    def __init__(self, linker: Linker, embeddings: Sequence[Tensor]) -> None:
        self._linker, self._embeddings = linker, embeddings
        self.tags: list[Tensor] = []
        self.verdicts: list[tuple[list[Tensor], Tensor]] = []

    def read(self, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        reader, sizes = self._linker.reader, [len(text) for text in inputs]
        alone = reader.alone(torch.cat([*self._embeddings]), torch.from_numpy(np.vstack(inputs))).split(sizes)
        context = pad_packed_sequence(reader.context(pack_sequence([*alone], enforce_sorted=False))[0], True)[0]
        texts = zip(self._embeddings, alone, context, strict=True)
        tags, self._vectors = zip(
            *(reader.finish(one, two, three[: len(one)]) for one, two, three in texts), strict=True
        )
        self.tags.append(torch.cat(tags))
        return [each.detach().numpy() for each in tags]

    def compare(self, questions: Iterable[Question]) -> list[tuple[np.ndarray, float]]:
        pieces, planes, kinships = zip(*questions, strict=True)
        left = pad_sequence([self._vectors[piece.left][piece.tile.rows] for piece in pieces], True)
        right = pad_sequence([self._vectors[piece.right][piece.tile.columns] for piece in pieces], True)
        inside = _padded([np.ones_like(each[:1]) for each in planes])
        scores, related = self._linker.comparer(left, right, _padded(planes), torch.tensor(np.array(kinships)), inside)
        odds = [LinkOdds.apply(own[: each.shape[1], : each.shape[2]]) for own, each in zip(scores, planes, strict=True)]
        self.verdicts.append((odds, related))
        return [(each.detach().numpy(), whole) for each, whole in zip(odds, related.tolist(), strict=True)]


def export(linker: Linker, folder: Path) -> None:
    (folder / serving.WEIGHTS).write_bytes(rounded_weights(linker))
    rows, columns, reader = 5, 7, linker.reader.eval()
    text = {"embeddings": torch.ones(rows, len(reader.centre)), "inputs": torch.ones(rows, SENTENCE_COLUMNS + VOTES)}
    graph = traced(reader, text, {name: [0] for name in text}, ["tags", "vectors"])
    (folder / serving.READER).write_bytes(compact(graph))
    size = reader(**text)[1].shape[1]
    pair = {
        "left": torch.ones(1, rows, size),
        "right": torch.ones(1, columns, size),
        "planes": torch.ones(1, PAIR_PLANES + CONTEXT_PLANES, rows, columns),
        "kinship": torch.ones(1, KINSHIPS),
        "inside": torch.ones(1, 1, rows, columns),
    }
    varying = {"left": [1], "right": [1], "planes": [2, 3], "inside": [2, 3]}
    (folder / serving.COMPARER).write_bytes(compact(traced(linker.comparer, pair, varying, ["scores", "related"])))


def _padded(planes: Sequence[np.ndarray]) -> Tensor:
    batch = np.zeros((len(planes), *np.max([each.shape for each in planes], axis=0)), np.float32)
    for place, each in zip(batch, planes, strict=True):
        place[:, : each.shape[1], : each.shape[2]] = each
    return torch.from_numpy(batch)


def _pooled(cells: Tensor, inside: Tensor, axis: int) -> Tensor:
    """The mean and the greatest along an axis, side by side."""
    return torch.cat([cells.sum(axis) / (inside.sum(axis) + 1), (cells + 9 * (inside - 1)).amax(axis)], 1)


def _against_rivals(alike: Tensor, inside: Tensor) -> list[Tensor]:
    """Each likeness as it is, less the means of its row and column, less the best of each, and blurred."""
    centred = alike
    for axis in (2, 3):
        centred = (centred - centred.sum(axis, keepdim=True) / (inside.sum(axis, keepdim=True) + 1)) * inside
    below = [alike - (alike + 9 * (inside - 1)).amax(axis, keepdim=True) for axis in (2, 3)]
    return [alike, centred, *below, 3 * functional.avg_pool2d(centred, 3, 1, 1)]
