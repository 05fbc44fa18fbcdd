"""The bar lines of a recording: the likeliest that keep a steady tempo, with now and then half a bar."""

import numpy as np

from ritornello.runtime.calls import checked
from ritornello.segmentation.audio.recogniser import Heard, time_of

PERIODS = np.arange(12, 48)
"""In frames: from 1.1 to 4.4 seconds."""
EAGERNESS, STEADINESS, NEW_TEMPO, HALF_BAR = 2.0, 150.0, 14.0, 4.0
"""In log odds: a bar line's gain, the cost of a squared change in log tempo, its most, and the cost of half a bar."""
_CHANGES = np.minimum(STEADINESS * np.log(PERIODS[:, None] / PERIODS) ** 2, NEW_TEMPO)
_BLOCK, _REACH = PERIODS[0] // 2, PERIODS[-1]


def bar_lines(heard: Heard, music: slice) -> np.ndarray:
    """In seconds, within the frames that have music."""
    gains, tempos = heard.bar_line[music] + EAGERNESS, np.arange(len(PERIODS))
    best = np.full((_REACH + len(gains) + _BLOCK, len(PERIODS)), -np.inf)
    best[:_REACH] = 0
    came_from = np.zeros(best.shape, np.int8)
    for first in checked(range(0, len(gains), _BLOCK)):
        frames = _REACH + np.arange(first, min(first + _BLOCK, len(gains)))[:, None]
        options = best[frames - PERIODS] - _CHANGES
        whole, half = options.max(axis=2), best[frames - PERIODS // 2, tempos] - HALF_BAR
        came_from[frames[:, 0]] = np.where(half > whole, -1, options.argmax(axis=2))
        best[frames[:, 0]] = np.maximum(whole, half) + gains[frames - _REACH]
    end = _REACH + len(gains)
    last = np.where(np.arange(-_REACH, 0)[:, None] >= -PERIODS, best[end - _REACH : end], -np.inf)
    frame, tempo = np.unravel_index(last.argmax(), last.shape)
    found, frame = [], frame + end - _REACH
    while frame >= _REACH:
        found.append(frame - _REACH + music.start)
        before = came_from[frame, tempo]
        frame, tempo = (frame - PERIODS[tempo] // 2, tempo) if before < 0 else (frame - PERIODS[tempo], before)
    return _evened(time_of(np.array(found[::-1], float)))


def _evened(times: np.ndarray) -> np.ndarray:
    """Frames are coarse, and where the tempo is steady a line's neighbours know its place too."""
    bend = np.pad(np.diff(times, 2), 1)[: len(times)]
    return times + np.where(np.abs(bend) < 0.3, bend / 3, 0)
