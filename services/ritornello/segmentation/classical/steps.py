"""A movement as a bounded row of sounding chords, free of key, spelling and unit of time."""

from typing import NamedTuple

import numpy as np

from ritornello.music.harte import pitches
from ritornello.music.keys import Key
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.harmony.key_finding import local_keys, root_and_quality, sounding

MOST_STEPS = 1200
"""Every step is compared with every other, so longer pieces are thinned to this many."""


class Steps(NamedTuple):
    """Each array has an entry for each step. Pitches are in semitones above the home tonic."""

    starts: np.ndarray
    """In the chart's unit."""
    lengths: np.ndarray
    """The median is 1. A rest adds to the step before it."""
    roots: np.ndarray
    basses: np.ndarray
    qualities: np.ndarray
    notes: np.ndarray
    """A bit for each pitch."""
    keys: np.ndarray
    """The local tonic, plus 12 in the minor."""

    def take(self, which: np.ndarray) -> "Steps":
        return Steps(*(column[which] for column in self))

    def chords(self) -> np.ndarray:
        """A number that equal chords share."""
        return (self.notes * 12 + self.roots) * 12 + self.basses

    def changes(self) -> np.ndarray:
        return np.diff(self.chords(), prepend=-1) != 0

    def chroma(self) -> np.ndarray:
        return (self.notes[:, None] >> np.arange(12) & 1).astype(np.float32)


def steps_of(chart: Chart, home: Key) -> Steps:
    """A step starts at each chord and each barline. Something must sound."""
    chords = sounding(chart.chords)
    onsets, end = np.array([chord.start for chord in chords]), chart.chords[-1].end
    barlines = [bar.start for bar in chart.bars if onsets[0] < bar.start < chords[-1].end]
    starts = np.union1d(onsets, barlines)
    labels = [chords[at].label for at in onsets.searchsorted(starts, "right") - 1]
    described = {label: _describe(label, home) for label in set(labels)}
    roots, basses, qualities, notes = np.array([described[label] for label in labels]).T
    steps = Steps(starts, _lengths(starts, end), roots, basses, qualities, notes, np.zeros_like(roots))
    kept = _thinned(steps, end)
    lengths = _lengths(starts[kept], end)
    keys = local_keys([labels[at] for at in kept], lengths, home)
    return steps.take(kept)._replace(lengths=lengths, keys=(keys - home.pitch) % 12 + keys // 12 * 12)


def _describe(label: str, home: Key) -> tuple[int, int, int, int]:
    chord = pitches(label)
    assert chord, "only sounding chords make steps"
    root, bass, *notes = ((pitch - home.pitch) % 12 for pitch in (chord.root, chord.bass, *chord.notes))
    return root, bass, root_and_quality(label)[1], sum(1 << note for note in notes)


def _lengths(starts: np.ndarray, end: float) -> np.ndarray:
    """Single precision drops the rounding errors that a shift in time brings."""
    lengths = np.diff(starts, append=end)
    return np.clip(lengths / np.median(lengths), 1e-3, 1e3).astype(np.float32)


def _thinned(steps: Steps, end: float) -> np.ndarray:
    """The steps to keep. They are chosen by content, so that a passage and its return lose the same ones."""
    if len(steps.starts) <= MOST_STEPS:
        return np.arange(len(steps.starts))
    changes = np.flatnonzero(steps.changes())
    chords = steps.chords()[changes]
    by_context = (chords * 7919 + np.roll(chords, 1) * 104729 + np.roll(chords, -1) * 1299709) % 1009
    evenly = np.arange(len(changes)) * 0.618034 % 1
    ranked = np.lexsort((evenly, by_context, -_lengths(steps.starts[changes], end)))
    return changes[np.union1d([0], ranked[: MOST_STEPS - 1])]
