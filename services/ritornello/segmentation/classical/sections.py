"""From what the model believes about the movement as written to the sections as played."""

import itertools
import string
from typing import NamedTuple

import numpy as np

from ritornello.segmentation.chart import Chart, Section
from ritornello.segmentation.classical.model import Belief, Candidates
from ritornello.segmentation.classical.repeats import Folding
from ritornello.segmentation.classical.theory import CODA, FORMS, MIDDLE, RETURN, START

EXACTNESS = 0.05
"""A boundary in exactly the right place is worth mislabelling this share of the movement."""
SUREST = 0.99
SLIVER, LONG_REPEAT = 0.12, 0.3
"""Shares of a repeat, and of the movement. Only a long repeat can hold more than one part."""
MOST_OF_HALF = 0.35
"""A repeat that takes this share of the exposition as played is the repeat of the exposition."""


class Part(NamedTuple):
    first: int
    """A written step."""
    label: str
    material: str


def place_boundaries(options: Candidates, belief: Belief, times: np.ndarray) -> list[int]:
    """The edges of least expected loss, each chosen among those that the earlier choices allow."""
    chosen: dict[int, int] = {}
    for boundary in (RETURN, MIDDLE, START, CODA):
        when, chance = times[options.edges[boundary]], belief.marginals[boundary,]
        loss = np.abs(when[:, None] - when) @ chance - EXACTNESS * chance
        for other, at in chosen.items():
            if (pair := (min(boundary, other), max(boundary, other))) in options.allowed:
                loss += belief.marginals[pair].take(at, axis=int(boundary < other)) == 0
        chosen[boundary] = int(loss.argmin())
    return [int(edges[chosen[boundary]]) for boundary, edges in enumerate(options.edges)]


def label_chances(options: Candidates, beliefs: list[Belief], forms: np.ndarray, count: int) -> dict[str, np.ndarray]:
    """The chance of each label at each written step."""
    found: dict[str, np.ndarray] = {}
    for labels, belief, chance in zip(FORMS.values(), beliefs, forms, strict=False):
        passed = [
            np.bincount(edges, belief.marginals[boundary,], count + 1).cumsum()[:count]
            for boundary, edges in enumerate(options.edges)
        ]
        for label, within in zip(labels, -np.diff(passed, axis=0, prepend=1, append=0), strict=True):
            found[label] = found.get(label, 0) + chance * within
    return found


def played_sections(chart: Chart, folding: Folding, parts: list[Part], chances: dict[str, np.ndarray]) -> list[Section]:
    places, played = folding.places[:-1], folding.played
    part_at, cuts = _unfolded(folding, parts)
    edges = [chart.chords[0].start, *played.starts[1:].tolist(), chart.chords[-1].end]
    sections: list[Section] = []
    letters: dict[str, str] = {}
    for first, end in itertools.pairwise([*cuts, len(places)]):
        _, label, material = parts[part_at[first]]
        centre = first + np.searchsorted(edges[first + 1 : end], (edges[first] + edges[end]) / 2)
        confidence = float(np.clip(chances[label][places[centre]], 0, SUREST))
        label = "return" if label == "opening" and material in letters else label
        letter = letters.setdefault(material, string.ascii_uppercase[len(letters)])
        sections.append(Section(edges[first], edges[end], label, letter, round(confidence, 3)))
    return sections


def _unfolded(folding: Folding, parts: list[Part]) -> tuple[np.ndarray, list[int]]:
    """The part of each played step, and the steps at which sections start.

    The edges of a repeat seldom fall exactly on those of parts, and the slivers between them are not heard twice.
    """
    part_at = np.searchsorted([part.first for part in parts], folding.places[:-1], "right") - 1
    cuts = {0}
    for first, second, end in folding.repeats:
        earliest, latest = np.quantile(part_at[first:second], [SLIVER, 1 - SLIVER], method="nearest")
        if second - first < LONG_REPEAT * len(folding.written.starts):
            earliest = latest = np.bincount(part_at[first:second]).argmax()
        if latest > earliest and parts[latest].label in ("development", "coda"):
            latest -= 1
        # Where the repeat starts a little before its part does, so does the second time.
        exposition = parts[latest].label == "exposition"
        lead = int((part_at[first:second] < earliest).sum()) if earliest < latest or exposition else 0
        part_at[first + lead : second] = part_at[first + lead : second].clip(earliest, latest)
        part_at[second:end] = part_at[second:end].clip(earliest)
        part_at[second : second + lead] = latest
        if exposition and second - first > MOST_OF_HALF * (part_at == latest).sum():
            cuts.add(second + lead)
    return part_at, sorted(cuts.union((np.flatnonzero(np.diff(part_at)) + 1).tolist()))
