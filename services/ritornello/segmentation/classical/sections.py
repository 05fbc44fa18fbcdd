"""From the parts of a movement as written to its sections and themes as played."""

import itertools
from typing import NamedTuple

import numpy as np

from ritornello.segmentation.chart import Section, Theme
from ritornello.segmentation.classical.written import Written
from ritornello.segmentation.song.decoding import letters

SUREST = 0.99
SLIVER, LONG_REPEAT = 0.12, 0.3
"""Shares of a repeat, and of the movement. Of those found by matching, only a long repeat can hold several parts."""
MOST_OF_HALF = 0.35
"""A repeat that takes this share of the exposition as played is the repeat of the exposition."""
MAIN = ("exposition", "recapitulation", "opening", "return", "theme", "variation")


class Part(NamedTuple):
    first: int
    """A unit."""
    label: str
    theme: str = ""


def as_played(written: Written, parts: list[Part], chances: dict[str, np.ndarray]) -> tuple[list[Section], list[Theme]]:
    """`chances` has that of each label at each unit."""
    whole = [part for at, part in enumerate(parts) if not (at and part.theme and part.label == parts[at - 1].label)]
    (part_at, cuts), edges, places = _unfolded(written, whole), written.played.tolist(), written.places[:-1]
    spans = list(itertools.pairwise([*cuts, len(places)]))
    labels = [whole[part_at[first]].label for first, _ in spans]
    materials = ["main" if label in MAIN else part_at[first] for label, (first, _) in zip(labels, spans, strict=True)]
    theme_at = np.searchsorted([part.first for part in parts], places, "right") - 1
    sections, themes = list[Section](), list[Theme]()
    for (first, end), label, letter in zip(spans, labels, letters(materials), strict=True):
        centre = first + np.searchsorted(edges[first + 1 : end], (edges[first] + edges[end]) / 2)
        confidence = float(np.clip(chances[label][places[centre]], 0, SUREST))
        again = label == "opening" and any(section.label == "middle" for section in sections)
        if own := [at for at, part in enumerate(parts) if part.theme and part.label == label]:
            themes += _themes(edges[first : end + 1], [parts[at].theme for at in _in_order(theme_at[first:end], own)])
        is_halved = len(whole) == 2 and written.in_bars
        sections.append(
            Section(
                edges[first], edges[end], "return" if again and not is_halved else label, letter, round(confidence, 3)
            )
        )
    return sections, themes


def _in_order(found: np.ndarray, own: list[int]) -> list[int]:
    """A first ending goes with the theme before it."""
    return np.maximum.accumulate(
        np.minimum.accumulate(np.where(found < own[0], own[-1], found)[::-1])[::-1].clip(own[0], own[-1])
    ).tolist()


def _themes(edges: list[float], names: list[str]) -> list[Theme]:
    firsts = [at for at, name in enumerate(names) if not at or name != names[at - 1]]
    return [Theme(edges[first], edges[stop], names[first]) for first, stop in itertools.pairwise([*firsts, len(names)])]


def _unfolded(written: Written, parts: list[Part]) -> tuple[np.ndarray, list[int]]:
    """The part of each bar or step as played, and those at which sections start.

    The edges of a repeat seldom fall exactly on those of parts, and the slivers between them are not heard twice.
    """
    part_at = np.searchsorted([part.first for part in parts], written.places[:-1], "right") - 1
    cuts = {0}
    for first, second, end in written.repeats:
        earliest, latest = np.quantile(part_at[first:second], [SLIVER, 1 - SLIVER], method="nearest")
        if second - first < LONG_REPEAT * len(written.kept) and not written.in_bars:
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
