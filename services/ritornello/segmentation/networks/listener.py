"""The recogniser's network. It treats every root alike, so what it learns of one key holds for all twelve."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ritornello.segmentation.networks.recurrent import BiLSTM


class Dilated(nn.Module):
    """Adds to each frame what it makes of itself and of the frames so far before and after."""

    def __init__(self, width: int, reach: int) -> None:
        super().__init__()
        self.reach, self.mix = reach, nn.Linear(3 * width, width)

    def forward(self, frames: Tensor, real: Tensor, told: Tensor | float = 0) -> Tensor:
        padded = F.pad(frames, (*[0, 0] * (frames.dim() - 2), self.reach, self.reach))
        around = torch.cat([padded[:, : -2 * self.reach], frames, padded[:, 2 * self.reach :]], -1)
        return (frames + (self.mix(around) + told).relu()) * real


class Listener(nn.Module):
    """One stream runs for each root, and one for time alone. `audio.recogniser` names the columns in and out."""

    def __init__(self, qualities: int, width: int = 24, common: int = 64) -> None:
        super().__init__()
        self.width = width
        self.hear = nn.Parameter(torch.randn(72, width) / 12)
        self.bias = nn.Parameter(torch.zeros(width))
        self.by_root = nn.ModuleList(Dilated(width, reach) for reach in (1, 3, 8))
        self.gather = nn.Linear(4 * width + 10, common)
        self.in_time = nn.ModuleList(Dilated(common, reach) for reach in (1, 2, 5))
        self.lstm, self.norm = BiLSTM(common, common), nn.LayerNorm(common)
        self.tell, self.others = nn.Linear(common, 2 * width), nn.Linear(3 * width, width)
        self.chords, self.events = nn.Linear(width, qualities), nn.Linear(common, 4)

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        real = (torch.arange(rows.shape[1], device=rows.device) < lengths[:, None]).to(rows.dtype)[..., None]
        weights = self.hear.unflatten(0, (6, 12))
        rotated = torch.cat([weights.roll(root, 1).flatten(0, 1) for root in range(12)], 1)
        roots = (((rows - 0.5) @ rotated).unflatten(2, (12, self.width)) + self.bias).relu() * real[..., None]
        roots = self.by_root[0](roots, real[..., None])

        common = self.gather(torch.cat([_pooled(roots), _motion(roots), _flux(rows)], 2)).relu() * real
        for layer in self.in_time:
            common = layer(common, real)
        common = self.norm(common)
        common = common + self.lstm(common, lengths)

        told = self.tell(common)[:, :, None].chunk(2, -1)
        roots = self.by_root[1](roots, real[..., None], told[0])
        neighbours = self.others(
            torch.cat([roots.roll(5, 2), roots.roll(7, 2), roots.roll(3, 2) + roots.roll(9, 2)], -1)
        )
        roots = self.by_root[2](roots, real[..., None], told[1] + neighbours)
        return torch.cat([self.chords(roots).flatten(2), self.events(common)], 2)


def _pooled(roots: Tensor) -> Tensor:
    return torch.cat([roots.mean(2), roots.amax(2)], 2)


def _motion(roots: Tensor) -> Tensor:
    """How much each feature changes across a frame, and across half a second."""
    padded = F.pad(roots, (0, 0, 0, 0, 3, 2))
    return 2 * torch.cat([(roots - padded[:, 2:-3]).abs().mean(2), (padded[:, 5:] - padded[:, :-5]).abs().mean(2)], 2)


def _flux(rows: Tensor) -> Tensor:
    """Of the bass and the treble in each half of a frame: the level and the rise; and the fall in the first."""
    halves = rows[..., :48].unflatten(2, (4, 12))
    rises = halves - torch.cat([F.pad(halves[:, :, 2:], (0, 0, 0, 0, 1, 0))[:, :-1], halves[:, :, :2]], 2)
    return torch.cat(
        [4 * halves.mean(3) - 2, 20 * rises.relu().mean(3) - 1, 20 * (-rises[:, :, :2]).relu().mean(3) - 1], 2
    )
