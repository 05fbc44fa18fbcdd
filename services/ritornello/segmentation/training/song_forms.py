"""An annotated song as a list of parts that can be rearranged."""

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ritornello.music.sections import SONG_LABELS
from ritornello.segmentation.chart import Chart, Section
from ritornello.segmentation.song.codes import encode, in_c
from ritornello.segmentation.song.steps import bar_length
from ritornello.segmentation.song.timing import edges_of, pace


class Part(NamedTuple):
    durations: np.ndarray
    codes: np.ndarray
    label: int
    material: int


class Form(NamedTuple):
    parts: list[Part]
    bar: float
    timed: bool
    barred: bool
    """A held chord is stated again in each bar."""
    phrases: bool
    """The annotation has letters but few names, so the names are guessed."""


def form_of(chart: Chart, sections: Sequence[Section]) -> Form:
    phrases = sum(section.label == "other" and bool(section.letter) for section in sections) > len(sections) / 2
    times = edges_of(chart)
    origin, seconds = times[0], pace(times, chart.unit)
    if phrases:
        sections = _named(sections, 32 / seconds)
    edges = (times - origin) * seconds
    codes = in_c(np.array([encode(chord.label) for chord in chart.chords]), np.diff(edges))
    openings = np.array([section.start - origin for section in sections[1:]]) * seconds
    inside = [time for time in openings if 0 < time < edges[-1] and np.abs(edges - time).min() > 0.1]
    cuts = np.union1d(edges, inside)
    middles = (cuts[:-1] + cuts[1:]) / 2
    pieces, place = codes[np.searchsorted(edges, middles) - 1], np.searchsorted(openings, middles)
    materials = [section.letter.rstrip("'") or section.label for section in sections]
    parts = [
        Part(
            np.diff(cuts)[place == i],
            pieces[place == i],
            SONG_LABELS.index(sections[i].label),
            materials.index(materials[i]),
        )
        for i in np.unique(place)
    ]
    return Form(parts, bar_length(edges), chart.unit != "positions", bool((codes[1:] == codes[:-1]).any()), phrases)


def _named(phrases: Sequence[Section], longest: float) -> list[Section]:
    """Likely sections for lettered phrases, where lower case has no melody and X comes once."""
    sections: list[Section] = []
    for _, group in itertools.groupby(phrases, lambda phrase: (phrase.label, phrase.letter)):
        first, *rest = group
        sections.append(first)
        for phrase in rest:
            if phrase.end - sections[-1].start <= longest:
                sections[-1] = sections[-1]._replace(end=phrase.end)
            else:
                sections.append(phrase)
    sung = [section.letter for section in sections if section.letter.isupper() and section.letter != "X"]
    counts = Counter(sung)
    late = Counter({letter: sum(i for i, other in enumerate(sung) if other == letter) for letter in counts})
    chorus = next((letter for letter, _ in late.most_common() if letter != sung[0]), "")

    def name(letter: str) -> str:
        if not letter.isupper():
            return "interlude"
        if letter == "X":
            return "bridge"
        if letter in (sung[0], chorus):
            return "chorus" if letter == chorus else "verse"
        if sung.index(letter) < sung.index(chorus):
            return "prechorus"
        return "chorus" if counts[letter] > 1 else "bridge"

    return [
        section._replace(
            label=name(section.letter) if section.label == "other" else section.label,
            letter=f"{section.letter}{i}" if section.letter in "Xx" else section.letter,
        )
        for i, section in enumerate(sections)
    ]
