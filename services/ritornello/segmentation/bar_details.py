"""What can be heard in each bar, for a guide to place its sentences by."""

from typing import NamedTuple

import numpy as np

from ritornello.segmentation.chart import Chart
from ritornello.segmentation.classical.texture import texture_of
from ritornello.segmentation.classical.written import measures_of


class Details(NamedTuple):
    """The numbers are in standard deviations from the piece's mean."""

    loudness: float = 0.0
    height: float = 0.0
    motion: float = 0.0
    fullness: float = 0.0
    signs: tuple[str, ...] = ()
    players: tuple[str, ...] = ()


def of_score(chart: Chart) -> list[Details]:
    if not (chart.notation and chart.notation.score.notes):
        return []
    score, bars = chart.notation.score, measures_of(chart)
    texture = texture_of(score, bars)
    motion, fullness, height, _, loudness, rests = texture.summary().T
    several = len({name for measure in score.measures for name in measure.players}) > 1
    found = []
    for bar, rest, *levels in zip(bars, rests, *map(_standard, (loudness, height, motion, fullness)), strict=True):
        measures = [score.measures[at] for at in bar]
        signs = {sign for each in measures for sign in (*each.signs, *each.words)} | ({"rest"} if rest > 0.4 else set())
        players = {name for each in measures for name in each.players if several}
        found.append(Details._make([*levels, tuple(sorted(signs)), tuple(sorted(players))]))
    return found


def of_sound(chart: Chart, samples: np.ndarray) -> list[Details]:
    from ritornello.segmentation.audio.decoding import RATE

    bars = np.split(samples, [round(bar.start * RATE) for bar in chart.bars])[1:]
    return list(map(Details, _standard(np.log([bar @ bar / (len(bar) + 1) + 1e-8 for bar in bars]))))


def _standard(values: np.ndarray) -> list[float]:
    return ((values - values.mean()) / (values.std() + 0.05)).round(2).tolist()
