"""Trains the choice of style, on songs, movements and made-up tunes, each in the many shapes that people bring."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from safetensors.numpy import save
from sklearn.neural_network import MLPClassifier

from ritornello.music.sections import SONG_LABELS
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.models import Manifest, write_manifest
from ritornello.segmentation import styles
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.evaluation.corpus import Piece
from ritornello.segmentation.evaluation.input_forms import VIEWS, viewed
from ritornello.segmentation.song.timing import song_of
from ritornello.segmentation.training import classical_variants
from ritornello.segmentation.training.made_up_tunes import Composer, barred
from ritornello.segmentation.training.run import Run
from ritornello.segmentation.training.song_variants import SUNG

TUNES, SHORT_SONGS, UNITS = 3000, 300, 24
MEMBERS, LONGEST_HYMN = 4, 20
LEANING = 1.25
"""In log odds, towards pop: far more songs are brought than the examples suggest."""
MOVEMENT_COPIES = 3
"""There are far fewer movements than songs."""


def train_styles(pieces: Sequence[Piece], run: Run) -> Manifest:
    random, rows, labels = np.random.default_rng(run.seed), list[np.ndarray](), list[int]()
    composer = Composer(random)
    for at in run.progress(range(len(pieces)), len(pieces), styles.NAME):
        is_song = all(section.label in SONG_LABELS for section in pieces[at].sections)
        charts = list(_songs(pieces[at], random) if is_song else _movements(pieces[at], random))
        rows += map(styles.habits, charts)
        labels += [styles.STYLES.index(styles.POP if is_song else styles.CLASSICAL)] * len(charts)
    if len(set(labels)) < 2:
        raise RitornelloError("give both songs and classical movements to tell apart")
    for number in range(TUNES):
        chart = composer.tune("jazz" if number % 5 < 3 else "folk").chart
        times = random.integers(2, 6) if random.random() < 0.12 else 1
        bars = [list(bar) for _, bar in groupby(chart.chords, lambda chord: chord.start // 4)]
        chart = barred(_reharmonised([[chord.label for chord in bar] for bar in bars], random) * times)
        rows.append(styles.habits(_from_notes(chart, random) if random.random() < 0.2 else chart))
        labels.append(styles.STYLES.index(styles.TUNE))
    rows += [styles.habits(composer.pop_song()) for _ in range(SHORT_SONGS)]
    labels += [styles.STYLES.index(styles.POP)] * SHORT_SONGS
    (run.folder(styles.NAME) / styles.ARRAYS).write_bytes(save(_fitted(np.array(rows), labels, run)))
    write_manifest(
        run.folder(styles.NAME), manifest := Manifest(styles.NAME, run.command, run.credits, list(styles.STYLES))
    )
    return manifest


def _fitted(rows: np.ndarray, labels: list[int], run: Run) -> dict[str, np.ndarray]:
    """Several small networks, side by side as one."""
    options = {"alpha": 0.2, "learning_rate_init": 0.004, "max_iter": run.epochs or 300, "tol": 3e-4}
    members = [MLPClassifier([UNITS], random_state=run.seed + at, **options).fit(rows, labels) for at in range(MEMBERS)]
    bias = sum(member.intercepts_[1] for member in members) + MEMBERS * LEANING * np.equal(styles.STYLES, styles.POP)
    return {
        "hidden": np.hstack([np.vstack([member.coefs_[0], member.intercepts_[0]]) for member in members]),
        "output": np.vstack([*(member.coefs_[1] for member in members), bias]) / MEMBERS,
    }


def _songs(piece: Piece, random: np.random.Generator) -> Iterator[Chart]:
    """Timed, or typed in bars: whole, only as far as it is sung, or each part once."""
    yield from (viewed(piece, view).chart for view in random.permutation(VIEWS)[:2])
    chart, times = piece.chart, song_of(piece.chart).times
    moments = np.linspace(times[:-1], times[1:], 5).T[:, [1, 3]]
    bars = np.array([chord.label for chord in chart.chords])[
        np.searchsorted([chord.start for chord in chart.chords], moments, "right") - 1
    ]
    sections = [
        (each.label, bars[(times[:-1] >= each.start - 0.1) & (times[:-1] < each.end - 0.1)].tolist())
        for each in piece.sections
    ]
    whole = barred(bars.tolist())
    yield _from_notes(whole, random) if random.random() < 0.3 else whole
    if len(sung := [own for label, own in sections if label in SUNG and own]) > 3:
        yield barred([[chord.label] for chord in chart.chords])
        if random.random() < 0.6:
            short = sung[: random.integers(3, 8)] if random.random() < 0.7 else dict(sections).values()
            yield barred([bar for own in short for bar in own])
        if random.random() < 0.3:
            yield replace(
                viewed(piece, "sequence").chart, chords=viewed(piece, "sequence").chart.chords[: random.integers(4, 60)]
            )


def _movements(piece: Piece, random: np.random.Generator) -> Iterator[Chart]:
    yield from [piece.chart] * MOVEMENT_COPIES
    yield replace(piece.chart, inferred=False)
    for count in random.integers(LONGEST_HYMN + 4, 100, 3).tolist() if piece.chart.inferred else []:
        if len(bars := piece.chart.bars[: count + 1]) > count:  # As a short piece would be.
            chords = tuple(chord for chord in piece.chart.chords if chord.start < bars[-1].start)
            yield replace(piece.chart, chords=chords, bars=bars[:-1])
    for chart, _ in classical_variants.variants((piece.chart, piece.sections), random):
        yield replace(chart, unit=random.choice(["seconds", "quarters", "quarters"]))
    yield from (classical_variants.as_heard(piece.chart, random) for _ in range(MOVEMENT_COPIES))


def _reharmonised(bars: list[list[str]], random: np.random.Generator) -> list[list[str]]:
    """Real tunes are less regular than made-up ones: other chords, inversions, and a bar more or less."""
    rate = random.choice([0, 0.1, 0.3])
    labels = sorted({label for bar in bars for label in bar})
    swaps = {each: classical_variants.mistaken(each, random) for each in labels if random.random() < rate}
    swaps |= {each: f"{each}/5" for each in labels if random.random() < rate / 4}
    return [[swaps.get(label, label) for label in bar] for bar in bars[: len(bars) - (random.random() < 0.05)]]


def _from_notes(chart: Chart, random: np.random.Generator) -> Chart:
    """Of songs, little but hymns is engraved in parts without chord symbols."""
    format = "musicxml" if random.random() < (0.4 if len(chart.bars) <= LONGEST_HYMN else 0.01) else "midi"
    return replace(
        classical_variants.noisy((chart, []), random, random.uniform(0.03, 0.2))[0],
        bars=chart.bars,
        inferred=True,
        format=format,
    )
