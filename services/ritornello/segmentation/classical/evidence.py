"""What speaks for a boundary at each edge between steps. Every array has an entry for each edge, both ends included."""

import numpy as np

from ritornello.segmentation.classical.matching import Matches
from ritornello.segmentation.classical.repeats import Folding
from ritornello.segmentation.classical.steps import Steps
from ritornello.segmentation.harmony.key_finding import Quality

FAR = 0.25
"""The least share of the movement between a passage and what counts as its return."""
NEAR, WIDE = 0.02, 0.07
PHRASE = range(4, 25)
"""The lengths, in steps, of phrases that may be repeated at once."""
TENTHS = 10
"""Lengths are shares of the piece. Counted in tenths, they are of a size with the other evidence."""
USUAL_EXACT_RETURN = 0.2
EXPOSITION_ENDS_BY, ENOUGH_AWAY_EARLY, ENOUGH_AWAY_AFTERWARDS = 0.45, 0.2, 0.05


def clock(steps: Steps) -> np.ndarray:
    """The time of each edge, from 0 to 1."""
    times = np.concatenate([[0], steps.lengths.cumsum(dtype=float)])
    return times / times[-1]


def evidence(folding: Folding, found: Matches, minor: bool) -> dict[str, np.ndarray]:
    steps = folding.written
    return _of_chords(steps, minor) | _of_keys(steps, minor) | _of_returns(steps, found) | _of_repeats(folding)


def _of_chords(steps: Steps, minor: bool) -> dict[str, np.ndarray]:
    times = clock(steps)
    at_rest = (steps.basses == steps.roots) & np.isin(steps.qualities, (Quality.MAJOR, Quality.MINOR))
    tonic = (steps.roots == 0) & (steps.qualities != Quality.DOMINANT)
    dominant = (steps.roots == 7) & (steps.qualities <= Quality.DOMINANT)
    closes = at_rest & (steps.roots == steps.keys % 12)
    chroma, changes = steps.chroma(), steps.changes()
    before, after = _windows(chroma, times, 2 * NEAR)
    fresh = _integral(chroma, times)
    unheard = (_at(fresh, times, times + NEAR) - fresh) / NEAR * (before < 0.02)
    return {
        "tonic": _next(tonic),
        "after_tonic": _last(tonic & at_rest),
        "after_dominant": _last(dominant),
        "after_pedal": _windows(steps.basses == 7, times, NEAR)[0],
        "after_close": _last(closes),
        "after_close_away": _last(at_rest & np.isin(steps.roots, (7, 3) if minor else (7,))),
        "after_cadences": _windows(closes, times, NEAR)[0],
        "after_long": _last(np.clip(np.log2(steps.lengths), -1, 1)),
        "after_held": _last(~changes),
        "change": _next(changes),
        "contrast": np.abs(after - before).sum(axis=1) / 3,
        "new_notes": np.minimum(unheard.sum(axis=1), 1),
        "in_metre": _in_metre(steps),
    }


def _of_keys(steps: Steps, minor: bool) -> dict[str, np.ndarray]:
    times = clock(steps)
    home = steps.keys == 12 * minor
    on_tonic = steps.keys % 12 == 0
    second = np.isin(steps.keys, (3, 19, 8) if minor else (7,))
    away = _integral(second, times)
    away_early = min(np.interp(EXPOSITION_ENDS_BY, times, away), ENOUGH_AWAY_EARLY)
    away_afterwards = np.minimum(away[-1] - away, ENOUGH_AWAY_AFTERWARDS)
    modulates = np.diff(steps.keys, prepend=steps.keys[0]) != 0
    return {
        "modulation": _next(modulates),
        "home_before": _windows(home, times, WIDE)[0],
        "home_after": _windows(home, times, WIDE)[1],
        "home_so_far": _surplus(on_tonic, times),
        "second_key_before": _windows(second, times, WIDE)[0],
        "second_key_after": _windows(second, times, WIDE)[1],
        "second_key_so_far": _surplus(second, times),
        "second_key_avoided": TENTHS * (away_early - away_afterwards),
    }


