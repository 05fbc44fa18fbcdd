"""Follows a score's notes through a recording.

A coarse pass finds which measures are played, and in which order. The notes are then laid out at the tempo that it
found, and warped onto the sound within a narrow band.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ritornello.runtime import calls
from ritornello.segmentation.audio.following import piano_roll
from ritornello.segmentation.audio.following.piano_roll import STEP
from ritornello.segmentation.audio.following.timing import Followed, Stretch, refusal
from ritornello.segmentation.chart import Notation

POOLED, MOST_FRAMES = 8, 4500
"""The fine frames in a coarse one, and the most coarse frames, which bounds the memory."""
PACES = np.array([0.12, 0.0, 0.06, 0.25], np.float32)
"""What it costs to go on by so many states in a frame."""
REPEAT, CUT, OUTSIDE = 0.5, 9.0, 0.25
"""What it costs to take a jump that the score has and one that it lacks, and how well anything fits before or after."""
BANDS, FINE_PACES, ATTACKS = (80, 24), np.array([0.12, 0.0, 0.1, 0.25], np.float32), 1.0
LEAST_FIT, DOUBTFUL, DOUBT_SECONDS = 0.58, 0.5, 4.0


class Notes(NamedTuple):
    """Of some measures, end to end, in quarters."""

    starts: np.ndarray
    ends: np.ndarray
    pitches: np.ndarray
    struck: np.ndarray
    edges: np.ndarray
    """Of the measures."""

    def roll(self, positions: np.ndarray, frames: np.ndarray, count: int, step: float) -> tuple[np.ndarray, np.ndarray]:
        starts, ends = (np.interp(times, positions, frames) for times in self[:2])
        return piano_roll.of_notes(starts, ends, self.pitches, self.struck, count, step)


def follow_score(notation: Notation, samples: np.ndarray) -> Followed:
    calls.progress("Following the score", 0, 1)
    sounding, struck = piano_roll.of_sound(samples)
    pooled = max(POOLED, -(-len(sounding) // MOST_FRAMES))
    coarse = piano_roll.harmony(np.add.reduceat(sounding, range(0, len(sounding), pooled)) / np.float32(pooled))
    shift, measures, positions, frames, fits = _route(notation, coarse, pooled * STEP)
    if fit(fits, len(coarse)) < LEAST_FIT:
        raise refusal()
    notes = _notes(notation, measures, shift)
    heard = np.hstack([piano_roll.harmony(sounding), ATTACKS * piano_roll.attacks(struck, STEP)])
    marks = np.union1d(notes.starts, notes.edges)
    times = np.interp(marks, positions, frames * pooled)
    for band in BANDS:
        times = _evened(times, marks, 2 * band)
        sounding, struck = notes.roll(marks, times, len(heard), STEP)
        written = np.hstack([piano_roll.harmony(sounding), piano_roll.attacks(struck, STEP)])
        times = _warped(heard, written, band, times)
    seconds = (np.interp(notes.edges, marks, times) * STEP).clip(0, len(samples) / piano_roll.RATE).round(3)
    reach = round(DOUBT_SECONDS / pooled / STEP)
    nearby = np.convolve(np.pad(fits, reach, mode="reflect"), np.ones(2 * reach + 1) / (2 * reach + 1), "valid")
    sure = (
        np.interp((seconds[:-1] + seconds[1:]) / 2, (frames[0] + np.arange(len(fits))) * pooled * STEP, nearby)
        > DOUBTFUL
    )
    spans = zip(_places(notation, measures), pairwise(seconds.tolist()), sure.tolist(), strict=True)
    return Followed([Stretch(*place, *span, each) for place, span, each in spans if span[1] > span[0]], shift % 12)


def fit(fits: np.ndarray, frames: int) -> float:
    """How well the score fits where it is found, and less if that is only a scrap of the recording."""
    return float(fits.mean() * min(1, 4 * len(fits) / frames)) if len(fits) > 8 else 0.0


def _notes(notation: Notation, measures: list[int], shift: int = 0) -> Notes:
    score = notation.score
    table = np.array(score.notes, float)
    table = table[table[:, 0].argsort(kind="stable")]
    bounds, edges = (
        table[:, 0].searchsorted(range(len(score.measures) + 1)),
        np.cumsum([0, *(score.measures[at].length for at in measures)]),
    )
    rows = np.vstack(
        [table[bounds[at] : bounds[at + 1]] + edge * np.eye(5)[1] for at, edge in zip(measures, edges, strict=False)]
    )
    _, starts, lengths, pitches, tied = rows.T
    return Notes(starts.round(5), starts + lengths, (pitches.astype(int) + shift).clip(0, 127), tied == 0, edges)


def _route(
    notation: Notation, heard: np.ndarray, step: float
) -> tuple[int, list[int], np.ndarray, np.ndarray, np.ndarray]:
    """The transposition, the measures played, some positions in those with their frames, and the fit at each frame."""
    written = list(range(len(notation.score.measures)))
    notes = _notes(notation, written)
    marks = np.union1d(notes.starts, notes.edges)
    # A slow passage has more notes to the quarter, so time is shared out by notes as well as by length.
    effort = 0.5 * marks / marks[-1] + 0.5 * np.arange(len(marks)) / (len(marks) - 1)
    shares = np.diff(np.interp(notes.edges, marks, effort))
    sizes = np.maximum(np.rint(shares * len(heard) / (0.6 * shares[list(notation.order)].sum() + 0.4)), 2).astype(int)
    leads_on = set(pairwise(notation.order))
    gaps = np.array([0 if (at, at + 1) in leads_on else len(PACES) for at in written])
    firsts = np.cumsum(sizes + gaps) - sizes - gaps
    measure_of = np.repeat(
        np.column_stack([written, np.full(len(written), -1)]), np.column_stack([sizes, gaps]).ravel()
    )
    inside = np.flatnonzero(measure_of >= 0)
    positions = np.interp(
        np.interp(np.arange(len(inside) + 1), np.append(0, sizes.cumsum()), np.append(0, shares.cumsum())),
        effort,
        marks,
    )

    def template(shift: int) -> np.ndarray:
        moved = notes._replace(pitches=(notes.pitches + shift).clip(0, 127))
        return piano_roll.harmony(moved.roll(positions, np.arange(len(positions)) - 0.3, len(inside), step)[0])

    plain = template(0)
    shift = _transposition(heard, plain)
    gains = np.full((len(heard), len(measure_of)), -np.inf, np.float32)
    gains[:, inside] = heard @ (template(shift) if shift else plain).T
    jumps = np.array(
        [(firsts[one] + sizes[one] - 1, firsts[two]) for one, two in leads_on if two != one + 1], int
    ).reshape(-1, 2)
    ends = (firsts + sizes - 1)[[notation.order[-1], *(at for at in written if notation.score.measures[at].fine), -1]]
    first, path = _best_path(gains, jumps, firsts, ends)
    states, measures, places = inside.searchsorted(path), list[int](), []
    offset = 0.0
    for before, state in pairwise([-1, *path.tolist()]):
        if state < before or before < 0 or measure_of[state] != measure_of[before]:
            passed = (
                range(measure_of[before] + 1, measure_of[state])
                if before >= 0 and 0 < state - before < len(PACES)
                else []
            )
            for measure in (*passed, int(measure_of[state])):
                offset += notation.score.measures[measures[-1]].length if measures else 0
                measures.append(measure)
        places.append(offset - notes.edges[measures[-1]])
    reached = np.append(
        places + (positions[states] + positions[states + 1]) / 2, offset + notation.score.measures[measures[-1]].length
    )
    reached, frames = np.append(0, reached), first + np.array([0, *np.arange(len(path)) + 0.5, len(path)])
    distinct, which = np.unique(reached, return_inverse=True)
    fits = np.einsum("ij,ij->i", heard[first : first + len(path)], (template(shift) if shift else plain)[states])
    return shift, measures, distinct, np.bincount(which, frames) / np.bincount(which), fits


def _transposition(heard: np.ndarray, written: np.ndarray) -> int:
    """A semitone down is the pitch of old instruments; songs are sung in any key."""
    few, some = heard[:: len(heard) // 200 + 1, -12:], written[:: len(written) // 1500 + 1, -12:]
    fits = {
        shift: np.sort(few @ np.roll(some, shift, axis=1).T, axis=1)[:, -max(len(some) // 50, 1) :].mean()
        for shift in range(-6, 6)
    }
    return max(fits, key=lambda shift: fits[shift] + 0.01 * (not shift))


def _best_path(totals: np.ndarray, jumps: np.ndarray, firsts: np.ndarray, ends: np.ndarray) -> tuple[int, np.ndarray]:
    """The frame at which the score is taken up, and the state at each frame until it is left. Uses up `totals`."""
    count, size = totals.shape
    totals -= OUTSIDE
    entering, leaving = np.full((2, size), -CUT, np.float32)
    entering[0] = leaving[ends] = 0
    totals[0] += entering
    for frame in calls.checked(range(1, count)):
        before = totals[frame - 1]
        best = before - PACES[0]
        for pace in range(1, len(PACES)):
            np.maximum(best[pace:], before[:-pace] - PACES[pace], out=best[pace:])
        np.maximum.at(best, jumps[:, 1], before[jumps[:, 0]] - REPEAT)
        best[firsts] = np.maximum(best[firsts], max(before.max(), 0) - CUT)
        best[0] = max(best[0], 0)
        totals[frame] += best
    last = int(np.argmax([(row + leaving).max() for row in totals]))
    path = [int((totals[last] + leaving).argmax())]
    for frame in range(last - 1, -1, -1):
        state, before = path[-1], totals[frame]
        ways = [(before[state - pace] - PACES[pace], state - pace) for pace in range(min(len(PACES), state + 1))]
        ways += [(before[source] - REPEAT, source) for source in jumps[jumps[:, 1] == state, 0]]
        if firsts[min(int(firsts.searchsorted(state)), len(firsts) - 1)] == state:
            ways += [(before.max() - CUT, before.argmax()), (entering[state], -1)]
        if (state := int(max(ways)[1])) < 0:
            break
        path.append(state)
    return last + 1 - len(path), np.array(path[::-1])


def _evened(times: np.ndarray, marks: np.ndarray, frames: int) -> np.ndarray:
    """With a steady tempo within each stretch of about so many frames."""
    kept = np.union1d(times.searchsorted(np.arange(times[0], times[-1], frames / 4)), [0, len(times) - 1])
    return np.interp(marks, marks[kept], times[kept])


def _warped(heard: np.ndarray, written: np.ndarray, band: int, times: np.ndarray) -> np.ndarray:
    """The frames of the sound at which these frames of the score are, by dynamic time warping within a band."""
    totals, padded = np.empty((len(heard), 2 * band + 1), np.float32), np.pad(written, ((band, band), (0, 0)))
    for first in range(0, len(heard), 256):
        block = heard[first : first + 256] @ padded[first : first + 256 + 2 * band].T
        totals[first : first + 256] = np.lib.stride_tricks.sliding_window_view(block.ravel(), 2 * band + 1)[
            :: block.shape[1] + 1
        ]
    edged = np.full(2 * band + 4, -np.inf, np.float32)
    ways, costs = np.lib.stride_tricks.sliding_window_view(edged, 2 * band + 1)[::-1], FINE_PACES[:, None]
    paces = np.zeros(totals.shape, np.int8)
    for frame in calls.checked(range(1, len(heard)), 2048):
        edged[2:-1] = totals[frame - 1]
        options = ways - costs
        paces[frame] = options.argmax(axis=0)
        totals[frame] += options.max(axis=0)
    offsets = [int(totals[-1].argmax())]
    for row in paces[:0:-1]:
        offsets.append(offsets[-1] + 1 - int(row[offsets[-1]]))
    reached = np.arange(len(heard)) + np.array(offsets[::-1]) - band
    return np.maximum.accumulate(reached.searchsorted(np.rint(times)) + np.arange(len(times)) * 1e-4)


def _places(notation: Notation, measures: list[int]) -> Iterator[tuple[float, float]]:
    """Where each measure is in the piece with all its repeats: the next time that it comes there, or else the last."""
    times: dict[int, list[int]] = defaultdict(list)
    for at, measure in enumerate(notation.order):
        times[measure].append(at)
    at = -1
    for measure in measures:
        if own := times[measure]:
            at = own[min(bisect_left(own, at + 1), len(own) - 1)]
        yield (notation.starts[at], notation.starts[at + 1]) if own else (0, 0)
