"""The ways in which a song's chords reach the segmenter."""

import dataclasses
import zlib
from random import Random

import numpy as np

from ritornello.music.harte import NO_CHORD
from ritornello.music.keys import Key
from ritornello.segmentation.chart import Chart, Chord
from ritornello.segmentation.evaluation.corpus import Piece
from ritornello.segmentation.song import codes as chords
from ritornello.segmentation.song.steps import merged
from ritornello.segmentation.song.timing import edges_of

VIEWS = ("bars", "changes", "sequence", "noisy")


def viewed(piece: Piece, view: str) -> Piece:
    """With its rows as they are, with equal neighbours merged, without times, or as a chord recogniser hears it."""
    chart = piece.chart
    edges = edges_of(chart)
    labels = np.array([chord.label for chord in chart.chords])
    if chart.unit == "seconds":
        draw = Random(piece.name)
        edges = jittered(edges, np.array([draw.uniform(-1, 1) for _ in labels[1:]])).round(4)
    if view == "sequence":
        middles = (edges[:-1] + edges[1:]) / 2
        spans = np.searchsorted(middles, [section[:2] for section in piece.sections]).tolist()
        moved = zip(piece.sections, spans, strict=True)
        sections = [section._replace(start=start, end=end) for section, (start, end) in moved if end > start]
        return piece._replace(chart=Chart(_rows(np.arange(len(edges)), labels), "positions"), sections=sections)
    if view == "changes":
        edges, labels = merged(edges, labels)
    if view == "noisy":
        random = np.random.default_rng(zlib.crc32(piece.name.encode()))
        heard, codes = misheard(edges - edges[0], np.array([chords.encode(label) for label in labels]), random)
        edges, labels = heard + edges[0], np.array([_triad_name(code) for code in codes])
    return piece._replace(chart=dataclasses.replace(chart, chords=_rows(edges, labels)))


def jittered(edges: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """Inner edges moved by up to 40 ms, since bars spread evenly over a phrase give its ends away. Draws are ±1."""
    durations = np.diff(edges)
    room = np.minimum(np.minimum(durations[:-1], durations[1:]) / 3, 0.04)
    return edges + np.concatenate([[0], draws * room, [0]])


def confused(codes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Each chord taken for a triad that shares notes with it: the relative, the parallel, or one a fifth away."""
    triads = chords.triads(codes)
    slip = random.integers(5, size=len(codes))
    moves = np.where(
        triads & chords.NOTES == chords.MINOR, np.array([3, 8, 0, 5, 7])[slip], np.array([9, 4, 0, 5, 7])[slip]
    )
    return chords.transposed(np.where((slip < 3) & (codes > 0), triads ^ 0b11000, triads), moves)


def misheard(
    edges: np.ndarray, codes: np.ndarray, random: np.random.Generator, strength: float = 1.0
) -> tuple[np.ndarray, np.ndarray]:
    """As from a chord recogniser: triads, changes early or late, short chords missed, and a fifth of the time wrong."""
    edges, codes = merged(edges, chords.triads(codes))
    kept = np.append(True, np.diff(edges)[1:] > random.uniform(0, 0.7 * strength, len(codes) - 1))
    starts, codes, end = edges[:-1][kept], codes[kept], edges[-1]
    extra = random.uniform(0, end, int(0.2 * strength * len(codes)))
    moved = starts[1:] + random.normal(0, 0.12 * strength, len(starts) - 1)
    cuts = np.unique(np.concatenate([moved, extra]).round(2))
    edges = np.concatenate([[0], cuts[(cuts > 0) & (cuts < end - 0.01)], [end]])
    codes = codes[np.searchsorted(starts, (edges[:-1] + edges[1:]) / 2, "right") - 1]
    return merged(edges, np.where(random.random(len(codes)) < 0.18 * strength, confused(codes, random), codes))


def _rows(edges: np.ndarray, labels: np.ndarray) -> tuple[Chord, ...]:
    return tuple(map(Chord, edges[:-1].tolist(), edges[1:].tolist(), labels.tolist()))


def _triad_name(code: int) -> str:
    return (
        f"{Key.usual(code >> 16, minor=False).tonic}:{'min' if code & chords.NOTES == chords.MINOR else 'maj'}"
        if code
        else NO_CHORD
    )
