"""One row of numbers for each step. `networks.likeness` names the columns that it reads apart."""

import numpy as np

from ritornello.segmentation.song import codes as chords
from ritornello.segmentation.song.steps import Steps

_ONE_HOT = np.eye(12, dtype=np.float32)
_HALF_BARS = (np.arange(-16, 16) + 0.5) / 2


def features(steps: Steps, *, phrases: bool = False, detune: int = 0) -> np.ndarray:
    """[steps, columns]. In training, `phrases` marks a song with guessed names, and `detune` mistakes the key."""
    edges, count = steps.edges - steps.edges[0], len(steps.codes)
    starts, durations, total = edges[:-1], np.maximum(np.diff(edges), 1e-3), max(edges[-1], 1e-3)
    codes = chords.transposed(chords.in_c(steps.codes, durations), detune)
    roots, sounds = chords.roots(codes), codes > 0
    bars = durations / steps.bar

    changes = np.append(True, codes[1:] != codes[:-1])
    run = np.cumsum(changes) - 1
    run_edges = np.append(starts[changes], total) / steps.bar
    run_roots = roots[changes]
    leaps = ((run_roots - np.roll(run_roots, 1)) % 12)[run]
    _, kind = np.unique(chords.triads(codes), return_inverse=True)
    _, first, chord = np.unique(codes, return_index=True, return_inverse=True)
    restated = steps.stated & ~changes

    columns = [
        ~sounds,
        np.log(bars).clip(-3, 3),
        np.minimum(bars, 2),
        changes,
        restated,
        ~steps.stated,
        np.log1p(np.maximum(starts / steps.bar - run_edges[run], 0)),
        np.log1p(np.maximum(run_edges[run + 1] - starts / steps.bar, 0)),
        2 * starts / total - 1,
        np.minimum(starts / 100, 4),
        np.minimum((total - starts) / 100, 4),
        np.exp(-starts / 15),
        np.exp((starts - total) / 15),
        np.log(np.bincount(kind, durations)[kind] / total) / 2 + 1,
        np.log(np.bincount(chord, durations)[chord] / total) / 2 + 1,
        first[chord] == np.arange(count),
        (starts - starts[first][chord]) / total,
        codes >> 3 & 1,
        codes >> 4 & 1,
        codes & 0b110000000000 > 0,
        chords.basses(codes) != roots,
    ]
    whole_song = [steps.timed, restated.any(), np.log(steps.bar / 2).clip(-1, 1), phrases]
    sounding = np.searchsorted(edges, starts[:, None] + _HALF_BARS * steps.bar, "right") - 1
    return np.concatenate(
        [
            _ONE_HOT[roots] * sounds[:, None],
            chords.chroma(codes),
            _ONE_HOT[leaps],
            np.array(columns, np.float32).T,
            np.broadcast_to(np.array(whole_song, np.float32), (count, len(whole_song))),
            starts[:, None] / steps.bar,
            sounding,
        ],
        axis=1,
        dtype=np.float32,
    )
