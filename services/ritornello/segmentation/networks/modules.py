"""The networks as torch modules: `forward(rows[B, T, F], lengths[B]) -> [B, T, O]`, whatever the padding."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from ritornello.runtime.models import read_manifest

WEIGHTS = "weights.safetensors"

# The columns of `song.features`.
ROOT, CHROMA, LEAP = slice(0, 12), slice(12, 24), slice(24, 36)
SILENT, LOG_BARS, CHANGES, THIRDS = slice(36, 37), slice(37, 38), slice(39, 40), slice(53, 55)
DESCRIPTION, BAR, SOUNDING = slice(0, 61), slice(61, 62), slice(62, 94)
COMPARISONS = 23


class BiLSTM(nn.Module):
    """Reverses each song within its own length: unlike packing, that exports to ONNX and is quick on a CPU."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.ahead, self.back = (nn.LSTM(inputs, outputs // 2, batch_first=True) for _ in range(2))

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        order = (lengths[:, None] - 1 - torch.arange(rows.shape[1], device=rows.device)).clamp(min=0)
        return torch.cat([self.ahead(rows)[0], _take(self.back(_take(rows, order))[0], order)], 2)


class StackedLSTM(nn.Module):
    """The paper's network: label scores from chord embeddings."""

    def __init__(self, inputs: int, labels: int, width: int = 64, layers: int = 2, dropout: float = 0.2) -> None:
        super().__init__()
        self.layers = nn.ModuleList(BiLSTM(width if depth else inputs, width) for depth in range(layers))
        self.drop, self.head = nn.Dropout(dropout), nn.Linear(width, labels)

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        for layer in self.layers:
            rows = self.drop(layer(rows, lengths))
        return self.head(rows)


