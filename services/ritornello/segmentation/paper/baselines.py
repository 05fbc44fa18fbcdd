"""The paper's baselines. They learn nothing, so they give no confidence."""

import itertools
import random
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ritornello.music.sections import SONG_LABELS
from ritornello.segmentation.chart import Chart, Section
from ritornello.segmentation.paper.form import patterns
from ritornello.segmentation.song.codes import encode, triads
from ritornello.segmentation.song.decoding import letters

TEMPLATE = "ABBBBCCBBBBCCDCCE"
TEMPLATE_LABELS = {"A": "intro", "B": "verse", "C": "chorus", "D": "bridge", "E": "outro"}

Openings = list[tuple[int, str, object]]
"""The first chord, the label and the material of each section."""


class Baseline:
    def __init__(self, name: str) -> None:
        self.fingerprint = f"{name}-1"
        self._openings = {"form-raw": _raw, "form-simple": _simple, "random": _random, "template": _template}[name]

    def segment(self, charts: Sequence[Chart]) -> list[list[Section]]:
        return [self._sections(chart) for chart in charts]

    def _sections(self, chart: Chart) -> list[Section]:
        firsts, labels, materials = zip(*self._openings(chart), strict=True)
        starts = [chart.chords[first].start for first in firsts]
        return list(map(Section, starts, [*starts[1:], chart.chords[-1].end], labels, letters(materials)))


def _raw(chart: Chart) -> Openings:
    return _form(np.array([chord.label for chord in chart.chords]))


def _simple(chart: Chart) -> Openings:
    return _form(triads(np.array([encode(chord.label) for chord in chart.chords])))


def _form(symbols: np.ndarray) -> Openings:
    """FORM names nothing. Its patterns take the commonest labels in order of appearance, so that they stay apart."""
    found = patterns(symbols)
    names = ["verse", "chorus", "bridge", "instrumental", "interlude", "prechorus", "transition", "refrain", "theme"]
    label = dict(zip(Counter(pattern for _, pattern in found), names, strict=False))
    return [(first, label.get(pattern, "other"), pattern) for first, pattern in found]


def _random(chart: Chart) -> Openings:
    count = len(chart.chords)
    draw = random.Random(" ".join(chord.label for chord in chart.chords))
    firsts = [0, *sorted(draw.sample(range(1, count), draw.randrange(min(count, len(TEMPLATE)))))]
    return [
        (first, label, label) for first, label in zip(firsts, draw.choices(SONG_LABELS, k=len(firsts)), strict=True)
    ]


def _template(chart: Chart) -> Openings:
    count, openings = len(chart.chords), Openings()
    for material, run in itertools.groupby(range(count), lambda place: TEMPLATE[place * len(TEMPLATE) // count]):
        openings.append((next(run), TEMPLATE_LABELS[material], material))
    return openings
