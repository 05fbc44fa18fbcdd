"""How often the first bar line is found from the notes alone, on the pieces in music21's corpus.

The weights were fitted on the pieces in even places, which `--fit` does again. The figures are for the others.
"""

import contextlib
import importlib
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice

import music21
import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from ritornello.runtime.errors import RitornelloError
from ritornello.segmentation.readers.midi import pickup
from ritornello.segmentation.readers.notation.repeats import unfold
from ritornello.segmentation.readers.notation.score import Metre, Score

Case = tuple[str, list[pickup.Sound], Metre, float]
READERS = {".abc": "abc", ".mxl": "musicxml", ".xml": "musicxml"}


def cases() -> Iterator[Case]:
    for path in sorted(music21.common.getCorpusFilePath().rglob("*")):
        if reader := READERS.get(path.suffix):
            read = importlib.import_module(f"ritornello.segmentation.charts.notation.{reader}").read
            for piece in islice(read(path.read_bytes()), 0, None, 16 if reader == "abc" else 1):
                with contextlib.suppress(RitornelloError):
                    yield from played(piece(), "tunes" if reader == "abc" else "scores")


def played(score: Score, kind: str) -> Iterator[Case]:
    """The piece, if it starts with a note and keeps one metre with regular bars."""
    if not score.notes or len({measure.metre for measure in score.measures}) > 1:
        return
    order, first = unfold(score.measures), score.measures[0]
    starts = list(accumulate((score.measures[index].length for index in order), initial=0.0))
    notes: dict[int, list[pickup.Sound]] = {}
    for index, offset, duration, pitch in score.notes:
        notes.setdefault(index, []).append((offset, offset + duration, pitch))
    bars = list(zip(starts, order, strict=False))
    sounds = [(at + start, at + end, pitch) for at, index in bars for start, end, pitch in notes.get(index, [])]
    truth, length = first.length * first.short, first.metre.length
    full = [at for at, index in bars if not score.measures[index].short]
    regular = len(full) > 4 and all(abs((at - truth + 0.01) % length) < 0.02 for at in full)
    if regular and not min(sounds)[0] and truth % pickup.STEP == 0 and length <= pickup.LONGEST_BAR:
        yield kind, sounds, first.metre, truth


def fit(known: list[Case]) -> np.ndarray:
    """A softmax over the steps of the bar."""
    known = [case for case in known if 2 * case[3] <= case[2].length]
    tables = [pickup.evidence(np.array(sounds), metre) for _, sounds, metre, _ in known]
    rows = np.array([np.pad(table, ((0, 64 - len(table)), (0, 0))) for table in tables])
    absent = np.array([np.where(np.arange(64) < len(table), 0, -np.inf) for table in tables])
    right = rows[np.arange(len(rows)), [round(case[3] / pickup.STEP) for case in known]].sum(axis=0)

    def loss(weights: np.ndarray) -> float:
        return logsumexp(rows @ weights + absent, axis=1).sum() - right @ weights + 0.002 * weights @ weights

    return minimize(loss, np.zeros(rows.shape[2])).x


def report(unseen: list[Case]) -> None:
    counts = Counter(
        (kind, bool(truth), pickup.find_pickup(sounds, metre) == truth) for kind, sounds, metre, truth in unseen
    )
    for kind, has in sorted({key[:2] for key in counts}):
        right, wrong = counts[kind, has, True], counts[kind, has, False]
        print(f"{kind} with {'a' if has else 'no'} pickup: {right} of {right + wrong} right")


if __name__ == "__main__":
    every = list(cases())
    if "--fit" in sys.argv:
        print(fit(every[::2]).round(1))
    else:
        report(every[1::2])
