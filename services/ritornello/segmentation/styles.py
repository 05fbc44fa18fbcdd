"""Whether a piece is a pop song, a tune or a classical movement, by its length and the habits of its chords."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from ritornello.runtime.models import locate, read_manifest
from ritornello.runtime.numerics import softmax
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.networks.serving import SHIPPED
from ritornello.segmentation.song import codes as chords
from ritornello.segmentation.tune.bars import BLUES, FEWEST, MOST, bars_of, is_blues

NAME, ARRAYS = "styles", "weights.safetensors"
STYLES = POP, TUNE, CLASSICAL = ("pop", "tune", "classical")
LAGS = (2, 4, 8, 12, 16)


@dataclass(frozen=True)
class StyleChooser:
    """One hidden layer. The last row of each array is its bias."""

    hidden: np.ndarray
    output: np.ndarray
    fingerprint: str = ""

    @classmethod
    def load(cls, models: Path | None) -> "StyleChooser":
        manifest = read_manifest(folder := locate(NAME, SHIPPED, models), NAME)
        return cls(**load_file(folder / ARRAYS), fingerprint=manifest.fingerprint)

    def chances(self, chart: Chart, leaning: float = 0) -> dict[str, float]:
        """`leaning` is what else speaks for a classical movement, in log odds."""
        if _is_written_blues(chart):
            return {style: float(style == TUNE) for style in STYLES}
        hidden = np.maximum(np.append(habits(chart), 1) @ self.hidden, 0)
        scores = np.append(hidden, 1) @ self.output + leaning * np.equal(STYLES, CLASSICAL)
        return dict(zip(STYLES, softmax(scores).tolist(), strict=True))


def habits(chart: Chart) -> np.ndarray:
    codes = np.array([chords.encode(chord.label) for chord in chart.chords])
    sounding = codes[codes > 0] if codes.any() else codes
    changes = sounding[np.append(True, sounding[1:] != sounding[:-1])]
    triads, roots = chords.triads(changes), chords.roots(changes)
    leaps = np.diff(roots, append=roots[:1]) % 12
    runs, variety = triads, []
    for reach in (1, 2, 4):  # Of the runs of two, four and eight chords, how many differ.
        runs = runs * 1_000_003 + np.roll(runs, reach)
        variety.append(len(set(runs.tolist())) / len(runs))
    notes = changes & chords.NOTES
    tones = np.sort(chords.chroma(changes).mean(axis=0))
    shares = [
        chords.basses(changes) != roots,
        notes & 0b11001000 == 0b01001000,
        notes & 0b10000010000 == 0b10000010000,
        notes & 0b10000001000 == 0b10000001000,
        notes & 0b100000000000 > 0,
        notes & 0b11000 == 0,
        notes == chords.MINOR,
        roots == roots[-1],
        triads == np.roll(triads, 4),
        *(leaps == leap for leap in (0, 5, 7, 2, 10, 9)),
    ]
    whole = [
        np.log(len(changes)) / 2,
        np.log(len(set(changes.tolist()))),
        np.log(len(set(roots.tolist()))),
        4 * tones[:5].sum(),
        roots[0] == roots[-1],
        leaps[-2:][0] == 5,
        chart.inferred,
        3 * _is_engraved_in_parts(chart),
        chart.unit == "seconds",
    ]
    return np.concatenate([3 * np.mean(shares, axis=1), np.multiply(variety, 2), whole, _of_bars(chart)])


def _is_written_blues(chart: Chart) -> bool:
    """Twelve bars on the page, or a list of twelve chords, however often they are played."""
    size = len(BLUES)
    if chart.unit == "positions":
        labels = [chord.label for chord in chart.chords]
        return labels[size:] == labels[:-size] and is_blues(np.array(list(map(chords.encode, labels[:size]))))
    return len({bar.number for bar in chart.bars} - {0}) == size and is_blues(bars_of(chart).codes[:size, 0])


def _is_engraved_in_parts(chart: Chart) -> bool:
    """A score with no chord symbols, and more than a tune in it."""
    if not (chart.inferred and chart.format in ("musicxml", "mxl")):
        return False
    notes = chart.notation.score.notes[:2000] if chart.notation else []
    return len({note[:2] for note in notes}) <= 0.9 * len(notes)


def _of_bars(chart: Chart) -> np.ndarray:
    """For a chart with bars: how many, how many in one time through, and how often they come again."""
    if len(chart.bars) < 2 or chart.unit == "seconds":
        return np.zeros(8 + len(LAGS))
    triads = chords.triads(bars_of(chart).codes)
    count = len(triads)
    again = [2 * (triads[lag:] == triads[:-lag]).all(axis=1).mean() if lag < count else 0 for lag in LAGS]
    changes = 3 * (np.diff(triads.ravel()) != 0).mean()
    return np.array(
        [
            1,
            np.log(len(chart.bars) / 32),
            np.log(count / 32),
            FEWEST <= count <= MOST,
            count % 8 == 0,
            count % 2,
            changes,
            3 * is_blues(triads[:12, 0]) * (count <= 25),
            *again,
        ]
    )
