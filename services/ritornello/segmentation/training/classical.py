"""Moves the outline's weights from what theory expects towards what annotated movements show."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from ritornello.music.sections import SONATA_LABELS, TERNARY_LABELS
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.models import Manifest, write_manifest
from ritornello.segmentation.classical import theory
from ritornello.segmentation.classical.evidence import clock
from ritornello.segmentation.classical.model import FEATURES, PRIOR, Candidates, believe
from ritornello.segmentation.classical.outline import NAME, options_of
from ritornello.segmentation.classical.repeats import fold
from ritornello.segmentation.classical.steps import steps_of
from ritornello.segmentation.evaluation.corpus import Piece
from ritornello.segmentation.harmony.key_finding import find_key
from ritornello.segmentation.training.classical_variants import Movement, variants
from ritornello.segmentation.training.run import Run

SHARED_SPREAD, OWN_SPREAD = 0.5, 0.1
"""How far a weight is expected to lie from theory's, in both forms together and in each alone."""
EPOCHS = 100
VARIANT_WEIGHT = 0.4
"""The variants of a movement are far from independent, so each counts for less than one."""
FORM_WEIGHT = 3.0
"""The wrong form spoils every label, so it costs more than a misplaced boundary."""
SLACK = 0.004
"""Analysts differ by this share of a movement about where a boundary lies: an upbeat, or a short link."""
TOLERANCE = 0.03
"""A movement teaches nothing if a boundary is farther than this share of it from every candidate."""


class Example(NamedTuple):
    options: Candidates
    form: int
    annotated: Candidates
    """Those of the options that are near enough to the annotated boundaries."""


def train_outline(pieces: Sequence[Piece], run: Run) -> Manifest:
    random = np.random.default_rng(run.seed)
    lessons = [
        examples_of((pieces[at].chart, pieces[at].sections), random)
        for at in run.progress(range(len(pieces)), len(pieces), "movements")
    ]
    if not any(lessons):
        raise RitornelloError(
            "no movement to learn from: each needs an exposition and a recapitulation, or an opening and a return"
        )
    weights = fit([example for examples in lessons for example in examples], run.epochs or EPOCHS).round(3)
    parameters = {"movements": sum(map(bool, lessons)), "weights": dict(zip(FEATURES, weights.T.tolist(), strict=True))}
    manifest = Manifest(NAME, run.command, run.credits, [*SONATA_LABELS, *TERNARY_LABELS], parameters)
    write_manifest(run.folder(NAME), manifest)
    return manifest


def examples_of(movement: Movement, random: np.random.Generator) -> list[Example]:
    return [example for version in variants(movement, random) if (example := _example(version))]


def fit(examples: Sequence[Example], epochs: int = EPOCHS) -> np.ndarray:
    """The likeliest weights under a Gaussian prior centred on theory."""

    def weights(offsets: np.ndarray) -> np.ndarray:
        shared, *own = offsets.reshape(-1, PRIOR.shape[1])
        return PRIOR + SHARED_SPREAD * shared + OWN_SPREAD * np.array(own)

    def objective(offsets: np.ndarray) -> tuple[float, np.ndarray]:
        losses = zip(*(_loss(example, weights(offsets)) for example in examples), strict=True)
        loss, slopes = (VARIANT_WEIGHT * np.sum(terms, axis=0) for terms in losses)
        gradient = np.append(SHARED_SPREAD * slopes.sum(axis=0), OWN_SPREAD * slopes)
        return loss + offsets @ offsets / 2, gradient + offsets

    start = np.zeros(PRIOR.size + PRIOR.shape[1])
    return weights(minimize(objective, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-4, "maxiter": epochs}).x)


def _loss(example: Example, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """Minus the log likelihoods of the form and of the boundaries within it, and the slopes of their weighted sum."""
    form = example.form
    beliefs = [believe(example.options, row) for row in weights]
    annotated = believe(example.annotated, weights[form])
    totals = np.array([belief.log_total for belief in beliefs])
    log_chances = totals - np.logaddexp.reduce(totals)
    expected = np.array([_expected(example.options, belief.marginals) for belief in beliefs])
    slopes = FORM_WEIGHT * expected * np.exp(log_chances)[:, None]
    slopes[form] += (1 - FORM_WEIGHT) * expected[form] - _expected(example.annotated, annotated.marginals)
    return totals[form] - annotated.log_total - FORM_WEIGHT * log_chances[form], slopes


def _expected(options: Candidates, marginals: dict[tuple[int, ...], np.ndarray]) -> np.ndarray:
    return np.concatenate(
        [
            layers.reshape(len(layers), -1) @ marginals[factor].ravel().astype(layers.dtype)
            for factor, layers in options.features.items()
        ]
    )


def _example(movement: Movement) -> Example | None:
    chart, sections = movement
    firsts = {section.label: section.start for section in reversed(sections)}
    forms = [at for at, labels in enumerate(theory.FORMS.values()) if {labels[1], labels[3]} <= firsts.keys()]
    if not forms or not (home := find_key(chart)):
        return None
    if not (options := options_of(folding := fold(steps_of(chart, home)), home.minor)):
        return None
    _, opening, middle, reprise, coda = list(theory.FORMS.values())[forms[0]]
    end = chart.chords[-1].end
    moments = np.array([firsts[opening], firsts.get(middle, firsts[reprise]), firsts[reprise], firsts.get(coda, end)])
    annotated = folding.places[np.abs(np.append(folding.played.starts, end) - moments[:, None]).argmin(axis=1)]
    times = clock(folding.written)
    misses = [np.abs(times[edges] - times[edge]) for edges, edge in zip(options.edges, annotated, strict=True)]
    near = [np.flatnonzero(miss <= miss.min() + SLACK) for miss in misses]
    cells = {factor: np.ix_(*(near[boundary] for boundary in factor)) for factor in options.features}
    right = Candidates(
        [edges[kept] for edges, kept in zip(options.edges, near, strict=True)],
        {factor: np.array([layer[cells[factor]] for layer in layers]) for factor, layers in options.features.items()},
        {pair: table[cells[pair]] for pair, table in options.allowed.items()},
        options.evidence,
    )
    possible = all(table.any() for table in right.allowed.values()) and max(map(min, misses)) <= TOLERANCE
    return Example(options, forms[0], right) if possible else None
