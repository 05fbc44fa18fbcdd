"""The classical style, from a chart to its sections."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ritornello.runtime.calls import checkpoint
from ritornello.runtime.errors import Code, Place, RitornelloError
from ritornello.runtime.models import locate, read_manifest
from ritornello.segmentation.chart import Chart, Section
from ritornello.segmentation.classical.evidence import clock
from ritornello.segmentation.classical.model import FEATURES, Candidates, believe, candidates, chances
from ritornello.segmentation.classical.repeats import Folding, fold
from ritornello.segmentation.classical.rules import minuet_parts, rondo_parts
from ritornello.segmentation.classical.sections import Part, label_chances, place_boundaries, played_sections
from ritornello.segmentation.classical.steps import steps_of
from ritornello.segmentation.classical.theory import FORMS
from ritornello.segmentation.harmony.key_finding import find_key

NAME = "classical"
SHIPPED = Path(__file__).parents[1] / "models"
FEWEST_CHANGES = 8
PLAINLY_SONATA = 0.9
"""Above this chance, a main theme that keeps coming back makes a sonata-rondo, which takes the labels of a sonata."""
BY_RULE = 0.7
"""The confidence of a form told by rule. It is a guess."""
MATERIALS = ("introduction", "main", "middle", "main", "coda")


def prepare(chart: Chart) -> tuple[Folding, Candidates] | None:
    """None if the piece has too few chords for a form."""
    if not (home := find_key(chart)):
        return None
    jumps = [bar.start for before, bar in itertools.pairwise(chart.bars) if bar.number < before.number]
    folding = fold(steps_of(chart, home), jumps)
    if folding.written.changes().sum() < FEWEST_CHANGES:
        return None
    options = candidates(folding, home.minor)
    return (folding, options) if options else None


@dataclass(frozen=True)
class ClassicalMethod:
    weights: np.ndarray
    fingerprint: str = ""

    def segment(self, charts: Sequence[Chart]) -> list[list[Section]]:
        return [self.sections(chart, prepare(chart)) for chart in charts]

    def sections(self, chart: Chart, prepared: tuple[Folding, Candidates] | None) -> list[Section]:
        checkpoint()
        undivided = [Section(chart.chords[0].start, chart.chords[-1].end, "opening", "A")]
        if not prepared:
            return undivided
        folding, options = prepared
        beliefs = [believe(options, weights) for weights in self.weights]
        forms = chances(beliefs)
        form, count = int(forms[:-1].argmax()), len(folding.written.starts)
        firsts = [0, *place_boundaries(options, beliefs[form], clock(folding.written))]
        parts = minuet_parts(folding)
        if not parts and forms[0] < PLAINLY_SONATA:
            parts = rondo_parts(folding.written, firsts[1])
        if parts:
            return played_sections(chart, folding, parts, {part.label: np.full(count, BY_RULE) for part in parts})
        if forms[-1] > forms[form]:
            return undivided
        parts = list(map(Part, firsts, list(FORMS.values())[form], MATERIALS))
        return played_sections(chart, folding, parts, label_chances(options, beliefs, forms, count))


def load(models: Path | None) -> ClassicalMethod:
    folder = locate(NAME, SHIPPED, models)
    manifest = read_manifest(folder, NAME)
    weights = manifest.parameters.get("weights", {})
    if list(weights) != FEATURES:
        message = "this model weighs other evidence than this release does; run `ritornello train classical` again"
        raise RitornelloError(message, Code.MODEL_MISSING, Place(str(folder)))
    return ClassicalMethod(np.array(list(weights.values()), float).T, manifest.fingerprint)
