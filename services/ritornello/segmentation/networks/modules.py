"""The networks as torch modules: `forward(rows[B, T, F], lengths[B]) -> [B, T, O]`, whatever the padding.

Without `lengths`, the default network takes one song, and its graph for ONNX Runtime is spared the masks.
"""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from ritornello.runtime.models import read_manifest
from ritornello.segmentation.networks.likeness import CHROMA, DESCRIPTION, DETAILS, ROOT, Likeness
from ritornello.segmentation.networks.listener import Listener
from ritornello.segmentation.networks.recurrent import BiLSTM

WEIGHTS = "weights.safetensors"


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

    def forward(
        self, hidden: Tensor, lengths: Tensor | None, attention: Tensor, real: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        hidden = hidden + self.lstm(self._drop(self.before_lstm(hidden)), lengths)
        state = self._drop(self.before_mix(hidden))
        opens = self.opens(state)
        section = opens.detach().sigmoid().cumsum(1)
        together = (-4 * (section - section.transpose(1, 2)).abs()).clamp(min=-30).exp()
        together = together if real is None else together * real[:, None]
        values = self.values(state).unflatten(2, (self.heads + 1, 32))
        returns = (attention @ values[:, :, 1:].transpose(1, 2)).transpose(1, 2).flatten(2)
        own = together @ values[:, :, 0] / (together.sum(2, keepdim=True) + 1e-6)
        return hidden + self.out(self._drop(self.mix(torch.cat([state, returns, own], 2)).relu())), opens

    def _drop(self, rows: Tensor) -> Tensor:
        """The same units all through a song, since an LSTM would fill in from the neighbouring steps."""
        return rows * F.dropout(torch.ones_like(rows[:, :1]), self.dropout) if self.training else rows


class ReturnsLSTM(nn.Module):
    """The default network: LSTMs over pitchclass2vec, with attention between passages that sound alike.

    `song.decoding` names the columns of its output.
    """

    pitchclass2vec: Tensor

    def __init__(
        self,
        labels: int,
        width: int = 96,
        layers: int = 3,
        heads: int = 4,
        embedding: int = 10,
        dropout: float = 0.14,
        hears: bool = False,
    ) -> None:
        super().__init__()
        self.register_buffer("pitchclass2vec", torch.zeros(144, embedding))
        self.likeness, self.details = Likeness(heads, hears), DETAILS if hears else slice(0)
        self.embed = nn.Linear(
            DESCRIPTION.stop + embedding + self.likeness.width + hears * (DETAILS.stop - DETAILS.start), width
        )
        self.blocks = nn.ModuleList(Block(width, heads, dropout) for _ in range(layers))
        self.last, self.norm = BiLSTM(width, width), nn.LayerNorm(width)
        self.head = nn.Linear(width, labels + 1 + 32)

    def forward(self, rows: Tensor, lengths: Tensor | None = None) -> Tensor:
        return self.analyse(rows, lengths)[0]

    def analyse(self, rows: Tensor, lengths: Tensor | None) -> tuple[Tensor, Tensor]:
        """The output, and for training each block's guess at the openings."""
        steps = torch.arange(rows.shape[1], device=rows.device)
        real = None if lengths is None else (steps < lengths[:, None]).to(rows.dtype)
        attention, summary = self.likeness(rows, real)
        chords = (rows[..., ROOT, None] * rows[..., None, CHROMA]).flatten(2) @ self.pitchclass2vec
        hidden = self.embed(torch.cat([rows[..., DESCRIPTION], chords, summary, rows[..., self.details]], 2))
        guesses = []
        for block in self.blocks:
            hidden, opens = block(hidden, lengths, attention, real)
            guesses.append(opens)
        hidden = self.norm(hidden)
        return self.head(hidden + self.last(hidden, lengths)), torch.cat(guesses, 2)


ARCHITECTURES: dict[str, type[nn.Module]] = {"returns": ReturnsLSTM, "stacked": StackedLSTM, "listener": Listener}


def load_module(folder: Path) -> nn.Module:
    """The network of a segmenter's model folder, ready to predict."""
    parameters = read_manifest(folder, "segmenter").parameters
    module = ARCHITECTURES[parameters["architecture"]](**parameters["network"])
    module.load_state_dict(load_file(folder / WEIGHTS))
    return module.eval()