def _of_returns(steps: Steps, found: Matches) -> dict[str, np.ndarray]:
    times = clock(steps)
    far = times - times[:, None] >= FAR
    ahead, behind = np.maximum(found.ahead, found.moved_ahead), np.maximum(found.behind, found.moved_behind)
    same, moved = np.minimum(found.ahead, found.behind) * far, np.minimum(found.moved_ahead, found.moved_behind) * far
    through = np.maximum(same, moved)
    only_moved = _clear(moved.max(axis=0)) - _clear(same.max(axis=0))
    phrases = np.triu(np.tril(np.ones_like(far), PHRASE[-1]), PHRASE[0])
    return {
        "will_return": (ahead * far).max(axis=1),
        "will_return_before": (behind * far).max(axis=1),
        "will_return_so_far": _surplus(_clear(through.max(axis=1))[:-1], times),
        "has_returned": (ahead * far).max(axis=0),
        "has_returned_before": (behind * far).max(axis=0),
        "has_returned_so_far": _surplus(_clear(through.max(axis=0))[:-1], times),
        "moved_returns_after": TENTHS * _still_to_come(np.maximum(only_moved, 0), times),
        "exact_return": TENTHS * (_still_to_come(_clear(same.max(axis=0)), times) - USUAL_EXACT_RETURN),
        "main_theme": ahead[0],
        "starts_phrase": ((ahead - behind) * phrases).max(axis=1),
        "ends_phrase": ((found.behind - found.ahead) * phrases).max(axis=0),
    }


def _still_to_come(values: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The integral from each edge to the end."""
    total = _integral(values[:-1], times)
    return total[-1] - total


def _of_repeats(folding: Folding) -> dict[str, np.ndarray]:
    times = clock(folding.written)
    edges = np.arange(len(times))
    starts, ends, near_end, inside = np.zeros((4, len(times)))
    for repeat in folding.repeats:
        start, end = folding.places[[repeat.second, repeat.end]]
        size = min(1, 5 * (times[end] - times[start]))
        starts[start] = ends[end] = size
        near_end += size * np.exp(-np.abs(edges - end) / 4)
        inside[start + 1 : max(end - 4, 0)] = size
    return {"starts_repeat": starts, "ends_repeat": ends, "near_repeat_end": near_end, "inside_repeat": inside}


def _in_metre(steps: Steps) -> np.ndarray:
    """How many of the first onsets fall on onsets again when moved to each edge: most do after whole bars."""
    onsets = np.concatenate([[0], steps.lengths.cumsum(dtype=float)])
    moved = onsets[:, None] + onsets[1:25]
    nearest = onsets[np.minimum(onsets.searchsorted(moved - 0.07), len(onsets) - 1)]
    shares = (nearest - moved < 0.07).mean(axis=1)
    return shares - shares.mean()


def _clear(match: np.ndarray) -> np.ndarray:
    """From 0 for what chance gives to 1 for a plain return."""
    return np.clip((match - 0.3) / 0.3, 0, 1)


def _next(values: np.ndarray) -> np.ndarray:
    return np.pad(values.astype(float), (0, 1))


def _last(values: np.ndarray) -> np.ndarray:
    return np.pad(values.astype(float), (1, 0))


def _integral(values: np.ndarray, times: np.ndarray) -> np.ndarray:
    return np.insert((values.T * np.diff(times)).T.cumsum(axis=0), 0, 0, axis=0)


def _at(integral: np.ndarray, times: np.ndarray, when: np.ndarray) -> np.ndarray:
    return np.apply_along_axis(lambda column: np.interp(when, times, column), 0, integral)


def _windows(values: np.ndarray, times: np.ndarray, width: float) -> tuple[np.ndarray, np.ndarray]:
    """The means over `width` before and after each edge."""
    total = _integral(values, times)
    return (total - _at(total, times, times - width)) / width, (_at(total, times, times + width) - total) / width


def _surplus(values: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Peaks where a stretch that has the quality gives way to one that lacks it."""
    return 10 * _integral(values - 0.5, times)
