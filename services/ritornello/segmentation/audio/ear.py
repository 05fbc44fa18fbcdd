"""What is done with a recording: its chart, its sections, and the way of a written piece through it."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ritornello.runtime import calls
from ritornello.runtime.models import Manifest
from ritornello.segmentation.audio import recogniser, sections
from ritornello.segmentation.audio.following.charts import follow_chart
from ritornello.segmentation.audio.following.scores import follow_score
from ritornello.segmentation.audio.following.timing import Followed
from ritornello.segmentation.audio.recording import Recording
from ritornello.segmentation.audio.transcription import transcribe
from ritornello.segmentation.chart import Chart, Section
from ritornello.segmentation.networks.serving import Network
from ritornello.segmentation.song.decoding import Calibration, sections_of
from ritornello.segmentation.song.timing import Song

RUBATO, BASS_OF_A_BAND = 0.04, 0.24
"""On 19 pop records in 20, the bars are nearer than the one to their median, and the bass has more than the other."""
LEANING, A_STEADY_BEAT, A_STRONG_BASS = 2.0, -2.0, -4.0


class Ear:
    """For one recording. Nothing of it is cached beyond the call."""

    def __init__(self, recording: Recording, open_network: Callable[[str], tuple[Manifest, Network]]) -> None:
        self.recording, self._open = recording, open_network

    @cached_property
    def chart(self) -> Chart:
        return transcribe(self._heard, self.recording.chroma.seconds, self.recording.format)

    @property
    def leaning(self) -> float:
        """The log odds of a classical movement, by the sound and not the chords."""
        rows, bars = self.recording.chroma.rows, np.diff([bar.start for bar in self.chart.bars])
        steady = len(bars) < 2 or np.median(np.abs(bars / np.median(bars) - 1)) < RUBATO
        return LEANING + A_STEADY_BEAT * steady + A_STRONG_BASS * (rows[:, :12].sum() > BASS_OF_A_BAND * rows.sum())

    def sections(self) -> list[Section]:
        return sections_of(*self._judged, Calibration(*self._open(sections.NAME)[0].parameters["calibration"]))

    def follow(self, chart: Chart, written: list[Section]) -> Followed:
        """By the notes where there are notes and sound, and otherwise by the chords."""
        if chart.inferred and chart.notation and self.recording.samples is not None:
            return follow_score(chart.notation, self.recording.samples)
        song, output = self._judged
        return follow_chart(chart, written, self._heard, song.times, output)

    @cached_property
    def _heard(self) -> recogniser.Heard:
        rows = self.recording.chroma.rows
        calls.progress("Recognising the chords", 0, 1)
        return recogniser.listen(self._open(recogniser.NAME)[1], rows)

    @cached_property
    def _judged(self) -> tuple[Song, np.ndarray]:
        return sections.judge(self._open(sections.NAME)[1], self._heard, self.chart)
