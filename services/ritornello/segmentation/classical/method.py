"""The classical style, from a chart to its form, its sections and its themes."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ritornello.runtime.calls import checkpoint
from ritornello.runtime.models import locate
from ritornello.runtime.numerics import softmax
from ritornello.segmentation.chart import Analysis, Chart, Section
from ritornello.segmentation.classical import forms, lattice, outline, theory
from ritornello.segmentation.classical.forms import FormModel
from ritornello.segmentation.classical.grammar import CHAINS, KINDS
from ritornello.segmentation.classical.lattice import Reading, Scores
from ritornello.segmentation.classical.outline import Outline
from ritornello.segmentation.classical.sections import Part, as_played
from ritornello.segmentation.classical.signs import Signs, signs_of
from ritornello.segmentation.classical.written import Written, as_written
from ritornello.segmentation.harmony.key_finding import find_key

EXPECTED = 4.0
"""The log odds for a form that the descriptions of the piece tell of."""
SHIPPED = Path(__file__).parents[1] / "models"


class Seen(NamedTuple):
    written: Written
    outline: Outline
    signs: Signs


def look_at(chart: Chart, outline_weights: np.ndarray) -> Seen | None:
    """None if the piece has too few chords for a form."""
    if not (home := find_key(chart)):
        return None
    written = as_written(chart, home)
    if not (options := outline.options_of(written.folding, home.minor)):
        return None
    checkpoint()
    first = outline.outline_of(written.folding, options, outline_weights)
    return Seen(written, first, signs_of(chart, home, written, first))


@dataclass(frozen=True)
class ClassicalMethod:
    outline_weights: np.ndarray
    models: Mapping[str, FormModel]
    fingerprint: str = ""

    @classmethod
    def load(cls, models: Path | None) -> "ClassicalMethod":
        weights, fingerprint = outline.load_weights(locate(outline.NAME, SHIPPED, models))
        by_view, theirs = forms.load(locate(forms.NAME, SHIPPED, models))
        return cls(weights, by_view, fingerprint + theirs)

    def analyse(self, chart: Chart) -> Analysis:
        if seen := look_at(chart, self.outline_weights):
            found, is_outlined = self.judge(seen, chart.expected_form), seen.outline.chances[-1] < 0.5
            if seen.written.in_bars or is_outlined or found.form_confidence > 0.5:
                return found
        return Analysis(
            [Section(chart.chords[0].start, chart.chords[-1].end, "opening", "A")], "classical", form="none"
        )

    def judge(self, seen: Seen, expected: str = "") -> Analysis:
        checkpoint()
        model = self.models[forms.view_of(seen.signs)]
        readings = model.weights.readings(inputs := model.inputs(seen.signs))
        totals = np.array([reading.log_total for reading in readings])
        is_minuet = not seen.written.in_bars and _is_all_strains(seen.written)
        likely = [form == expected or (is_minuet and nodes[-1].kind == "ternary.trio") for form, nodes in CHAINS]
        chances = softmax(forms.TEMPER * totals + EXPECTED * np.array(likely))
        form, reading = CHAINS[best := int(chances.argmax())][0], readings[best]
        labels: dict[str, np.ndarray] = {}
        for each, chance in zip(readings, chances, strict=True):
            for node, covers in zip(each.nodes, each.covers, strict=True):
                labels[KINDS[node.kind].label] = labels.get(KINDS[node.kind].label, 0) + chance * covers
        if not (seen.written.in_bars or is_minuet) and form == list(theory.FORMS)[seen.outline.chances[:-1].argmax()]:
            reading, labels = _as_outlined(seen, form, model.weights.scores(inputs)) or (reading, labels)
        sections, themes = as_played(seen.written, _parts(reading), labels)
        sure = sum(chance for (name, _), chance in zip(CHAINS, chances.tolist(), strict=True) if name == form)
        return Analysis(sections, "classical", form=form, form_confidence=sure, themes=tuple(themes))


def _is_all_strains(written: Written) -> bool:
    """Whether it is four repeated strains and nothing else: a minuet and trio whose da capo is not written out."""
    repeats, steps = written.folding.repeats, len(written.folding.places)
    return len(repeats) == 4 and sum(repeat.end - repeat.first for repeat in repeats) > 0.9 * steps


def _as_outlined(seen: Seen, form: str, scores: dict[str, Scores]) -> tuple[Reading, dict[str, np.ndarray]] | None:
    """Where there are only chords, the outline has seen all that there is, and just the themes are left to find."""
    firsts, count = seen.outline.firsts, len(seen.written.kept)
    spans = zip(firsts, [*firsts[1:], count], theory.FORMS[form], strict=True)
    nodes = forms.known(form, [forms.Known(first, label) for first, stop, label in spans if first < stop], count)
    labels: dict[str, np.ndarray] = {}
    for at, names in enumerate(theory.FORMS.values()):
        for label, within in zip(names, seen.outline.parts(at), strict=True):
            labels[label] = labels.get(label, 0) + seen.outline.chances[at] * within
    reading = lattice.read(nodes, scores)
    return (reading, labels) if np.isfinite(reading.log_total) else None


def _parts(reading: Reading) -> list[Part]:
    """A unit gains for the right label, and again for the right theme."""
    kinds = [KINDS[node.kind] for node in reading.nodes]
    alike = np.array([[(one.label == other.label) + (one == other) for other in kinds] for one in kinds])
    return [Part(first, *kinds[node][:2]) for first, node in lattice.best_parts(reading, alike @ reading.covers / 2)]
