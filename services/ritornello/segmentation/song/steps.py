"""Cut chords into steps of at most about a bar, so that a section can start inside a held chord."""

from typing import NamedTuple

import numpy as np

USUAL_BAR = 2.0
"""In seconds. Beats are played at this tempo, and a chord without a time lasts this long."""
_BINS = 48
"""To the octave, in the histogram of the times between chords."""
_SHORTEST_BAR = 1.35


class Steps(NamedTuple):
    edges: np.ndarray
    """[steps + 1], in seconds from the start."""
    codes: np.ndarray
    stated: np.ndarray
    """False where a step starts at a cut of ours, and not at a row of the input."""
    bar: float
    timed: bool

    def part(self, steps: slice) -> "Steps":
        edges = self.edges[steps.start : steps.stop + 1]
        return Steps(edges - edges[0], self.codes[steps], self.stated[steps], self.bar, self.timed)


def merged(edges: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    changes = np.append(True, labels[1:] != labels[:-1])
    return edges[np.append(changes, True)], labels[changes]


def cut(edges: np.ndarray, codes: np.ndarray, *, timed: bool, bar: float = 0.0) -> Steps:
    """`edges` are in seconds from 0. Without `bar`, its length is estimated."""
    if not timed:
        return Steps(USUAL_BAR * np.arange(len(edges)), codes, np.ones(len(codes), bool), USUAL_BAR, timed)
    bar = bar or bar_length(edges)
    durations = np.diff(edges)
    bars = durations / bar
    whole = np.abs(bars - np.rint(bars)) < 0.14 + 0.03 * bars
    counts = np.maximum(np.where(whole, np.rint(bars), np.ceil(bars)), 1)
    most = 64 if np.minimum(counts, 64).sum() < 2 * len(codes) + 2000 else 2
    even, counts = whole | (counts > most), np.minimum(counts, most).astype(int)

    # A chord with a part of a bar left over is counted from whichever end is nearer a bar line.
    fit = _on_bar_line(edges, bar)
    stride = np.where(even, durations / counts, bar)
    origin = np.where(fit[1:] > fit[:-1], edges[1:] - counts * stride, edges[:-1])
    chord = np.repeat(np.arange(len(codes)), counts)
    place = np.arange(len(chord)) - (np.cumsum(counts) - counts)[chord]
    starts = np.where(place == 0, edges[chord], origin[chord] + place * stride[chord])
    return Steps(np.append(starts, edges[-1]), codes[chord], place == 0, bar, timed)


def bar_length(edges: np.ndarray) -> float:
    """The period, within one octave of tempo, at whose doublings chords most often follow each other."""
    lags = np.concatenate([edges[apart:] - edges[:-apart] for apart in range(1, 9)])
    octaves = np.log2(np.maximum(lags, 1e-6) / _SHORTEST_BAR)
    octaves = octaves[(octaves > -1) & (octaves < 3.5)]
    if not len(octaves):
        return USUAL_BAR
    votes = np.bincount(np.rint(octaves * _BINS).astype(int) % _BINS, np.where(octaves < 0, 0.5, 1), _BINS)
    peak = np.argmax(np.convolve(np.concatenate([votes[-2:], votes, votes[:2]]), [1, 3, 4, 3, 1], "valid")) / _BINS
    errors = (octaves - peak + 0.5) % 1 - 0.5
    return float(_SHORTEST_BAR * 2 ** (peak + errors[np.abs(errors) < 3 / _BINS].mean()))


def _on_bar_line(edges: np.ndarray, bar: float) -> np.ndarray:
    """How well each edge is in phase with the edges around it, of which those of long chords count most."""
    phases = np.exp(2j * np.pi * edges / bar)
    weights = np.minimum(np.append(np.diff(edges), 0), bar)
    around = np.convolve(phases * weights, [1, 2, 3, 4, 0, 4, 3, 2, 1])[4:-4]
    return (around * phases.conj()).real
