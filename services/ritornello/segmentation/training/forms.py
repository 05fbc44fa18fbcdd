"""Fits the weights by which the signs choose a classical form and lay out its parts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import save
from scipy.optimize import minimize

from ritornello.music.sections import CLASSICAL_FORMS, THEME_LABELS, classical_form
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.models import Manifest, locate, read_manifest, write_manifest
from ritornello.runtime.numerics import softmax
from ritornello.segmentation.classical import forms, lattice, outline
from ritornello.segmentation.classical.forms import FormModel, Inputs, Known, Weights
from ritornello.segmentation.classical.grammar import CHAINS, KINDS, Node
from ritornello.segmentation.classical.lattice import Reading
from ritornello.segmentation.classical.method import SHIPPED, Seen, look_at
from ritornello.segmentation.classical.signs import Signs
from ritornello.segmentation.evaluation.corpus import Piece
from ritornello.segmentation.training.run import Run

SPREADS: dict[str, Any] = {
    "at_edges": (0.5, 0.5, 0.25),
    "along": (0.0, 0.3, 0.2),
    "lengths": (0.5, 0.3, 0.3),
    "whole": 1.0,
}
"""How far a weight is expected to lie from theory's: for all parts together, for parts of one role, and for each."""
ROLES = {"exposition": "opening", "theme": "opening", "recapitulation": "return"}
THEORY = {
    "says_variation": {"variation": 6},
    "says_middle": {"middle": 3},
    "says_coda": {"coda": 5},
    "says_return": {"return": 3},
    "da_capo": {"return": 4},
    "ends_first_repeat": {"development": 2, "binary.middle": 4},
    "two_halves_repeated": {"binary": 3},
    "titled_rondo": {"rondo": 3},
    "titled_ternary": {"ternary": 3, "binary": 3},
    "titled_variations": {"variations": 5},
    "titled_free": {"none": 4, "binary": 2},
    "titled_dance": {"binary": 4},
}
"""What an engraver's words and signs are known to mean, though few movements show them."""
USUAL_LENGTH = -2.0
FORM_WEIGHT, ITERATIONS = 2.0, 60
EACH_VIEW = 0.6
"""What a score counts for each time that it is seen without its notes: with its bars, and with no bar lines."""


class Lesson(NamedTuple):
    signs: Signs
    form: str
    nodes: list[Node]
    weight: float


def train_forms(pieces: Sequence[Piece], run: Run, *, from_scratch: bool) -> Manifest:
    """Over the outline in the run's folder, or else the shipped one."""
    outline_weights = outline.load_weights(locate(outline.NAME, SHIPPED, run.output))[0]
    by_piece = [
        list(lessons_of(pieces[at], outline_weights))
        for at in run.progress(range(len(pieces)), len(pieces), forms.NAME)
    ]
    if not any(by_piece):
        raise RitornelloError("no movement to learn from: each needs a `form`, or sections that make one")
    models = {} if from_scratch else forms.load(SHIPPED / forms.NAME)[0]
    for view in forms.VIEWS:
        if lessons := [each for own in by_piece for each in own if forms.view_of(each.signs) == view]:
            models[view] = fit(lessons, models.get(view) or from_theory(lessons), run.epochs)
        elif view not in models:
            raise RitornelloError("to start from nothing, give scores with their notes")
    arrays = {f"{view}.{name}": table for view in models for name, table in models[view].weights._asdict().items()}
    (run.folder(forms.NAME) / forms.ARRAYS).write_bytes(save(arrays))
    credits = [*([] if from_scratch else read_manifest(SHIPPED / forms.NAME, forms.NAME).data), *run.credits]
    names, scores = {view: model.names for view, model in models.items()}, {"movements": sum(map(bool, by_piece))}
    write_manifest(
        run.folder(forms.NAME), manifest := Manifest(forms.NAME, run.command, credits, list(KINDS), names, scores)
    )
    return manifest


