"""An annotated movement as it might also have reached us, so that training does not lean on one way of writing it."""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from ritornello.music.harte import pitches
from ritornello.music.keys import Key
from ritornello.segmentation.chart import Chart, Chord, Section
from ritornello.segmentation.harmony.key_finding import Quality, root_and_quality

Movement = tuple[Chart, list[Section]]
WRONG = 0.2
# The triads that are taken for a major one and for a minor one, by the semitones between their roots.
SLIPS = (
    ((9, "min"), (4, "min"), (0, "min"), (0, "7"), (5, "maj"), (7, "maj"), (0, "sus4")),
    ((3, "maj"), (8, "maj"), (0, "maj"), (0, "min7"), (5, "min"), (7, "min"), (9, "hdim7")),
)


def variants(movement: Movement, random: np.random.Generator) -> list[Movement]:
    return [
        movement,
        untimed(with_repeats(movement, both_halves=True)),
        noisy(movement, random),
        one_chord_a_bar(movement),
        changes_only(noisy(with_repeats(movement), random, WRONG / 2)),
    ]


def with_repeats(movement: Movement, both_halves: bool = False) -> Movement:
    """With the exposition played twice, and perhaps what follows it; or both strains of an opening and a middle."""
    chart, sections = movement
    labels = [section.label for section in sections]
    order = sections
    if labels.count("exposition") == 1:
        split, end = labels.index("exposition") + 1, len(sections) - (labels[-1] == "coda")
        order = [*sections[:split], *sections[split - 1 : end], *sections[split:end] * both_halves, *sections[end:]]
    elif "middle" in labels and both_halves:
        order = [strain for section in sections for strain in _strains(chart, section)]
    chords: list[Chord] = []
    played: list[Section] = []
    for section in order:
        shift = (played[-1].end if played else section.start) - section.start
        played.append(section._replace(start=section.start + shift, end=section.end + shift))
        inside = [chord for chord in chart.chords if chord.end > section.start and chord.start < section.end]
        chords += [chord._replace(start=max(chord.start, section.start) + shift) for chord in inside]
    return _chart(chart, [(chord.start, chord.label) for chord in chords], played[-1].end), played


def untimed(movement: Movement) -> Movement:
    chart, sections = movement
    middles = [(chord.start + chord.end) / 2 for chord in chart.chords]
    spans = np.searchsorted(middles, [section[:2] for section in sections]).tolist()
    counted = [Section(i, j, section.label) for (i, j), section in zip(spans, sections, strict=True) if i < j]
    return _chart(chart, enumerate(chord.label for chord in chart.chords), len(middles)), counted


def changes_only(movement: Movement) -> Movement:
    return _regrouped(movement, lambda chord: chord.label)


def one_chord_a_bar(movement: Movement) -> Movement:
    """The longest chord of each bar, taking the usual length of the long chords for that of a bar."""
    chart = movement[0]
    bar = np.quantile([chord.end - chord.start for chord in chart.chords], 0.9, method="nearest")
    return _regrouped(movement, lambda chord: (chord.start - chart.chords[0].start) // bar)


def noisy(movement: Movement, random: np.random.Generator, wrong: float = WRONG) -> Movement:
    """As if worked out from notes or sound: some chords missed, some split, some wrong, and some basses lost."""
    chart, sections = movement
    onsets: list[tuple[float, str]] = []
    for chord in chart.chords:
        if not onsets or random.random() > wrong / 3:
            onsets.append((chord.start, mistaken(chord.label, random) if random.random() < wrong else chord.label))
        if random.random() < wrong / 2:
            onsets.append(((chord.start + chord.end) / 2, mistaken(chord.label, random)))
    onsets = [(start, label.partition("/")[0] if random.random() < wrong else label) for start, label in onsets]
    return _chart(chart, onsets, chart.chords[-1].end), sections


def as_heard(chart: Chart, random: np.random.Generator) -> Chart:
    """As the recogniser gives a performance: in seconds, with no inversions, and with the quickest chords missed."""

    def plain(label: str) -> str:
        if not pitches(label):
            return label
        root, quality = root_and_quality(label)
        if quality == Quality.DIMINISHED and random.random() < 0.8:
            root, quality = (root - 4) % 12, Quality.DOMINANT
        seventh = quality == Quality.DOMINANT and random.random() < 0.7
        shorthand = {Quality.MINOR: "min", Quality.DIMINISHED: "dim"}.get(quality, "7" if seventh else "maj")
        return f"{Key.usual(root, minor=False).tonic}:{shorthand}"

    shortest = np.quantile([chord.end - chord.start for chord in chart.chords], random.uniform(0, 0.6))
    onsets = [(chord.start, plain(chord.label)) for chord in chart.chords if chord.end - chord.start >= shortest]
    return replace(_chart(chart, onsets, chart.chords[-1].end), unit="seconds")


def _strains(chart: Chart, section: Section) -> list[Section]:
    if section.label not in ("opening", "middle"):
        return [section]
    third = section.start + (section.end - section.start) / 3
    split = next((chord.start for chord in chart.chords if third <= chord.start < section.end), third)
    return [section._replace(end=split)] * 2 + [section._replace(start=split)] * 2


def mistaken(label: str, random: np.random.Generator) -> str:
    if not pitches(label):
        return label
    root, quality = root_and_quality(label)
    slips = SLIPS[quality >= Quality.MINOR]
    move, shorthand = slips[random.integers(len(slips))]
    return f"{Key.usual((root + move) % 12, minor=False).tonic}:{shorthand}"


def _regrouped(movement: Movement, group: Callable[[Chord], object]) -> Movement:
    chart, sections = movement
    runs = [list(run) for _, run in itertools.groupby(chart.chords, group)]
    onsets = [(run[0].start, max(run, key=lambda chord: chord.end - chord.start).label) for run in runs]
    return _chart(chart, onsets, chart.chords[-1].end), sections


def _chart(original: Chart, onsets: Iterable[tuple[float, str]], end: float) -> Chart:
    spans = itertools.pairwise([*onsets, (end, "")])
    return Chart(tuple(Chord(start, stop, label) for (start, label), (stop, _) in spans), original.unit)
