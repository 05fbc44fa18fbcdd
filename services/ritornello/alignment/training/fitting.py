"""Fits a head by Adam. The gradients are few enough to write out, so the serving code is the only forward pass."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ritornello.alignment.learnt import paths
from ritornello.alignment.learnt.heads import rounds
from ritornello.alignment.learnt.heads.ensemble import Head
from ritornello.alignment.learnt.heads.signals import Signals
from ritornello.runtime.numerics import sigmoid, softmax

Slope = Callable[[np.ndarray], np.ndarray]
"""From a batch's outputs to the gradient of its loss."""
Batch = Callable[[np.random.Generator], tuple[np.ndarray, Slope]]

ROWS_A_BATCH = 512
PAIRS_A_BATCH = 32
USUAL_CELLS = 150

WARM_UP = 0.099
"""The share of its steps in which a rate rises. Torch divides by zero if that is just one step, as a tenth can be."""


class Recipe(NamedTuple):
    decay: float
    members: int = 1
    units: int = 0
    noise: float = 0
    steps: int = 300
    rate: float = 0.03


class Lesson(NamedTuple):
    signals: Signals
    truth: np.ndarray
    weight: float = 1


def fit_rows(
    inputs: np.ndarray, labels: np.ndarray, outputs: int, recipe: Recipe, rng: np.random.Generator, start: Head | None
) -> Head:
    """With one output the labels are 0 and 1, and otherwise the indices of classes."""
    wanted = (labels[:, None] if outputs == 1 else np.eye(outputs)[labels])[..., None].astype(np.float32)

    def chances(logits: np.ndarray) -> np.ndarray:
        return sigmoid(logits) if outputs == 1 else softmax(logits.swapaxes(1, 2)).swapaxes(1, 2)

    def batch(rng: np.random.Generator) -> tuple[np.ndarray, Slope]:
        rows = rng.permutation(len(inputs))[:ROWS_A_BATCH]
        return inputs[rows], lambda logits: (chances(logits) - wanted[rows]) / len(rows)

    return _descend(start or _fresh(inputs, outputs, recipe, rng), batch, recipe, rng, anchored=start is not None)


def fit_round(lessons: Sequence[Lesson], recipe: Recipe, rng: np.random.Generator, start: Head | None) -> Head:
    flat = [lesson.signals.inputs.reshape(lesson.truth.size, -1) for lesson in lessons]

    def batch(rng: np.random.Generator) -> tuple[np.ndarray, Slope]:
        chosen = rng.permutation(len(lessons))[:PAIRS_A_BATCH]

        def slope(outputs: np.ndarray) -> np.ndarray:
            each = np.split(outputs, np.cumsum([len(flat[index]) for index in chosen[:-1]]))
            slopes = [round_slope(part, lessons[index]) for part, index in zip(each, chosen, strict=True)]
            return np.concatenate(slopes) / (PAIRS_A_BATCH * USUAL_CELLS)

        return np.concatenate([flat[index] for index in chosen]), slope

    head = start or _fresh(np.concatenate(flat), paths.SCORES, recipe, rng)
    return _descend(head, batch, recipe, rng, anchored=start is not None)


def fit_axes(inputs: np.ndarray, count: int) -> Head:
    """A head whose outputs are the first principal components."""
    _, axes = np.linalg.eigh(np.cov(inputs.T))
    arrays = inputs.mean(axis=0), np.ones(len(axes)), axes[:, -count:], np.zeros(count), np.zeros((1, 0, count))
    return Head(*(np.ascontiguousarray(array, dtype=np.float32) for array in arrays))


def round_slope(outputs: np.ndarray, lesson: Lesson) -> np.ndarray:
    """The gradient of the links' cross-entropy."""
    scores = rounds.with_places(outputs.astype(np.float64), lesson.signals.places)
    steps = paths.shares(scores)
    errors = lesson.weight * (sigmoid(paths.link_odds(scores, steps)) - lesson.truth[..., None])
    return paths.slope_of_scores(scores, steps, errors).reshape(outputs.shape).astype(outputs.dtype)


def _fresh(inputs: np.ndarray, outputs: int, recipe: Recipe, rng: np.random.Generator) -> Head:
    count, width = inputs.shape[1], recipe.members * (outputs + recipe.units)
    arrays = (
        inputs.mean(axis=0),
        inputs.std(axis=0) + 0.05,
        rng.normal(0, 0.3 / np.sqrt(count), (count, width)),
        np.zeros(width),
        rng.normal(0, 0.1, (recipe.members, recipe.units, outputs)),
    )
    return Head(*(array.astype(np.float32) for array in arrays))


def _descend(start: Head, batch: Batch, recipe: Recipe, rng: np.random.Generator, *, anchored: bool) -> Head:
    """Weights decay towards zero, or when `anchored` towards those of `start`, so that few examples do no harm."""
    head = replace(start, inner=start.inner.copy(), bias=start.bias.copy(), outer=start.outer.copy())
    weights, anchors = (head.inner, head.bias, head.outer), (start.inner, start.bias, start.outer)
    decays = (recipe.decay, recipe.decay * anchored, recipe.decay)
    means, squares = ([np.zeros_like(array) for array in weights] for _ in range(2))
    for step in range(1, recipe.steps + 1):
        inputs, slope = batch(rng)
        standard = head.standard(inputs)
        if recipe.noise:
            standard += recipe.noise * rng.standard_normal(standard.shape, dtype=np.float32)
        outputs, hidden = head.forward(standard)
        by_output = slope(outputs)
        by_member = by_output.transpose(2, 0, 1)
        by_hidden = ((by_member @ head.outer.mT) * (hidden > 0)).transpose(1, 0, 2)
        by_sum = np.hstack([by_output.reshape(len(standard), -1), by_hidden.reshape(len(standard), -1)])
        gradients = standard.T @ by_sum, by_sum.sum(axis=0), hidden.mT @ by_member

        rate = recipe.rate * (1 - (step - 1) / recipe.steps) * np.sqrt(1 - 0.999**step) / (1 - 0.9**step)
        for array, gradient, anchor, decay, mean, square in zip(
            weights, gradients, anchors, decays, means, squares, strict=True
        ):
            total = gradient + 2 * decay * (array - anchored * anchor)
            mean += 0.1 * (total - mean)
            square += 0.001 * (total**2 - square)
            array -= rate * mean / (np.sqrt(square) + 1e-8)
    return head
