"""Teaches a copy of the song network to read recordings, on what the recogniser really makes of them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional as F

from ritornello.music.sections import SONG_LABELS
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.models import Manifest, locate, read_manifest, write_manifest
from ritornello.segmentation.audio import recogniser, sections
from ritornello.segmentation.audio.sections import NAME, Sounded
from ritornello.segmentation.audio.transcription import transcribe
from ritornello.segmentation.evaluation import input_forms
from ritornello.segmentation.evaluation.recordings import Recorded
from ritornello.segmentation.methods import DEFAULT
from ritornello.segmentation.networks.likeness import PRINTS
from ritornello.segmentation.networks.modules import ReturnsLSTM, load_module
from ritornello.segmentation.networks.serving import SHIPPED, OnnxNetwork
from ritornello.segmentation.song import codes as chords
from ritornello.segmentation.song.decoding import Calibration
from ritornello.segmentation.training import song
from ritornello.segmentation.training.export import export
from ritornello.segmentation.training.fitting import fit
from ritornello.segmentation.training.run import Run
from ritornello.segmentation.training.song_variants import Example, any_window

FROM_SONGS, FINE_TUNING = (24, 2e-3), (24, 1e-3)
CHANCES = {"spliced": 0.45, "shortened": 0.25, "lengthened": 0.1, "reharmonised": 0.5, "detuned": 0.2}


class Part(NamedTuple):
    bars: Sounded
    label: int
    material: int


def train_sections(recordings: Sequence[Recorded], run: Run, *, from_scratch: bool) -> Manifest:
    """Over the recogniser in the run's folder. From scratch, it starts from the shipped network for chords."""
    device, random = run.start_torch(), np.random.default_rng(run.seed)
    network = OnnxNetwork(locate(recogniser.NAME, SHIPPED, run.output))
    forms = [
        form
        for at in run.progress(range(len(recordings)), len(recordings), "listening")
        if (form := _form(recordings[at], network))
    ]
    if not forms:
        raise RitornelloError("no music with the sections of a song was heard in these recordings")
    donors: dict[int, list[list[Part]]] = defaultdict(list)
    for form in forms:
        for label in {part.label for part in form}:
            first = next(part for part in form if part.label == label)
            donors[label].append([part for part in form if part[1:] == first[1:]])
    start = SHIPPED / (DEFAULT if from_scratch else NAME)
    shipped, module = read_manifest(start, "segmenter"), load_module(start)
    shape = shipped.parameters["network"] | {"hears": True}
    module = _given_ears(module, ReturnsLSTM(**shape)) if from_scratch else module
    taught, (epochs, rate) = (
        forms * -(-song.LEAST_IN_AN_EPOCH // len(forms)),
        FROM_SONGS if from_scratch else FINE_TUNING,
    )
    fit(
        module.to(device),
        lambda _: [_example(form, donors, random) for form in taught],
        song.loss,
        run,
        epochs=epochs,
        rate=rate,
        description=NAME,
    )
    export(module, PRINTS.stop, run.folder(NAME))
    parameters = {
        "architecture": "returns",
        "network": shape,
        "columns": PRINTS.stop,
        "calibration": list(Calibration()),
    }
    credits = [*shipped.data, *(each for each in run.credits if each not in shipped.data)]
    manifest = Manifest("segmenter", run.command, credits, list(SONG_LABELS), parameters, {"recordings": len(forms)})
    write_manifest(run.folder(NAME), manifest)
    return manifest


def _given_ears(deaf: torch.nn.Module, hearing: ReturnsLSTM) -> ReturnsLSTM:
    """The same network, with weights of zero for the new inputs."""
    old, new = deaf.state_dict(), hearing.state_dict()
    old["embed.weight"] = F.pad(old["embed.weight"], (0, new["embed.weight"].shape[1] - old["embed.weight"].shape[1]))
    hearing.load_state_dict({name: old.get(name, torch.zeros_like(weights)) for name, weights in new.items()})
    return hearing


def _form(recorded: Recorded, network: OnnxNetwork) -> list[Part]:
    heard, truth = recogniser.listen(network, recorded.chroma.rows), recorded.piece.sections
    try:
        times = sections.step_times(transcribe(heard, recorded.chroma.seconds, ""))
    except RitornelloError:
        return []
    bars, materials = sections.sounded(heard, times), [each.letter.rstrip("'") or each.label for each in truth]
    places = (np.searchsorted([each.start for each in truth], (times[:-1] + times[1:]) / 2) - 1).clip(0)
    return [
        Part(
            Sounded(*(each[places == at] for each in bars)),
            SONG_LABELS.index(truth[at].label),
            materials.index(materials[at]),
        )
        for at in np.unique(places)
        if truth[at].label in SONG_LABELS
    ]


def _example(form: list[Part], donors: dict[int, list[list[Part]]], random: np.random.Generator) -> Example:
    def happens(name: str) -> bool:
        return bool(random.random() < CHANCES[name])

    def pitched(part: Part, shift: int) -> Part:
        prints = np.roll(part.bars.prints.reshape(len(part.bars.codes), -1, 12), shift, axis=2)
        return part._replace(
            bars=part.bars._replace(
                codes=chords.transposed(part.bars.codes, shift), prints=prints.reshape(len(prints), -1)
            )
        )

    def tonic(parts: list[Part]) -> int:
        codes = np.concatenate([part.bars.codes for part in parts])
        return int((chords.roots(codes) - chords.roots(chords.in_c(codes, np.ones(len(codes)))))[np.argmax(codes > 0)])

    parts, place = list(form), int(random.integers(len(form)))
    while happens("spliced"):
        chosen = parts[random.integers(len(parts))]
        statements = donors[chosen.label][random.integers(len(donors[chosen.label]))]
        shift, pace = (
            tonic(form) - tonic(statements),
            np.median(chosen.bars.durations) / np.median(statements[0].bars.durations),
        )
        for count, at in enumerate([at for at, part in enumerate(parts) if part[1:] == chosen[1:]]):
            bars = pitched(statements[count % len(statements)], shift).bars
            prints = (
                bars.prints
                if count < len(statements)
                else 0.75 * bars.prints + random.normal(0, 0.09, bars.prints.shape)
            )
            parts[at] = chosen._replace(bars=bars._replace(durations=bars.durations * pace, prints=prints))
    if happens("shortened") and len(parts) > 3:
        del parts[place]
    elif happens("lengthened") and 0 < place < len(parts) - 2:
        parts[place:place] = parts[place : place + 2]
    bars = Sounded(*map(np.concatenate, zip(*(part.bars for part in parts), strict=True)))
    codes, (kinds, kind) = bars.codes, np.unique(bars.codes, return_inverse=True)
    if happens("reharmonised"):
        codes = np.where((random.random(len(kinds)) < 0.25) & (kinds > 0), input_forms.confused(kinds, random), kinds)[
            kind
        ]
    bars = bars._replace(
        durations=bars.durations * np.exp(random.normal(0, 0.1)),
        codes=np.where(random.random(len(codes)) < 0.03, input_forms.confused(codes, random), codes),
        levels=bars.levels * random.uniform(0.6, 1.2, bars.levels.shape[1]) + random.normal(0, 0.1, bars.levels.shape),
    )
    seen, part = (
        any_window(len(codes), random),
        np.repeat(np.arange(len(parts)), [len(each.bars.codes) for each in parts]),
    )
    labels, materials = np.array([each[1:] for each in parts])[part[seen]].T
    rows = bars.rows(seen, int(random.choice([5, 7, 3, 9])) * happens("detuned"))
    return Example(rows, labels, np.diff(part, prepend=-1)[seen] != 0, materials)