def lessons_of(piece: Piece, outline_weights: np.ndarray) -> Iterator[Lesson]:
    views = [(piece.chart, 1.0)]
    if piece.chart.inferred:
        views += [
            (replace(piece.chart, notation=None, bars=()), EACH_VIEW),
            (replace(piece.chart, notation=None), EACH_VIEW),
        ]
    for chart, weight in views if (form := _form_of(piece)) else []:
        if seen := look_at(chart, outline_weights):
            count = len(seen.written.kept)
            nodes = forms.known(form, _parts(piece, seen), count, slack=0 if seen.written.in_bars else 1 + count // 200)
            yield Lesson(seen.signs, form, nodes, weight)


def from_theory(lessons: Sequence[Lesson]) -> FormModel:
    tables = ("at_edges", "along", "whole")
    names = {table: sorted({name for each in lessons for name in getattr(each.signs, table)}) for table in tables}

    def expected(sign: str, *keys: str) -> float:
        return next((THEORY[sign][key] for key in keys if key in THEORY.get(sign, {})), 0.0)

    at_edges = [[expected(sign, name, kind.label) for sign in names["at_edges"]] for name, kind in KINDS.items()]
    whole = [[expected(sign, form) for sign in names["whole"]] for form in CLASSICAL_FORMS]
    along, lengths = np.zeros((len(KINDS), len(names["along"]))), np.tile([0, USUAL_LENGTH, 0], (len(KINDS), 1))
    return FormModel(names, Weights(np.array(at_edges, float), along, lengths, np.array(whole, float)))


def fit(lessons: Sequence[Lesson], start: FormModel, iterations: int = 0) -> FormModel:
    """The likeliest weights under a Gaussian prior about those of `start`."""
    taught = [(lesson, start.inputs(lesson.signs)) for lesson in lessons]
    taught = [(each, inputs) for each, inputs in taught if _is_possible(each, start.weights.scores(inputs))]
    bases = [_basis(table) for table in Weights._fields]
    shapes = [(basis.shape[1], own.shape[1]) for basis, own in zip(bases, start.weights, strict=True)]
    cuts = np.cumsum([rows * columns for rows, columns in shapes])

    def weights(offsets: np.ndarray) -> Weights:
        tables = zip(start.weights, bases, np.split(offsets, cuts[:-1]), shapes, strict=True)
        return Weights(*(own + basis @ offset.reshape(shape) for own, basis, offset, shape in tables))

    def objective(offsets: np.ndarray) -> tuple[float, np.ndarray]:
        now, slopes = weights(offsets), Weights(*map(np.zeros_like, start.weights))
        loss = sum(_add_slopes(lesson, inputs, now, slopes) for lesson, inputs in taught)
        gradient = np.concatenate([(basis.T @ slope).ravel() for basis, slope in zip(bases, slopes, strict=True)])
        return loss + offsets @ offsets / 2, gradient + offsets

    options = {"ftol": 1e-4, "maxiter": iterations or ITERATIONS, "maxcor": 30}
    return FormModel(
        start.names, weights(minimize(objective, np.zeros(cuts[-1]), jac=True, method="L-BFGS-B", options=options).x)
    )


def _is_possible(lesson: Lesson, scores: dict[str, lattice.Scores]) -> bool:
    return bool(lesson.nodes) and bool(np.isfinite(lattice.read(lesson.nodes, scores).log_total))


def _basis(table: str) -> np.ndarray:
    """From the offsets to the weights of each kind of part, or of each form."""
    if table == "whole":
        return np.eye(len(CLASSICAL_FORMS)) * SPREADS[table]
    roles = np.array([kind.theme or ROLES.get(kind.label, kind.label) for kind in KINDS.values()])
    groups = [np.ones((len(KINDS), 1)), roles[:, None] == np.unique(roles), np.eye(len(KINDS))]
    return np.hstack([spread * group for spread, group in zip(np.atleast_1d(SPREADS[table]), groups, strict=True)])


def _add_slopes(lesson: Lesson, inputs: Inputs, weights: Weights, slopes: Weights) -> float:
    """Gives minus the log likelihoods of the parts within the form and of the form, the second counting for more."""
    readings, form = weights.readings(inputs, with_lengths=True), CLASSICAL_FORMS.index(lesson.form)
    right = lattice.read(lesson.nodes, weights.scores(inputs), with_lengths=True)
    totals, own = np.array([each.log_total for each in readings]), np.array([name == lesson.form for name, _ in CHAINS])
    shares = FORM_WEIGHT * softmax(totals) + (1 - FORM_WEIGHT) * softmax(np.where(own, totals, -np.inf))
    rows = [*(CLASSICAL_FORMS.index(name) for name, _ in CHAINS), form]
    for reading, share, row in zip([*readings, right], [*shares, -1], rows, strict=True):
        _add_expected(reading, lesson.weight * share, inputs, slopes)
        slopes.whole[row] += lesson.weight * share * inputs.whole
    of_all, of_own = np.logaddexp.reduce(totals), np.logaddexp.reduce(totals[own])
    return lesson.weight * (
        FORM_WEIGHT * (of_all - of_own) + of_own - right.log_total - weights.whole[form] @ inputs.whole
    )


def _add_expected(reading: Reading, weight: float, inputs: Inputs, slopes: Weights) -> None:
    rows = [list(KINDS).index(node.kind) for node in reading.nodes]
    np.add.at(slopes.at_edges, rows, weight * reading.begins @ inputs.at_edges)
    np.add.at(slopes.along, rows, weight * reading.covers @ inputs.along)
    np.add.at(slopes.lengths, rows, weight * (reading.lasts[:, None] @ inputs.lengths[rows])[:, 0])


def _form_of(piece: Piece) -> str:
    return (
        piece.form if piece.form in CLASSICAL_FORMS else classical_form([section.label for section in piece.sections])
    )


def _parts(piece: Piece, seen: Seen) -> list[Known]:
    """An opening that is heard again is a return."""
    played, kept = seen.written.played, seen.written.kept
    middles = (played[kept] + played[kept + 1]) / 2
    sections = (np.searchsorted([each.start for each in piece.sections], middles, "right") - 1).clip(0).tolist()
    parts: list[Known] = []
    for section, run in groupby(range(len(kept)), sections.__getitem__):
        units, label = list(run), piece.sections[section].label
        label = "return" if label == "opening" and any(part.label == "middle" for part in parts) else label
        if label == "variation" or not parts or parts[-1].label != label:
            named = (
                next((each.label for each in piece.themes if each.start <= middles[at] < each.end), "") for at in units
            )
            parts += _themes(label, units[0], list(named))
    return parts


def _themes(label: str, start: int, named: list[str]) -> list[Known]:
    """Analysts often mark only some themes. What they leave before the second is a transition, and after it a close."""
    first, transition, second, closing = THEME_LABELS
    order = [THEME_LABELS.index(name) for name, _ in groupby(filter(None, named))]
    if second not in named[1:] or second in named[:1] or order != sorted(order):
        return [Known(start, label)]
    begins = {name: at for at, name in reversed(list(enumerate(named)))}
    ends = {name: at + 1 for at, name in enumerate(named)}
    if begins[second] - ends.get(first, len(named)) > 1:
        begins.setdefault(transition, ends[first])
    if len(named) - ends[second] > 2:
        begins.setdefault(closing, ends[second])
    opening = Known(start, label, [first] if first in begins or transition in begins else [first, transition])
    return [opening, *(Known(start + begins[name], label, [name]) for name in THEME_LABELS[1:] if begins.get(name))]
