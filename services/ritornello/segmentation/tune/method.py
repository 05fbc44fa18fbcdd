"""The lettered sections of a tune."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from ritornello.runtime.models import locate, read_manifest
from ritornello.runtime.numerics import log_softmax, softmax
from ritornello.segmentation.chart import Chart, Section
from ritornello.segmentation.networks.serving import SHIPPED
from ritornello.segmentation.tune import plans
from ritornello.segmentation.tune.bars import MOST, Bars, bars_of

NAME, ARRAYS = "tunes", "weights.safetensors"
TEMPER = 0.6
"""Real tunes keep to the plans less well than the made-up ones that taught the weights."""


@dataclass(frozen=True)
class TuneMethod:
    of_plans: np.ndarray
    """By kind of evidence and genre."""
    of_genres: np.ndarray
    fingerprint: str = ""

    @classmethod
    def load(cls, models: Path | None) -> "TuneMethod":
        manifest = read_manifest(folder := locate(NAME, SHIPPED, models), NAME)
        return cls(**load_file(folder / ARRAYS), fingerprint=manifest.fingerprint)

    def chances(self, codes: np.ndarray) -> np.ndarray:
        """Of each plan."""
        genres = np.exp(log_softmax(plans.genre_signs(codes) @ self.of_genres))
        return genres @ softmax(TEMPER * (plans.evidence(codes) @ self.of_plans).T)

    def sections(self, chart: Chart) -> list[Section]:
        """A long chart that does not go round is taken in stretches."""
        bars = bars_of(chart)
        size = len(bars.codes) if len(bars.codes) <= MOST else 64
        stretches = [bars.codes[first : first + size] for first in range(0, len(bars.codes), size)]
        found = [
            (time + number * size + first, letter, chance)
            for number, codes in enumerate(stretches)
            for first, letter, chance in self._lettered(codes)
            for time in range(0, len(bars.starts), len(bars.codes))
        ]
        return _timed(sorted(found), bars)

    def _lettered(self, codes: np.ndarray) -> list[tuple[int, str, float]]:
        """Each section's chance is that of all the plans that have it, with its length and its letter."""
        chances, (_, _, starts, lengths, letters) = self.chances(codes), plans.plans_for(len(codes))
        best = int(chances.argmax())
        return [
            (
                int(first),
                chr(letter),
                float(chances @ ((starts == first) & (lengths == size) & (letters == letter)).any(axis=1)),
            )
            for first, size, letter in zip(starts[best], lengths[best], letters[best], strict=True)
            if size
        ]


def _timed(found: list[tuple[int, str, float]], bars: Bars) -> list[Section]:
    times = [*(float(bars.starts[first]) for first, _, _ in found), bars.end]
    return [
        Section(times[at], times[at + 1], "other", letter, min(chance, 0.99))
        for at, (_, letter, chance) in enumerate(found)
    ]
