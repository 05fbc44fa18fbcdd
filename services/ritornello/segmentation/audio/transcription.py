"""From what was heard to a chart in seconds."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ritornello.music.chord_names import chord_name, spelt_in
from ritornello.music.harte import NO_CHORD
from ritornello.music.keys import Key
from ritornello.runtime.calls import checked
from ritornello.runtime.errors import Notice, RitornelloError
from ritornello.segmentation.audio.bars import bar_lines
from ritornello.segmentation.audio.recogniser import QUALITIES, Heard, frame_at, time_of
from ritornello.segmentation.chart import Bar, Chart, Chord
from ritornello.segmentation.harmony.key_finding import find_key

SMOOTHING, CHANGE_COST = 0.5, 0.3
"""Neighbouring frames say much the same, so each counts for less than one."""
SURELY_MORE = 0.6
"""The share of a triad's chance that a seventh needs in order to be named."""
LEAST_MUSIC, SETTLED = 0.2, 21
"""The share of a recording that must have chords, and the frames over which that is judged."""
NEAR_A_BEAT = 0.2
INFERRED = Notice("inferred_chords", "the chords were recognised from the sound; expect about one in five to be wrong")


def transcribe(heard: Heard, seconds: float, format: str) -> Chart:
    music = music_in(heard)
    lines, triads = bar_lines(heard, music), _triads(heard, music)
    start, end = (
        float(time_of(np.array(music.start))) * bool(music.start),
        min(float(time_of(np.array(music.stop))), seconds),
    )
    lines = lines[(lines > start - NEAR_A_BEAT) & (lines < end - 2 * NEAR_A_BEAT)].round(3)
    start = lines[0] if len(lines) and lines[0] < start + 2 * NEAR_A_BEAT else round(start, 3)
    changes = _on_beats(time_of(music.start + 1 + np.flatnonzero(np.diff(triads))), lines)
    edges = np.unique([start, *changes[(changes > start) & (changes < end - NEAR_A_BEAT)], round(end, 3)]).tolist()
    names = [_name(heard, triads, music.start, *frame_at(np.array(span))) for span in pairwise(edges)]
    cuts = np.union1d(edges, lines).tolist()
    chords = (Chord(*span, names[np.searchsorted(edges, span[0], "right") - 1]) for span in pairwise(cuts))
    starts = np.union1d([start], lines).tolist()
    bars = tuple(Bar(time, number) for number, time in enumerate(starts, int(start in lines)))
    return _spelt_in_its_key(Chart(tuple(chords), "seconds", format, bars=bars, inferred=True, warnings=(INFERRED,)))


def music_in(heard: Heard) -> slice:
    """The frames without the silence, the talk or the applause at either end."""
    padded = np.pad(heard.chords[:, -1], SETTLED // 2, mode="edge")
    sounding = np.convolve(padded, np.ones(SETTLED) / SETTLED, "valid") < 0.5
    if sounding.mean() < LEAST_MUSIC:
        raise RitornelloError("no music was heard in this recording, only speech, noise or silence")
    first, last = np.flatnonzero(sounding)[[0, -1]]
    # A song may begin or end with drums alone.
    for frame in np.flatnonzero(heard.bar_chances > 0.15)[::-1]:
        first = frame if first - 4 * SETTLED < frame < first else first
    for frame in np.flatnonzero(heard.bar_chances > 0.15):
        last = min(frame + SETTLED, len(sounding) - 1) if last < frame < last + 4 * SETTLED else last
    return slice(int(first), int(last) + 1)


def _triads(heard: Heard, music: slice) -> np.ndarray:
    """The likeliest at each frame, by Viterbi. A change costs little where the network hears one."""
    totals, costs = SMOOTHING * np.log(heard.triads[music] + 1e-3), CHANGE_COST - heard.change[music].clip(-6, 0)
    for frame in checked(range(1, len(totals)), 2048):
        totals[frame] += np.maximum(totals[frame - 1], totals[frame - 1].max() - costs[frame])
    path = totals.argmax(axis=1)
    stays = totals[:-1] > (totals[:-1].max(axis=1) - costs[1:])[:, None]
    for frame in range(len(path) - 2, -1, -1):
        if stays[frame, path[frame + 1]]:
            path[frame] = path[frame + 1]
    return path


def _on_beats(times: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """Moved to a bar line, or to a half, a third or a quarter of a bar, if one is near."""
    if len(lines) < 2:
        return times.round(3)
    bar = (lines.searchsorted(times) - 1).clip(0, len(lines) - 2)
    beats = lines[bar, None] + np.diff(lines)[bar, None] * [0, 1, 1 / 2, 1 / 4, 3 / 4, 1 / 3, 2 / 3]
    away = np.abs(beats - times[:, None]) / [1.5, 1.5, 1, 0.6, 0.6, 0.4, 0.4]
    return np.where(away.min(axis=1) < NEAR_A_BEAT, beats[np.arange(len(times)), away.argmin(axis=1)], times).round(3)


def _name(heard: Heard, triads: np.ndarray, offset: int, first: int, stop: int) -> str:
    first = min(max(first, offset), offset + len(triads) - 1)
    stop = max(stop, first + 1)
    minor, root = divmod(int(np.bincount(triads[first - offset : stop - offset]).argmax()), 12)
    if minor > 1:
        return NO_CHORD
    kinds = slice(root * len(QUALITIES) + 3 * minor, root * len(QUALITIES) + 3 * minor + 3)
    chances = heard.chords[first:stop, kinds].sum(axis=0)
    kind = int(chances.argmax()) if chances.max() > SURELY_MORE * chances.sum() else 0
    return f"{Key.usual(root, minor=False).tonic}:{QUALITIES[3 * minor + kind]}"


def _spelt_in_its_key(chart: Chart) -> Chart:
    if not (key := find_key(chart)):
        raise RitornelloError("no chords were heard in this recording")
    labels = (spelt_in(key, chord.label) for chord in chart.chords)
    spelt = (Chord(*chord[:2], label, chord_name(label)) for chord, label in zip(chart.chords, labels, strict=True))
    return replace(chart, chords=tuple(spelt))
