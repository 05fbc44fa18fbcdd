"""The part of the default network that works on pairs of steps. Tensors over pairs are [B, channels, T, T]."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

# The columns of `song.features`.
ROOT, CHROMA, LEAP = slice(0, 12), slice(12, 24), slice(24, 36)
SILENT, LOG_BARS, CHANGES, THIRDS = slice(36, 37), slice(37, 38), slice(39, 40), slice(53, 55)
DESCRIPTION, BAR, SOUNDING = slice(0, 61), slice(61, 62), slice(62, 94)

DETAILS, PRINTS = slice(94, 118), slice(118, 214)
"""Those that `audio.sections` adds."""

_SPANS = (8, 4, 4, 4, 4, 8)
"""In half-bars, from eight bars before a step to eight bars after it."""
_COMPARISONS, _OF_SOUND, _KINDS, _PEAKS = 23, 9, 16, 64


class Likeness(nn.Module):
    """Learns, from fixed comparisons of the music around two steps, where each step should attend."""

    def __init__(self, heads: int, hears: bool) -> None:
        super().__init__()
        self.kinds, self.scores = nn.Linear(_COMPARISONS, _KINDS, bias=False), nn.Linear(_KINDS, heads, bias=False)
        self.width = 2 * _KINDS + heads + _PEAKS * (1 + hears)
        self.sounds = nn.Linear(_OF_SOUND, _KINDS, bias=False) if hears else None

    def forward(self, rows: Tensor, real: Tensor | None) -> tuple[Tensor, Tensor]:
        """The attention [B, heads, T, T], and a summary [B, T, width] of what each step is like. `real` is [B, T]."""
        rows = rows if real is None else rows * real[..., None]
        alike, by_time = _alike(rows), _by_time(rows, real)
        by_step = _along_diagonals(alike, 4)
        comparisons = [alike, *by_step, *_by_motion(rows), *by_time, *_distances(rows), by_step[4] * by_step[4]]
        ahead, behind = [*by_step[2::2], by_time[4]], [*by_step[3::2], by_time[1]]
        # The factors let these few weights keep pace with the rest in training.
        weights, passages = self.kinds.weight, [(ahead, behind)]
        if self.sounds is not None:
            by_sound = _by_sound(rows)
            comparisons, weights = comparisons + by_sound, torch.cat([weights, 2 * self.sounds.weight], 1)
            passages.append((by_sound[0:8:2], by_sound[1:8:2]))
        kinds = _mixed(3 * weights, torch.stack(comparisons, 1)).relu_()
        scores = _mixed(4 * self.scores.weight, kinds)
        if real is not None:
            kinds, scores = kinds * real[:, None, None], scores + (1e4 * (real - 1))[:, None, None]

        sides = torch.stack([kinds.tril(-1).sum(3), kinds.triu(1).sum(3)], 2)
        peaks = [_peaks(torch.stack(ahead, 1), torch.stack(behind, 1), real) for ahead, behind in passages]
        summary = torch.cat([(sides / 8).log1p().flatten(1, 2), scores.max(3)[0] / 4, *peaks], 1)
        return scores.softmax(3), summary.transpose(1, 2)


def take(rows: Tensor, places: Tensor) -> Tensor:
    """`rows[b, places[b]]` for each song b."""
    first = torch.arange(rows.shape[0], device=rows.device).view(-1, *[1] * (places.dim() - 1)) * rows.shape[1]
    return F.embedding(places + first, rows.flatten(0, 1))


def _alike(rows: Tensor) -> Tensor:
    """Near 1 for the same chord at the same length."""
    cosines = _gram(F.normalize(torch.cat([rows[..., ROOT], rows[..., CHROMA], rows[..., SILENT]], 2), dim=2))
    log_bars = rows[..., LOG_BARS]
    return cosines * cosines * cosines * (-0.5 * (log_bars - log_bars.transpose(1, 2)).abs()).exp()


def _by_motion(rows: Tensor) -> list[Tensor]:
    """Root movements still match when a passage returns in another key."""
    cosines = _gram(F.normalize(torch.cat([rows[..., LEAP], rows[..., THIRDS] / 2, rows[..., CHANGES] / 2], 2), dim=2))
    return _along_diagonals(cosines * cosines, 3)[-2:]


def _by_time(rows: Tensor, real: Tensor | None) -> list[Tensor]:
    """Half-bar by half-bar, which holds when one statement has more chords than another."""
    tones = rows[..., CHROMA] + rows[..., ROOT]
    tones = F.normalize(torch.cat([tones - tones.mean(2, keepdim=True), rows[..., SILENT]], 2), dim=2)
    sounding = rows[..., SOUNDING] + 1
    sounding = (sounding * (sounding <= (rows.shape[1] if real is None else real.sum(1)[:, None, None]))).long()
    spans = sounding.split(_SPANS, 2)
    tones = F.pad(tones, (0, 0, 1, 0))  # What sounds outside the song.
    return [_gram(take(tones, span).flatten(2) / size**0.5) for span, size in zip(spans, _SPANS, strict=True)]


def _by_sound(rows: Tensor) -> list[Tensor]:
    """By turns ahead and behind, the likeness of the bass and of the treble; and last that of the levels."""
    bass, treble = (_gram(each) for each in rows[..., PRINTS].chunk(2, 2))
    levels = rows[..., DETAILS][..., :6]
    sizes = (levels * levels).sum(2, keepdim=True)
    apart = sizes + sizes.transpose(1, 2) - 2 * _gram(levels)
    return [*_along_diagonals(bass, 2)[2:], *_along_diagonals(treble, 3), (-apart).exp()]


def _distances(rows: Tensor) -> list[Tensor]:
    """Which comes first, how near, whether a multiple of four bars apart, whether the same step, and a constant."""
    bar = rows[..., BAR]
    lag, phase = bar - bar.transpose(1, 2), bar * (torch.pi / 2)
    near = 1 / (1 + lag.abs() / 8)
    in_phase = _gram(torch.cat([phase.cos(), phase.sin()], 2))
    return [lag.sign(), near, in_phase * near, (lag == 0).to(rows.dtype), torch.ones_like(lag)]


def _along_diagonals(alike: Tensor, doublings: int) -> list[Tensor]:
    """By turns, the means over the 2, 4, 8… steps from each pair, and over as many before it."""
    means = []
    for doubling in range(doublings):
        reach = 2**doubling
        alike = (alike + F.pad(alike, (0, reach, 0, reach))[:, reach:, reach:]) * 0.5
        means += [alike, F.pad(alike, (2 * reach, 0, 2 * reach, 0))[:, : -2 * reach, : -2 * reach]]
    return means


def _peaks(ahead: Tensor, behind: Tensor, real: Tensor | None) -> Tensor:
    """The best matches earlier and later in the song, also of those that begin or end here, and how they change."""
    earlier = torch.ones_like(ahead[0, 0]).tril(-3) * (1 if real is None else real[:, None, :, None])
    gain = ahead - behind
    ahead, behind = ahead * earlier, behind * earlier
    matches = [ahead, behind, ahead * gain, -behind * gain]
    peaks = torch.cat([each.amax(axis) for axis in (3, 2) for each in matches], 1)  # Likeness is symmetric.
    before = F.pad(peaks, (1, 0))[..., :-1]  # Before 1.24, ONNX Runtime leaves a pad unset if it crops every step.
    return torch.cat([2 * peaks - 1, 4 * (peaks - before)], 1)


def _mixed(weights: Tensor, pairs: Tensor) -> Tensor:
    """A linear layer over the channels."""
    songs, channels, steps, _ = pairs.shape
    return (weights.expand(songs, -1, -1) @ pairs.view(songs, channels, -1)).view(songs, -1, steps, steps)


def _gram(vectors: Tensor) -> Tensor:
    return vectors @ vectors.transpose(1, 2)
