"""Chords worked out from notes.

Every run of beats within a bar is scored against every chord, and a Viterbi pass picks the best succession of runs.
Scoring runs, not single beats, lets a broken chord count as whole.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ritornello.music.chord_names import chord_name, spelt_in
from ritornello.music.harte import NO_CHORD, SHORTHANDS
from ritornello.music.keys import Key
from ritornello.music.pitch import spelt_from
from ritornello.runtime.calls import checkpoint
from ritornello.segmentation.harmony.beats import SILENT, Beats, listen
from ritornello.segmentation.harmony.chord_templates import (
    CHORDS,
    KEY_CHORDS,
    KEY_NOTES,
    OUTSIDE,
    QUALITIES,
    ROLES,
    ROOTS,
    SHORTHANDS_HEARD,
)
from ritornello.segmentation.readers.notation.score import Score, Symbol

LONGEST_RUN = 6
KEY_REACH = 12
"""Beats to each side that suggest the local key."""
FAINT = 0.12
"""A pitch class with this much weight in a run is fully there."""
FULL = 0.7
"""A beat with less weight than this is partly rest."""
BASS_LEAP = 6
"""A lowest note that is this many semitones above the bass before it belongs to an upper voice."""
MELODY = 1.15
"""With fewer voices than this sounding at once, the music is a tune with no bass."""

# Scores, in units of one beat whose notes all belong to the chord.
MEMBER = np.array([1.0, 1.0, 0.95, 0.9, -0.9])[ROLES]
"""For a note, by its role in the chord: root, third, fifth, seventh or outside. The next two go by role as well."""
MISSING = np.array([0.3, 0.2, 0.08, 0.5, 0.0])[ROLES]
IN_BASS = np.array([0.22, 0.15, 0.07, 0.1, -0.1])[ROLES]
RARITY = np.array([0.0, 0.0, 0.1, 0.08, 0.14, 0.1, 0.08, 0.25])[QUALITIES]
CHANGE = (0.06, 0.16, 0.28)
"""What a change of chord costs, by the accent of the beat."""
CADENCE = 0.08
BY_NOTES, BY_KEY = (0.4, 1.0), (0.22, 0.15)
"""What the notes and the key count for, in unison and in three voices. The thinner the music, the more is guessed."""


class Run(NamedTuple):
    start: int
    stop: int
    chord: int


def infer(score: Score) -> list[list[Symbol]]:
    """The chords of each measure."""
    beats = listen(score)
    tune = beats.voices.sum() < MELODY * np.count_nonzero(beats.voices)
    signature = _signature(beats) if score.signature is None else score.signature
    found: list[list[Symbol]] = [[] for _ in score.measures]
    measures = np.repeat(np.arange(len(found)), np.diff(beats.first))
    for run in _best_runs(beats):
        for beat, role in [(run.start, 0)] if tune else _basses(beats, run):
            symbols = found[measures[beat]]
            symbol = _symbol(float(beats.offsets[beat]), run.chord, role, signature)
            if not symbols or symbols[-1].spelling != symbol.spelling:
                symbols.append(symbol)
    for index, (first, stop) in enumerate(pairwise(beats.first)):
        if not beats.voices[first:stop].any():
            found[index] = [Symbol(0.0, NO_CHORD, "N.C.")]
    return found


def _best_runs(beats: Beats) -> list[Run]:
    moves = CADENCE * _cadences()
    stay = np.eye(len(CHORDS), dtype=bool)
    entries = [np.where(stay, 0.0, moves - cost) for cost in CHANGE]
    every = np.arange(len(CHORDS))
    lengths = np.zeros((len(beats.offsets), len(CHORDS)), np.int8)
    sources = np.zeros_like(lengths)
    best = np.zeros(len(CHORDS))
    for first, scores in _run_scores(beats):
        checkpoint()
        entering = np.empty(scores.shape[1:])
        for step in range(len(scores)):
            options = entries[beats.accents[first + step]] + best
            sources[first + step] = source = options.argmax(axis=1)
            entering[step] = options[every, source]
            totals = entering[: step + 1] + scores[: step + 1, step]
            lengths[first + step] = step + 1 - totals.argmax(axis=0)
            best = totals.max(axis=0)
    runs, stop, chord = [], len(lengths), int(best.argmax())
    while stop:
        start = stop - int(lengths[stop - 1, chord])
        runs.append(Run(start, stop, chord))
        stop, chord = start, int(sources[start, chord])
    return runs[::-1]


def _cadences() -> np.ndarray:
    """How well each chord (row) follows each other (column): by a falling fifth, or from its leading note."""
    interval = (ROOTS[:, None] - ROOTS) % 12
    named = np.array(SHORTHANDS_HEARD)[QUALITIES]
    falling = (interval == 5) * np.select([named == "7", named == "maj"], [1.5, 1.0], 0.5)
    return falling + ((interval == 1) & np.isin(named, ["dim", "dim7", "hdim7"])) * 1.5


def _run_scores(beats: Beats) -> Iterator[tuple[int, np.ndarray]]:
    """For each bar, its first beat, and the score of each run by first beat, last beat and chord."""
    shares = beats.chroma / np.maximum(beats.chroma.sum(axis=1, keepdims=True), FULL)
    evidence = shares * np.interp(beats.voices, (1, 3), BY_NOTES)[:, None]
    keys = _local_keys(shares) * np.interp(beats.voices, (1, 3), BY_KEY)[:, None]
    accompanied = np.interp(beats.voices, (1, 1.5), (0, 1))
    for start, end in pairwise(beats.first):
        for first in range(start, end, LONGEST_RUN):
            bar = slice(first, min(end, first + LONGEST_RUN))
            within = np.tri(bar.stop - first, dtype=bool).T
            # The bass of a run is its lowest note so far, which keeps the upper notes of a broken chord out of it.
            lowest = np.minimum.accumulate(np.where(within, beats.bass[bar], SILENT), axis=1)
            lowest = np.where(beats.held[bar] & (beats.bass[bar] - lowest < BASS_LEAP), beats.bass[bar], lowest)
            by_beat = evidence[bar] @ MEMBER + keys[bar] @ KEY_CHORDS - RARITY
            by_beat = by_beat + IN_BASS[lowest % 12] * accompanied[bar, None]
            fit, heard, amount = (
                np.cumsum(within[..., None] * values, axis=1)
                for values in (by_beat, shares[bar], evidence[bar].sum(axis=1, keepdims=True))
            )
            yield first, fit - (1 - heard / FAINT).clip(min=0) @ MISSING * np.sqrt(amount)


def _local_keys(shares: np.ndarray) -> np.ndarray:
    """For each beat, how likely each key is."""
    window = np.bartlett(2 * KEY_REACH + 1) + 0.1
    nearby = np.stack([np.convolve(column, window)[KEY_REACH:-KEY_REACH] for column in shares.T], axis=1)
    fit = (nearby + KEY_REACH * shares.mean(axis=0)) @ KEY_NOTES.T
    odds = np.exp(fit - fit.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def _basses(beats: Beats, run: Run) -> Iterator[tuple[int, int]]:
    """The beats of a run where its bass changes, with the role of that bass."""
    pitches = beats.bass[run.start : run.stop].tolist()
    roles = [OUTSIDE if pitch == SILENT else int(ROLES[pitch % 12, run.chord]) for pitch in pitches]
    current = next((at for at, role in enumerate(roles) if role != OUTSIDE), None)
    if current is None:
        yield run.start, 0
        return
    # A bass that comes in late, under notes far above it, is the bass from the start.
    lowest = min((at for at, role in enumerate(roles) if role != OUTSIDE), key=pitches.__getitem__)
    current = lowest if pitches[current] - pitches[lowest] > 12 else current
    yield run.start, roles[current]
    for at in range(current + 1, len(pitches)):
        if roles[at] in (0, 1, 3) and beats.held[run.start + at] and pitches[at] - pitches[current] < BASS_LEAP:
            current = at
            yield run.start + at, roles[at]


def _signature(beats: Beats) -> int:
    """The key signature that holds most of the notes."""
    totals = beats.chroma.sum(axis=0)
    return max(range(-6, 7), key=lambda sharps: totals[np.arange(sharps - 1, sharps + 6) * 7 % 12].sum())


def _symbol(offset: float, chord: int, role: int, signature: int) -> Symbol:
    root, quality = CHORDS[chord]
    bass = f"/{SHORTHANDS[quality].split()[role]}" if role else ""
    label = spelt_in(Key.of_signature(signature, "major"), f"{spelt_from(0, root)}:{quality}{bass}")
    return Symbol(offset, label, chord_name(label))
