"""The sections of a recorded song: the song network again, taught to read bars of chroma beside their chords."""

from typing import NamedTuple

import numpy as np

from ritornello.runtime.numerics import unit
from ritornello.segmentation.audio.recogniser import Heard, frame_at
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.networks.serving import Network, predict
from ritornello.segmentation.song import codes as chords
from ritornello.segmentation.song.features import features
from ritornello.segmentation.song.steps import Steps
from ritornello.segmentation.song.timing import Song

NAME = "recordings"
LONGEST_STEP = 2.8
"""In seconds. A longer bar makes two steps."""
SLOTS, DETAILS = 4, 24
_TRIADS = np.array([root << 16 | kind for kind in (chords.MAJOR, chords.MINOR) for root in range(12)] + [0])


class Sounded(NamedTuple):
    """Each has an entry for each step."""

    durations: np.ndarray
    codes: np.ndarray
    levels: np.ndarray
    """How loud the bass and the treble are, how clear, and how restless, against the rest of the song."""
    cues: np.ndarray
    prints: np.ndarray
    """The chroma of each quarter of it."""

    def steps(self) -> Steps:
        edges = np.append(0, np.cumsum(self.durations))
        return Steps(edges, self.codes, np.ones(len(self.codes), bool), float(np.median(self.durations)), timed=True)

    def rows(self, window: slice, detune: int = 0) -> np.ndarray:
        levels = self.levels[window]
        totals = np.cumsum(np.pad(levels, ((5, 4), (0, 0)), mode="edge"), axis=0)
        contrast = (totals[8:-1] - 2 * totals[4:-5] + totals[:-9]) / 4
        details = [levels, np.diff(levels, axis=0, prepend=levels[:1]), contrast, self.cues[window]]
        return np.hstack(
            [features(self.steps().part(window), detune=detune), *details, self.prints[window]], dtype=np.float32
        )


def step_times(chart: Chart) -> np.ndarray:
    times = np.array([*(bar.start for bar in chart.bars), chart.chords[-1].end])
    halved = np.diff(times) > (0.75 * LONGEST_STEP if np.median(np.diff(times)) > LONGEST_STEP else 2 * LONGEST_STEP)
    return np.union1d(times, ((times[:-1] + times[1:]) / 2)[halved].round(3))


def sounded(heard: Heard, times: np.ndarray) -> Sounded:
    count = len(heard.chroma)
    edges = frame_at(np.linspace(times[:-1], times[1:], SLOTS + 1).T).clip(max=count - 1)

    def means(values: np.ndarray) -> np.ndarray:
        """By step, slot and column."""
        totals, stops = (
            np.cumsum(np.pad(values, ((1, 0), (0, 0))), axis=0, dtype=float),
            np.maximum(edges[:, 1:], edges[:, :-1] + 1),
        )
        return (totals[stops] - totals[edges[:, :-1]]) / (stops - edges[:, :-1])[..., None]

    halves, triads = heard.chroma.reshape(count, 2, 12), means(heard.triads)
    motion = np.abs(np.diff(halves, axis=0, prepend=halves[:1])).mean(axis=2)
    levels = means(np.hstack([halves.mean(axis=2), halves.max(axis=2), motion])).mean(axis=1)
    levels = ((levels - np.median(levels, axis=0)) / (levels.std(axis=0) + 0.02)).clip(-3, 3) / 2
    near = (edges[:, :1] + np.arange(-2, 3)).clip(0, count - 1)
    events = [odds[near].max(axis=1) / 2 + 1 for odds in (heard.bar_line, heard.opening, heard.change)]
    cues = np.column_stack(
        [*events, heard.opening[edges[:, 2]] / 2 + 2, triads[..., -1].mean(axis=1), triads.max(axis=2).mean(axis=1)]
    )
    slots = means(heard.chroma).reshape(-1, SLOTS, 2, 12).swapaxes(1, 2)
    prints = unit((slots - slots.mean(axis=(0, 2), keepdims=True)).reshape(-1, 2, SLOTS * 12)).reshape(len(edges), -1)
    return Sounded(
        np.diff(times), _TRIADS[(triads * [[1.2], [1.1], [1], [0.9]]).sum(axis=1).argmax(axis=1)], levels, cues, prints
    )


def judge(network: Network, heard: Heard, chart: Chart) -> tuple[Song, np.ndarray]:
    """The steps, and the network's output for each."""
    bars = sounded(heard, times := step_times(chart))
    (output,) = predict(network, [len(bars.codes)], lambda _, window: bars.rows(window))
    return Song(bars.steps(), times, np.arange(len(output))), output
