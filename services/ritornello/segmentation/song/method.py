"""The default method, from a chart to its sections."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ritornello.runtime.calls import checkpoint
from ritornello.segmentation.chart import SONG_LABELS, Chart, Section
from ritornello.segmentation.networks.serving import Network, open_model, predict
from ritornello.segmentation.song.codes import encode
from ritornello.segmentation.song.decoding import Calibration, decode
from ritornello.segmentation.song.features import features
from ritornello.segmentation.song.steps import Steps, cut, pace


class Song(NamedTuple):
    steps: Steps
    times: np.ndarray
    """The edges of the steps, in the chart's own unit."""
    may_open: np.ndarray


@dataclass
class SongMethod:
    network: Network
    calibration: Calibration = Calibration()  # noqa: RUF009
    fingerprint: str = ""

    @classmethod
    def load(cls, name: str, models: Path | None, network: Network | None) -> "SongMethod":
        manifest, network = open_model(name, models, network)
        return cls(network, Calibration(*manifest.parameters["calibration"]), manifest.fingerprint)

    def segment(self, charts: Sequence[Chart]) -> list[list[Section]]:
        songs = [_song(chart) for chart in charts]
        lengths = [len(song.steps.codes) for song in songs]
        outputs = predict(self.network, lengths, lambda song, window: features(songs[song].steps.part(window)))
        return [self._sections(song, output) for song, output in zip(songs, outputs, strict=True)]

    def _sections(self, song: Song, output: np.ndarray) -> list[Section]:
        checkpoint()
        times = song.times.tolist()
        if not song.steps.codes.any():
            return [Section(times[0], times[-1], "other", "A", 1.0)]
        return [
            Section(times[start], times[stop], SONG_LABELS[label], letter, round(self.calibration.apply(chance), 3))
            for start, stop, label, letter, chance in decode(output, np.diff(song.steps.edges) / song.steps.bar, song.may_open)
        ]


def _song(chart: Chart) -> Song:
    times = np.array([*(chord.start for chord in chart.chords), chart.chords[-1].end], float)
    codes = np.array([encode(chord.label) for chord in chart.chords])
    if held := (codes == codes[0]).all():
        times, codes = times[[0, -1]], codes[:1]
    origin, seconds = times[0], pace(times, chart.unit)

    def in_seconds(moments: np.ndarray) -> np.ndarray:
        """Rounding undoes what a shift in time does to the last bits."""
        return (moments - origin).round(6) * seconds

    edges, bar_lines = in_seconds(times), in_seconds(np.array([bar.start for bar in chart.bars]))
    bar = float(np.median(np.diff(bar_lines))) if len(bar_lines) > 2 else 0.0
    steps = cut(edges, codes, timed=chart.unit != "positions" and not held, bar=bar)
    moments = (origin + steps.edges[:-1] / seconds).round(6)
    moments[steps.stated] = times[:-1]
    may_open = np.diff(steps.edges) > 1e-5
    return Song(steps, np.append(moments, times[-1]), may_open)
