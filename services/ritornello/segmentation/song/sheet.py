"""What a sheet with lyrics shows beside its chords. The weights are set by hand: no annotated corpus has sheets."""

from typing import NamedTuple

import numpy as np

from ritornello.music.sections import SONG_LABELS
from ritornello.segmentation.chart import Chart

AFTER_A_BLANK_LINE, WITHIN_A_PARAGRAPH = 6.0, -2.5
SHORTEST_PARAGRAPH = 5
"""In chords, on average. Where they are shorter, blank lines only part the lines."""
WITHOUT_WORDS = dict.fromkeys(["intro", "interlude", "instrumental", "transition", "outro"], 7.0)
WORDS_SUNG_ONCE = {"verse": 3.0, "bridge": 3.0, "prechorus": 2.0, "outro": 2.0, "chorus": 1.0, "refrain": 1.0}
WORDS_THAT_RETURN = {"chorus": 5.0, "refrain": 4.0, "prechorus": 4.0, "outro": 2.0, "bridge": 2.0, "verse": 1.0}


class Hints(NamedTuple):
    """Log-odds to add, for each chord, to the network's scores that a section opens and that it has each label."""

    openings: np.ndarray | float = 0.0
    labels: np.ndarray | float = 0.0


def hints_of(chart: Chart) -> Hints:
    hints = Hints()
    if 0 < SHORTEST_PARAGRAPH * len(chart.paragraphs) < len(chart.chords):
        after_blank = np.isin([chord.start for chord in chart.chords], chart.paragraphs)
        hints = hints._replace(openings=np.where(after_blank, AFTER_A_BLANK_LINE, WITHIN_A_PARAGRAPH))
    if 2 * np.count_nonzero(chart.lyrics) > len(chart.lyrics) == len(chart.chords):
        tables = (WITHOUT_WORDS, WORDS_SUNG_ONCE, WORDS_THAT_RETURN)
        odds = np.array([[table.get(label, 0.0) for label in SONG_LABELS] for table in tables])
        # Where nearly all the words return, as when a short song is sung twice, that says nothing of a chorus.
        most = 1 if np.mean(np.array(chart.lyrics) > 1) > 0.9 else 2
        hints = hints._replace(labels=odds[np.minimum(chart.lyrics, most)])
    return hints
