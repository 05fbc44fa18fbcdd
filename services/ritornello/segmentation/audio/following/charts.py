"""Follows a chart's chords through a recording, beat by beat, in whatever key and whatever order of its sections.

It is a semi-Markov model, run twice: the second run knows how long this chart's chords last, and how often the
performance leaves the order of the page.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ritornello.music.harte import NO_CHORD
from ritornello.music.sections import SONG_LABELS
from ritornello.runtime import limits
from ritornello.runtime.calls import checked
from ritornello.runtime.numerics import softmax
from ritornello.segmentation.audio.following.timing import Followed, Stretch, refusal
from ritornello.segmentation.audio.recogniser import Heard, frame_at
from ritornello.segmentation.chart import Chart, Section
from ritornello.segmentation.song import codes as chords
from ritornello.segmentation.song.decoding import LABELS, OPENS

BEATS, LONGEST = 4, 16
"""To a step of the recording, and in a chord before it has to be begun again."""
NONE, ANY = 24, 25
HEARING, NAMING, OPENING, OFF_THE_BAR = 0.9, 0.15, 0.7, (0.0, 1.0, 0.4, 1.0)
"""What the chords and the labels that were heard count for at each beat, and a likely opening for a section's start."""
HOLD, JUMP, BREAK_OFF, ANYWHERE, STRAY, ASTRAY = 6.0, 4.0, 4.0, 25.0, 14.0, 0.07
"""Costs, in log odds; and last the chance of any beat of music that is not on the page."""
WRITTEN_OUT = 25.0
"""The least that a jump costs in a chart that writes its returns out."""
MISHEARD, SPREAD = 0.03, 0.6
"""The least chance of any chord; and in octaves, how far the lengths of chords stray in a chart that is written out."""
A_CHORD = 0.8
"""Given back for each chord played. Each costs the chance of its length, so skipping sections would otherwise pay."""
RATIOS = 2.0 ** np.arange(-4, 5)
KEYS_TRIED, DOUBTFUL, DOUBT_BEATS = 2, 0.25, 32
SURELY_THIS, MOST_REGRET = 0.8, 1.35
"""A page is of other music if it accounts for less than this share of the chords heard, and fits worse than they do by
so many log odds a beat."""


class Page(NamedTuple):
    """Each has an entry for each chord."""

    triads: np.ndarray
    beats: np.ndarray
    """How long it should last."""
    sections: np.ndarray
    labels: np.ndarray


class Played(NamedTuple):
    chord: int
    """-1 for music that is not on the page."""
    first: int
    stop: int


