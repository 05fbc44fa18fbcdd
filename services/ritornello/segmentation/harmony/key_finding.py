"""The key of a piece, and the keys it passes through. Arrays over keys hold the 12 major ones, then the 12 minor."""

import functools
import itertools
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ritornello.music.harte import pitches
from ritornello.music.keys import Key, read_key
from ritornello.music.pitch import pitch_class
from ritornello.segmentation.chart import Chart, Chord


class Quality(IntEnum):
    MAJOR = 0
    DOMINANT = 1
    MINOR = 2
    DIMINISHED = 3
    OPEN = 4
    """Suspended and power chords, which have no third."""


# About how many chords in a thousand have each quality (rows) and each root (columns, in semitones above the tonic),
# in a major key, in a minor key, and in the blues, whose key is named as major.
# fmt: off
USAGE = np.array([
    [[300, 3, 12,  8, 6, 150, 1, 130,  9,  5, 30,  2],
     [ 24, 2, 20,  2, 10, 16, 1, 100,  3, 12,  5,  3],
     [  3, 1, 65,  1, 30, 10, 2,   8,  1, 70,  1,  3],
     [  1, 4,  4,  2,  3,  1, 6,   1,  3,  1,  1, 14],
     [ 18, 1,  5,  2,  2,  9, 1,  18,  2,  3,  3,  1]],
    [[ 10, 10, 4, 65,  1, 28, 1,  75, 80,  1, 80,  1],
     [  8, 3,  9,  7,  1, 14, 1,  90, 10,  2, 14,  1],
     [330, 1,  8,  2,  1, 85, 1,  45,  2,  2,  5,  1],
     [  2, 1, 25,  1,  3,  2, 7,   2,  1,  4,  1, 22],
     [ 18, 1,  2,  4,  1,  7, 1,  16,  5,  1,  6,  1]],
    [[140, 2,  4, 18,  2, 90, 1,  40,  8,  3, 45,  1],
     [240, 4,  9, 10,  3, 120, 2, 75,  9,  9, 12,  2],
     [  6, 1, 14,  1,  5,  4, 1,  12,  1,  8,  1,  1],
     [  1, 1,  1,  1,  2,  1, 6,   1,  1,  1,  1,  1],
     [ 20, 1,  2,  5,  1, 10, 1,  10,  2,  1,  6,  1]],
])
# fmt: on
OTHER_TONICS = (("C#", "Gb", "Cb"), ("D#", "Ab", "A#"))

# What speaks for a key, beside the mean log usage of the chords in it.
FIRST_CHORD, LAST_CHORD, BOTH_ENDS, CADENCES, STATED, SAME_SIGNATURE = 0.3, 0.3, 0.5, 0.6, 0.8, 0.6
OPENING, OPENING_CHORDS = 0.2, 8
MODULATION = 7.0
"""What a change of key costs, in log usage. A passing applied chord gains less than going and coming back."""


class KeySpan(NamedTuple):
    start: float
    end: float
    key: Key


def find_key(chart: Chart) -> Key | None:
    """The home key of the chords as written, before any capo. None if nothing sounds."""
    if not (chords := sounding(chart.chords)):
        return None
    lengths: dict[str, float] = {}
    for chord in chords:
        lengths[chord.label] = lengths.get(chord.label, 0.0) + chord.end - chord.start
    changes = [label for label, _ in itertools.groupby([chord.label for chord in chords])]
    scores = np.dot(list(lengths.values()), [fit(label) for label in lengths]) / sum(lengths.values())
    opening = changes[:OPENING_CHORDS]
    scores += OPENING / len(opening) * sum(map(fit, opening))
    scores = np.concatenate([np.maximum(scores[:12], scores[24:]), scores[12:24]])
    first, last = _as_tonic(changes[0], closing=False), _as_tonic(changes[-1], closing=True)
    scores += FIRST_CHORD * first + LAST_CHORD * last + BOTH_ENDS * first * last
    for pair, count in Counter(itertools.pairwise(changes)).items():
        if (goal := cadence(*pair)) is not None:
            scores[goal] += CADENCES * count / len(changes)
    if stated := read_key(chart.key):
        scores[12 * stated.minor + stated.pitch] += STATED
        if not stated.minor:  # Many files call every key signature major.
            scores[12 + (stated.pitch + 9) % 12] += SAME_SIGNATURE
    order = _keys_from(changes[0])
    return _spelled(int(order[scores[order].round(6).argmax()]), lengths)