class Block(nn.Module):
    """Reads along the song, then listens to the returns of each passage and to the rest of its own section."""

    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads, self.dropout = heads, dropout
        self.before_lstm, self.before_mix = nn.LayerNorm(width), nn.LayerNorm(width)
        self.lstm, self.opens = BiLSTM(width, width), nn.Linear(width, 1)
        self.values = nn.Linear(width, (heads + 1) * 32)
        self.mix = nn.Linear(width + (heads + 1) * 32, width)
        self.out = nn.Linear(width, width)

    def forward(self, hidden: Tensor, lengths: Tensor, attention: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        hidden = hidden + self.lstm(self._drop(self.before_lstm(hidden)), lengths)
        state = self._drop(self.before_mix(hidden))
        opens = self.opens(state)
        section = opens.detach().float().sigmoid().cumsum(1)
        together = (-4 * (section - section.transpose(1, 2)).abs()).clamp(min=-30).exp() * real[:, None]
        values = self.values(state).unflatten(2, (self.heads + 1, 32))
        returns = (attention @ values[:, :, 1:].transpose(1, 2)).transpose(1, 2).flatten(2)
        own = together @ values[:, :, 0] / (together.sum(2, keepdim=True) + 1e-6)
        return hidden + self.out(self._drop(self.mix(torch.cat([state, returns, own], 2)).relu())), opens

    def _drop(self, rows: Tensor) -> Tensor:
        """The same units all through a song, since an LSTM would fill in from the neighbouring steps."""
        return rows * F.dropout(torch.ones_like(rows[:, :1]), self.dropout) if self.training else rows


class ReturnsLSTM(nn.Module):
    """The default network: LSTMs over pitchclass2vec, with attention between passages that sound alike.

    A row of output holds the scores of the labels, the score that a section opens, and a vector for the material.
    """

    pitchclass2vec: Tensor

    def __init__(
        self, labels: int, width: int = 96, layers: int = 3, heads: int = 4, embedding: int = 10, dropout: float = 0.15
    ) -> None:
        super().__init__()
        self.heads = heads
        self.register_buffer("pitchclass2vec", torch.zeros(144, embedding))
        self.pair_in, self.pair_out = nn.Linear(COMPARISONS, 16, bias=False), nn.Linear(16, heads, bias=False)
        self.embed = nn.Linear(DESCRIPTION.stop + embedding + 96 + heads, width)
        self.blocks = nn.ModuleList(Block(width, heads, dropout) for _ in range(layers))
        self.last, self.norm = BiLSTM(width, width), nn.LayerNorm(width)
        self.head = nn.Linear(width, labels + 1 + 32)

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        return self.analyse(rows, lengths)[0]

    def analyse(self, rows: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The output, and for training each block's guess at the openings, and the attention."""
        batch, steps = rows.shape[:2]
        real = (torch.arange(steps, device=rows.device) < lengths[:, None]).to(rows.dtype)
        comparisons = compare(rows * real[..., None], lengths)
        pairs = _mixed(3 * self.pair_in.weight, comparisons).relu_()
        scores = _mixed(4 * self.pair_out.weight, pairs) 
        scores = scores + (1e4 * (real - 1))[:, None, None].to(scores.dtype)
        weights = scores.softmax(3)
        attention = weights.transpose(1, 2).contiguous()

        # How much of each kind of likeness a step has with the steps before it, and with those after it.
        whole = torch.ones_like(scores[0, :, 0])
        sides = torch.stack([whole.tril(-1), whole.triu(1)], 1) * real[:, None, None]
        likeness = (pairs @ sides.transpose(2, 3) / 8).log1p().flatten(2)
        best = scores.max(3)[0] / 4

        ahead, behind = comparisons[:, :, [3, 5, 7, 15]], comparisons[:, :, [4, 6, 8, 12]]
        kinds = torch.cat([ahead, behind, ahead * (ahead - behind), behind * (behind - ahead)], 2)
        apart = torch.stack([whole.tril(-3), whole.triu(3)], 1) * real[:, None, None]
        peaks = torch.cat([(kinds * apart[:, :, side, None]).amax(3) for side in range(2)], 2)
        peaks = torch.cat([2 * peaks - 1, 4 * (peaks - F.pad(peaks, (0, 0, 1, 0))[:, :-1])], 2)
        chords = (rows[..., ROOT, None] * rows[..., None, CHROMA]).flatten(2) @ self.pitchclass2vec
        hidden = self.embed(torch.cat([rows[..., DESCRIPTION], chords, likeness, best, peaks], 2))
        guesses = []
        for block in self.blocks:
            hidden, opens = block(hidden, lengths, attention, real)
            guesses.append(opens)
        hidden = self.norm(hidden)
        return self.head(hidden + self.last(hidden, lengths)), torch.cat(guesses, 2), attention


def compare(rows: Tensor, lengths: Tensor) -> Tensor:
    """[B, T, COMPARISONS, T]: how alike the music is before and after any two steps, and how far apart they are."""
    batch, steps = rows.shape[:2]
    chord = F.normalize(torch.cat([rows[..., ROOT], rows[..., CHROMA], rows[..., SILENT]], 2), dim=2)
    alike, log_bars = _gram(chord), rows[..., LOG_BARS]
    alike = alike * alike * alike * (-0.5 * (log_bars - log_bars.transpose(1, 2)).abs()).exp()
    by_step = _along_diagonals(alike, 4)

    # Root movements still match when a passage returns in another key.
    changes = rows[..., CHANGES]
    motion = _gram(F.normalize(torch.cat([rows[..., LEAP], rows[..., THIRDS] / 2, changes / 2], 2), dim=2))
    by_motion = _along_diagonals(motion * motion, 3)[-2:]

    # Half-bar by half-bar, which holds when one statement has more chords than another.
    tones = rows[..., CHROMA] + rows[..., ROOT]
    tones = F.normalize(torch.cat([tones - tones.mean(2, keepdim=True), rows[..., SILENT]], 2), dim=2)
    sounding = rows[..., SOUNDING].long()
    inside = (sounding >= 0) & (sounding < lengths[:, None, None])
    heard = _take(F.pad(tones, (0, 0, 1, 0)), ((sounding + 1) * inside).flatten(1)).view(batch, steps, 32, -1)
    by_time = [_gram(span.flatten(2) / size**0.5) for span, size in zip(heard.split(_SPANS, 2), _SPANS, strict=True)]

    bar = rows[..., BAR]
    lag = bar - bar.transpose(1, 2)
    near = 1 / (1 + lag.abs() / 8)
    metre = [_gram(torch.cat([(bar * turn).cos(), (bar * turn).sin()], 2)) * near for turn in (torch.pi / 2,)]
    itself = (lag == 0).to(rows.dtype)
    return torch.stack([alike, *by_step, *by_motion, *by_time, lag.sign(), near, *metre, itself, torch.ones_like(lag), by_step[4] * by_step[4]], 2)


_SPANS = [8, 4, 4, 4, 4, 8]


def _along_diagonals(alike: Tensor, doublings: int) -> list[Tensor]:
    """Means over the 2, 4, 8… steps from each pair, and over as many before it."""
    means = []
    for doubling in range(doublings):
        reach = 2**doubling
        alike = (alike + F.pad(alike, (0, reach, 0, reach))[:, reach:, reach:]) / 2
        means += [alike, F.pad(alike, (2 * reach, 0, 2 * reach, 0))[:, : -2 * reach, : -2 * reach]]
    return means


def _mixed(weights: Tensor, pairs: Tensor) -> Tensor:
    """A linear layer over the third axis of [B, T, C, T]."""
    return weights.expand(*pairs.shape[:2], -1, -1) @ pairs


def _gram(vectors: Tensor) -> Tensor:
    return vectors @ vectors.transpose(1, 2)


def _take(rows: Tensor, places: Tensor) -> Tensor:
    """`rows[b, places[b]]` for each song b."""
    first = torch.arange(rows.shape[0], device=rows.device)[:, None] * rows.shape[1]
    return F.embedding(places + first, rows.flatten(0, 1))


ARCHITECTURES: dict[str, type[nn.Module]] = {"returns": ReturnsLSTM, "stacked": StackedLSTM}


def load_module(folder: Path) -> nn.Module:
    """The network of a segmenter's model folder, ready to predict."""
    parameters = read_manifest(folder, "segmenter").parameters
    module = ARCHITECTURES[parameters["architecture"]](**parameters["network"])
    module.load_state_dict(load_file(folder / WEIGHTS))
    return module.eval()