def follow_chart(
    chart: Chart, sections: Sequence[Section], heard: Heard, times: np.ndarray, output: np.ndarray
) -> Followed:
    """`times` are the edges of the recording's steps, and `output` is the section network's for each."""
    beats = np.append(np.linspace(times[:-1], times[1:], BEATS, endpoint=False).T, times[-1]).round(3)
    page, chances = _page(chart, sections), _by_beat(heard, beats)
    limits.FOLLOWED_CELLS.check(len(beats) * len(page.triads))
    names = np.log(np.pad(softmax(output[:, LABELS]), ((0, 0), (0, 1)), constant_values=0.2) + 0.03).repeat(
        BEATS, axis=0
    )
    starts = -np.tile(OFF_THE_BAR, len(output))
    openings = (
        2 * starts + OPENING * output[:, OPENS].clip(-6, 2).repeat(BEATS) * (starts == 0) - OPENING * 6 * (starts < 0)
    )

    def run(shift: int, ratios: np.ndarray, jump: float) -> tuple[float, list[Played], np.ndarray]:
        own = np.where(page.triads < NONE, page.triads // 12 * 12 + (page.triads + shift) % 12, page.triads)
        gains = HEARING * np.log(chances[:, own]) + NAMING * names[:, page.labels]
        return *_best_path(gains, _lasting(page.beats, ratios), page.sections, starts, openings, jump), own

    least = WRITTEN_OUT if _is_written_out(page) else 0
    usual, spread = (len(chances) / page.beats.sum(), SPREAD) if least else (1, 1)
    vague = np.exp(-0.5 * (np.log2(RATIOS / usual) / spread) ** 2)
    tried = {shift: run(shift, vague, max(JUMP, least)) for shift in _likely_keys(page, chances)}
    shift = max(tried, key=lambda shift: tried[shift][0])
    ratios, jump = _habits(tried[shift][1], page, vague)
    total, path, triads = run(shift, ratios, max(jump, least))
    heard_right = np.concatenate([chances[first:stop, triads[chord]] * (chord >= 0) for chord, first, stop in path])
    accounted = heard_right.sum() / chances[:, :ANY].max(axis=1).sum()
    if accounted < SURELY_THIS and _regret(chances, total - A_CHORD * len(path)) > MOST_REGRET:
        raise refusal()
    nearby = np.convolve(
        np.pad(heard_right, DOUBT_BEATS // 2, mode="reflect"), np.ones(DOUBT_BEATS) / DOUBT_BEATS, "valid"
    )
    stretches = [
        Stretch(
            chart.chords[chord].start * (chord >= 0),
            chart.chords[chord].end * (chord >= 0),
            beats[first],
            beats[stop],
            bool(chord >= 0 and nearby[first] > DOUBTFUL),
        )
        for chord, first, stop in path
    ]
    return Followed(stretches, shift)


def _regret(chances: np.ndarray, total: float) -> float:
    return float(np.log(chances[:, :ANY].max(axis=1)).mean() - total / HEARING / len(chances))


def _page(chart: Chart, sections: Sequence[Section]) -> Page:
    codes = chords.triads(np.array([chords.encode(chord.label) for chord in chart.chords]))
    silent = np.where([chord.label == NO_CHORD for chord in chart.chords], NONE, ANY)
    triads = np.where(codes, chords.roots(codes) + 12 * (codes & chords.NOTES == chords.MINOR), silent)
    starts, ends = np.array([chord[:2] for chord in chart.chords]).T
    bar = np.median(np.diff([bar.start for bar in chart.bars]) if len(chart.bars) > 2 else ends - starts)
    places = (np.searchsorted([section.start for section in sections], (starts + ends) / 2) - 1).clip(0)
    named = [SONG_LABELS.index(each.label) if each.label in SONG_LABELS[:-1] else len(SONG_LABELS) for each in sections]
    return Page(triads, BEATS * (ends - starts) / bar, places, np.array(named)[places])


def _is_written_out(page: Page) -> bool:
    """Whether a section other than a verse is on the page a second time."""
    runs = Counter(label for label, _ in groupby(page.labels.tolist()) if label != SONG_LABELS.index("verse"))
    return max(runs.values(), default=0) > 1


def _by_beat(heard: Heard, beats: np.ndarray) -> np.ndarray:
    """The chance of each triad, of none and of any. A chord on the page may be heard as one that shares its notes."""
    edges = frame_at(beats).clip(max=len(heard.chords) - 1)
    totals, stops = (
        np.cumsum(np.pad(heard.triads, ((1, 0), (0, 0))), axis=0, dtype=float),
        np.maximum(edges[1:], edges[:-1] + 1),
    )
    means = (totals[stops] - totals[edges[:-1]]) / (stops - edges[:-1])[:, None]
    major, minor = means[:, :12], means[:, 12:NONE]
    kin = np.hstack(
        [
            3 * minor + np.roll(minor, 3, axis=1) + np.roll(minor, -4, axis=1),
            3 * major + np.roll(major, -3, axis=1) + np.roll(major, 4, axis=1),
        ]
    )
    return np.column_stack([means[:, :NONE] + 0.05 * kin + MISHEARD, means[:, NONE] + 0.03, np.full(len(means), 0.3)])


def _likely_keys(page: Page, chances: np.ndarray) -> list[int]:
    written = np.sqrt(np.bincount(page.triads, page.beats, ANY + 1)[:NONE]).reshape(2, 12)
    sounding = np.sqrt(chances[:, :NONE].mean(axis=0)).reshape(2, 12)
    return np.argsort([-(np.roll(written, shift, axis=1) * sounding).sum() for shift in range(12)])[
        :KEYS_TRIED
    ].tolist()


def _ratio_of(lasts: np.ndarray, should: np.ndarray) -> np.ndarray:
    return (np.rint(np.log2(lasts / should)).clip(-4, 4) + 4).astype(int)


def _lasting(beats: np.ndarray, ratios: np.ndarray) -> np.ndarray:
    """The log chance of each length, from the longest down, for each chord."""
    lengths = np.arange(LONGEST, 0, -1)[:, None]
    odd = np.abs(np.log2(lengths / beats) - np.rint(np.log2(lengths / beats))) > 0.1
    return np.log(ratios[_ratio_of(lengths, beats)] / ratios.sum() + 1e-3) - 1.2 * odd + A_CHORD


def _habits(path: list[Played], page: Page, vague: np.ndarray) -> tuple[np.ndarray, float]:
    chord, first, stop = np.array([each for each in path if each.chord >= 0] or [Played(0, 0, 1)]).T
    counts = np.bincount(_ratio_of(stop - first, page.beats[chord]), minlength=len(RATIOS)) + 2 * vague
    turns = np.diff(page.sections, prepend=-1)[chord[1:]] != 0
    jumps = (np.diff(chord)[turns] != 1).sum()
    return counts, float(np.log((turns.sum() - jumps + 1) * (page.sections[-1] + 1) / (jumps + 0.2)))


def _best_path(
    gains: np.ndarray, lasting: np.ndarray, sections: np.ndarray, starts: np.ndarray, openings: np.ndarray, jump: float
) -> tuple[float, list[Played]]:
    count, size = gains.shape
    is_first = np.diff(sections, prepend=-1) != 0
    firsts, lasts, jump = np.flatnonzero(is_first), np.flatnonzero(np.roll(is_first, -1)), max(jump, 0.5)
    anywhere = max(ANYWHERE, jump + BREAK_OFF)
    so_far, astray = (
        np.cumsum(np.pad(gains, ((1, 0), (0, 0))), axis=0, dtype=np.float32),
        HEARING * np.log(ASTRAY) - 2 * NAMING,
    )
    ended, strayed = np.full((count + 1, size), -np.inf, np.float32), np.full(count + 1, -np.inf)
    begun = np.full((LONGEST + count, size), -np.inf, np.float32)

    def ways_in(beat: int) -> tuple[np.ndarray, np.ndarray]:
        """For each chord, the best from the one before it or from itself; and the best from anywhere else."""
        if not beat:
            return np.where(np.arange(size), -np.inf, 0), np.where(is_first, -jump, -anywhere)
        row, best = ended[beat], ended[beat].max()
        near = row - HOLD
        np.maximum(near[1:], row[:-1], out=near[1:])
        far = np.full(size, max(best, strayed[beat]) - anywhere, np.float32)
        far[firsts] = max(row[lasts].max() - jump, best - jump - BREAK_OFF, strayed[beat] - jump / 2)
        return near, far

    strayed[0] = -STRAY / 2
    for beat in checked(range(count)):
        entering = np.maximum(*ways_in(beat)) + starts[beat]
        entering[firsts] += (openings[beat] - starts[beat]) * bool(beat)
        begun[LONGEST + beat] = entering - so_far[beat]
        ended[beat + 1] = (begun[beat + 1 : LONGEST + beat + 1] + lasting).max(axis=0) + so_far[beat + 1]
        strayed[beat + 1] = max(strayed[beat], ended[beat].max() - STRAY) + astray

    finals = ended[count] - np.where(sections == sections[-1], 0, jump)
    total, chord = max((float(finals.max()), int(finals.argmax())), (float(strayed[count]), -1))
    path, beat = [], count
    while beat:
        if chord < 0:
            first = next((at for at in range(beat - 1, 0, -1) if ended[at].max() - STRAY >= strayed[at]), 0)
            before = int(ended[first].argmax())
        else:
            first = beat - LONGEST + int((begun[beat : LONGEST + beat, chord] + lasting[:, chord]).argmax())
            costs = np.full(size + 1, jump + BREAK_OFF if is_first[chord] else anywhere)
            if is_first[chord]:
                costs[lasts], costs[-1] = jump, jump / 2
            costs[chord] = min(costs[chord], HOLD)
            costs[chord - 1 if chord else slice(0)] = 0
            before = int((np.append(ended[first], strayed[first]) - costs).argmax())
        path.append(Played(chord, first, beat))
        chord, beat = before if before < size else -1, first
    return total, path[::-1]