def key_plan(chart: Chart) -> list[KeySpan]:
    """The keys passed through. They cover the chart, unless nothing sounds."""
    if not (chords := sounding(chart.chords)) or not (home := find_key(chart)):
        return []
    labels = [chord.label for chord in chords]
    keys = local_keys(labels, np.array([chord.end - chord.start for chord in chords]), home)
    firsts = [0, *np.flatnonzero(np.diff(keys)) + 1]
    edges = [chart.chords[0].start, *(chords[first].start for first in firsts[1:]), chart.chords[-1].end]
    names = {key: _spelled(key, Counter(itertools.compress(labels, keys == key))) for key in set(keys.tolist())}
    names[12 * home.minor + home.pitch] = home
    return [KeySpan(*span, names[keys[first]]) for first, span in zip(firsts, itertools.pairwise(edges), strict=True)]


def local_keys(labels: Sequence[str], lengths: np.ndarray, home: Key) -> np.ndarray:
    """The likeliest key at each sounding chord, by the Viterbi algorithm."""
    order = (np.arange(12) + home.pitch) % 12
    order = np.concatenate([order + 12 * home.minor, order + 12 * (not home.minor)])
    weights = np.sqrt(np.clip(lengths / np.median(lengths), 0.25, 2.0).astype(np.float32))
    evidence = np.array([fit(label) for label in labels])[:, :24]
    for at, pair in enumerate(itertools.pairwise(labels), 1):
        if (goal := cadence(*pair)) is not None:
            evidence[at, goal] += CADENCES
    evidence = evidence[:, order] * weights[:, None]
    evidence[0, 0] += MODULATION / 2
    evidence[-1, 0] += MODULATION / 2
    for before, now in itertools.pairwise(evidence):
        now += np.maximum(before, before[before.argmax()] - MODULATION)
    leaders = evidence.argmax(axis=1)
    stays = evidence > evidence.max(axis=1, keepdims=True) - MODULATION
    for at in range(len(labels) - 2, -1, -1):
        if stays[at, leaders[at + 1]]:
            leaders[at] = leaders[at + 1]
    return order[leaders]


def sounding(chords: Sequence[Chord]) -> list[Chord]:
    return [chord for chord in chords if chord.label not in ("N", "X")]


@functools.lru_cache(maxsize=8192)
def root_and_quality(label: str) -> tuple[int, Quality]:
    chord = pitches(label.partition("/")[0])
    assert chord, "only a sounding chord has a root"
    has = {(note - chord.root) % 12 for note in chord.notes}
    if 4 in has:
        return chord.root, Quality.DOMINANT if 10 in has else Quality.MAJOR
    if 3 in has:
        return chord.root, Quality.DIMINISHED if 6 in has and 7 not in has else Quality.MINOR
    return chord.root, Quality.OPEN


@functools.lru_cache(maxsize=8192)
def fit(label: str) -> np.ndarray:
    """The log usage of a sounding chord in each key, and then in the blues on each tonic."""
    root, quality = root_and_quality(label)
    return np.log(USAGE[:, quality, (root - np.arange(12)) % 12]).ravel()


@functools.lru_cache(maxsize=8192)
def cadence(before: str, after: str) -> int | None:
    """The key in which two chords are dominant and tonic, if any."""
    (fifth, dominant), (root, tonic) = root_and_quality(before), root_and_quality(after)
    if (fifth - root) % 12 != 7 or dominant > Quality.DOMINANT or tonic not in (Quality.MAJOR, Quality.MINOR):
        return None
    return root + 12 * (tonic == Quality.MINOR)


@functools.lru_cache(maxsize=1024)
def _as_tonic(label: str, closing: bool) -> np.ndarray:
    """How well a chord serves as the tonic of each key. A piece in the minor may close in the major."""
    root, quality = root_and_quality(label)
    serves = np.zeros(24)
    serves[[root, root + 12]] = [
        (1, 0.7 * closing),
        (0.4 if closing else 0.7, 0),
        (0.3 * closing, 1),
        (0, 0),
        (0.7, 0.7),
    ][quality]
    return serves


def _keys_from(label: str) -> np.ndarray:
    """All keys, counted from a chord's root, so that ties fall the same way in every transposition."""
    tonics = (np.arange(12) + root_and_quality(label)[0]) % 12
    return np.concatenate([tonics, tonics + 12])


def _spelled(key: int, amounts: dict[str, float] | Counter[str]) -> Key:
    """With the tonic as the chords mostly spell it, if that names a real key: A# major is Bb major."""
    minor, pitch = key >= 12, key % 12
    usual = Key.usual(pitch, minor)
    votes = {usual.tonic: 0.0} | {name: 0.0 for name in OTHER_TONICS[minor] if pitch_class(name) == pitch}
    if len(votes) > 1:
        for label, amount in amounts.items():
            if (root := label.partition(":")[0].partition("/")[0]) in votes:
                votes[root] += amount
    return usual._replace(tonic=max(votes, key=votes.__getitem__))
