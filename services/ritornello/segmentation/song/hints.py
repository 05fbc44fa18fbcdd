"""What an author's few headings tell of a chart: where sections open, their names, and where they come again."""

from typing import NamedTuple

import numpy as np

from ritornello.music.sections import SONG_LABELS, fold_label
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.song.codes import triads

STATED, RETURNS = 30.0, 6.0
STEPS, SAME = 8, 0.85
"""A passage comes again where so great a share of so many steps have the same triads."""
MOST_HEADINGS = 64


class Hints(NamedTuple):
    """Log-odds to add, for each step, to the network's scores that a section opens and that it has each label."""

    openings: np.ndarray | float = 0.0
    labels: np.ndarray | float = 0.0


def hints_of(chart: Chart, times: np.ndarray, codes: np.ndarray) -> Hints:
    named = [(start, fold_label(name)) for start, name in chart.headings[:MOST_HEADINGS] if name and start < times[-1]]
    if not named:
        return Hints()
    openings, labels, plain = np.zeros(len(codes)), np.zeros((len(codes), len(SONG_LABELS))), triads(codes)
    for start, label in named:
        first = max(int(np.searchsorted(times, start, "right")) - 1, 0)
        passage, openings[first] = plain[first : first + STEPS], STATED
        if label != "other":
            again = (np.lib.stride_tricks.sliding_window_view(plain, len(passage)) == passage).mean(axis=1) >= SAME
            # Chords that run all through a song tell nothing of where its chorus is.
            if (covered := np.convolve(again, np.ones(len(passage))) > 0).mean() < 0.6:
                labels[:, SONG_LABELS.index(label)] += RETURNS * np.where(covered, 1, -0.3)
            labels[first : first + STEPS // 2, SONG_LABELS.index(label)] += STATED
    return Hints(openings, labels)
