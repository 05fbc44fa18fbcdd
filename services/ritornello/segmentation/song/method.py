"""The default method, from a chart to its sections."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ritornello.runtime.calls import checkpoint
from ritornello.segmentation.chart import Chart, Section
from ritornello.segmentation.networks.serving import Network, open_model, predict
from ritornello.segmentation.song.decoding import Calibration, sections_of
from ritornello.segmentation.song.features import features
from ritornello.segmentation.song.timing import Song, song_of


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
        songs = [song_of(chart) for chart in charts]
        lengths = [len(song.steps.codes) for song in songs]
        outputs = predict(self.network, lengths, lambda song, window: features(songs[song].steps.part(window)))
        return [self._sections(song, output) for song, output in zip(songs, outputs, strict=True)]

    def _sections(self, song: Song, output: np.ndarray) -> list[Section]:
        checkpoint()
        times = song.times.tolist()
        if not song.steps.codes.any():
            return [Section(times[0], times[-1], "other", "A", 1.0)]
        return sections_of(song, output, self.calibration)
