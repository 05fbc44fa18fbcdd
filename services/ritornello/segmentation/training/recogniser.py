"""Trains the recogniser on the chroma of annotated recordings, and on sound that is made up."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ritornello.music.harte import NO_CHORD, pitches
from ritornello.runtime.models import Manifest, read_manifest, write_manifest
from ritornello.segmentation.audio import chroma, recogniser
from ritornello.segmentation.audio.recogniser import CHORDS, COLUMNS, NAME, QUALITIES, frame_at, rows_of
from ritornello.segmentation.chart import Chord
from ritornello.segmentation.evaluation.recordings import Recorded
from ritornello.segmentation.networks.listener import Listener
from ritornello.segmentation.networks.modules import load_module
from ritornello.segmentation.networks.serving import SHIPPED
from ritornello.segmentation.song.timing import edges_of
from ritornello.segmentation.training import synthesis
from ritornello.segmentation.training.export import export
from ritornello.segmentation.training.fitting import Example, fit
from ritornello.segmentation.training.run import Run

NETWORK = {"qualities": len(QUALITIES)}
FROM_SCRATCH, FINE_TUNING = (12, 4e-3), (8, 3e-4)
CROP, FEWEST_CROPS = 256, 64
MADE_UP_SHARE, MADE_UP_SECONDS = 0.5, 24
EVENT_WEIGHTS = (2.0, 4.0, 4.0)
UNKNOWN = -1


def train_recogniser(recordings: Sequence[Recorded], run: Run, *, from_scratch: bool) -> Manifest:
    device, random = run.start_torch(), np.random.default_rng(run.seed)
    real = [
        _labelled(each.chroma.rows, each.piece.chart.chords, bar_lines(each), [s.start for s in each.piece.sections])
        for each in recordings
    ]
    models = [recordings[at] for at in random.integers(len(recordings), size=round(MADE_UP_SHARE * len(recordings)))]
    songs = [
        *real,
        *(_made_up(models[at], random) for at in run.progress(range(len(models)), len(models), "synthesis")),
    ]

    def epoch(_: float) -> list[Example]:
        crops = [crop for song in songs for crop in _crops(song, random)]
        return crops * -(-FEWEST_CROPS // len(crops))

    module = Listener(**NETWORK) if from_scratch else load_module(SHIPPED / NAME)
    epochs, rate = FROM_SCRATCH if from_scratch else FINE_TUNING
    fit(module.to(device), epoch, _loss, run, epochs=epochs, rate=rate, description=NAME)
    export(module, COLUMNS, run.folder(NAME))
    credits = [*([] if from_scratch else read_manifest(SHIPPED / NAME, "segmenter").data), *run.credits]
    parameters, scores = (
        {"architecture": "listener", "network": NETWORK, "columns": COLUMNS},
        {"recordings": len(recordings)},
    )
    write_manifest(
        run.folder(NAME), manifest := Manifest("segmenter", run.command, credits, list(QUALITIES), parameters, scores)
    )
    return manifest


def bar_lines(recorded: Recorded) -> np.ndarray:
    """Those of the chart; or, where a row of chords starts each bar and lasts no longer, the rows that do so."""
    chart = recorded.piece.chart
    if chart.bars or len(chart.chords) < 8:
        return np.array([bar.start for bar in chart.bars])
    edges = edges_of(chart)
    lengths = np.diff(edges)[1:-1]
    bar = np.quantile(np.repeat(lengths, np.ceil(10 * lengths.clip(max=4)).astype(int)), 0.85)
    bar *= 2 if bar < 1.1 else 1
    found = []
    for section in recorded.piece.sections:
        time = section.start
        while time < section.end - bar / 3:
            found.append(time)
            later = edges[(edges > time + bar / 3) & (edges < section.end + 0.01)]
            time = later[np.abs(later - time - bar).argmin()] if len(later) else section.end
    return np.array(found)


def _labelled(values: np.ndarray, chords: Sequence[Chord], bars: np.ndarray, openings: Sequence[float]) -> Example:
    """For each frame: its row, the chords that it may be, and whether each event is there, or is not known."""
    rows = rows_of(values)
    allowed = np.ones((len(rows), CHORDS.stop), bool)
    allowed[: frame_at(np.array(chords[0].start)), :-1] = allowed[frame_at(np.array(chords[-1].end)) :, :-1] = False
    for start, end, label, *_ in chords:
        allowed[slice(*frame_at(np.array([start, end])))] = _classes(label)
    changes = [chord.start for before, chord in pairwise(chords) if chord.label != before.label]
    events, edges = np.full((len(rows), 3), UNKNOWN, np.float32), recogniser.time_of(np.arange(len(rows)))
    for column, (times, blur) in enumerate([(np.array(changes), 0.09), (bars, 0.09), (np.array(openings), 0.15)]):
        if len(times) or not column:
            away = np.abs(edges[:, None] - np.append(times, -9)).min(axis=1)
            events[:, column] = np.exp(-0.5 * np.square(away / blur))
    return rows, allowed, events


def _classes(label: str) -> np.ndarray:
    allowed = np.zeros(CHORDS.stop, bool)
    if not (chord := pitches(label.partition("/")[0])):
        allowed[-1 if label == NO_CHORD else slice(None)] = True
        return allowed
    has = {(note - chord.root) % 12 for note in chord.notes}
    names = ["maj", "7", "min", "min7"]
    if 4 in has:
        names = ["7" if 10 in has else "maj7" if 11 in has else "maj"]
    elif 3 in has:
        names = ["dim" if 6 in has and 7 not in has else "min7" if 10 in has else "min"]
    allowed[[chord.root * len(QUALITIES) + QUALITIES.index(name) for name in names]] = True
    return allowed


def _made_up(model: Recorded, random: np.random.Generator) -> Example:
    """Some of a song's chords, played in another way; or no music at all."""
    if random.random() < 0.3:
        values = chroma.chroma_of(synthesis.unmusical(MADE_UP_SECONDS, random)).rows
        return _labelled(values, [Chord(0, MADE_UP_SECONDS, NO_CHORD)], np.array([-9.0]), [-9.0])
    chords, bars = model.piece.chart.chords, bar_lines(model)
    origin = chords[random.integers(max(len(chords) - 12, 1))].start
    own = [
        Chord(start - origin, end - origin, label)
        for start, end, label, *_ in chords
        if origin <= start < origin + MADE_UP_SECONDS
    ]
    beat = float(np.median(np.diff(bars))) / 4 if len(bars) > 1 else 0.5
    return _labelled(chroma.chroma_of(synthesis.played(own, random, beat)).rows, own, bars - origin, [])


def _crops(song: Example, random: np.random.Generator) -> Iterator[Example]:
    """From anywhere, and often from either end."""
    for start in random.integers(-CROP // 2, max(len(song[0]) - CROP // 2, 1), max(len(song[0]) // CROP, 1)):
        first = max(min(start, len(song[0]) - CROP), 0)
        rows, allowed, events = (each[first : first + CROP] for each in song)
        yield rows * np.float32(random.uniform(0.9, 1.1)), allowed, events


def _loss(module: Listener, lengths: Tensor, rows: Tensor, allowed: Tensor, events: Tensor) -> Tensor:
    real = torch.arange(rows.shape[1], device=rows.device) < lengths[:, None]
    output, allowed, events = module(rows, lengths)[real], allowed[real], events[real]
    chords = -(output[:, CHORDS].softmax(1) * allowed).sum(1).add(1e-6).log().mean()
    misses = F.binary_cross_entropy_with_logits(output[:, CHORDS.stop :], events.clamp(min=0), reduction="none")
    return chords + (misses * (events != UNKNOWN)).mean(0) @ torch.tensor(EVENT_WEIGHTS, device=rows.device)
