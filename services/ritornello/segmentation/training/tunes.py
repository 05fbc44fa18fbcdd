"""Fits the weights that rank the plans of a tune, on tunes that are made up for it."""

import numpy as np
from safetensors.numpy import save
from scipy.optimize import minimize

from ritornello.runtime.models import Manifest, write_manifest
from ritornello.segmentation.training.made_up_tunes import Composer
from ritornello.segmentation.training.run import Run
from ritornello.segmentation.tune import plans
from ritornello.segmentation.tune.bars import MOST, bars_of
from ritornello.segmentation.tune.method import ARRAYS, NAME

TUNES = 1500
"""Of each genre."""


def train_tunes(run: Run) -> Manifest:
    composer, of_plans, signs = Composer(np.random.default_rng(run.seed)), [], []
    for genre in run.progress(range(len(plans.GENRES)), len(plans.GENRES), NAME):
        choices = []
        for tune in (composer.tune(plans.GENRES[genre]) for _ in range(TUNES)):
            if MOST >= len(codes := bars_of(tune.chart).codes) == sum(tune.lengths):
                offered = plans.plans_for(len(codes))
                fits = (offered.lengths[:, : len(tune.lengths)] == tune.lengths).all(axis=1)
                for right in np.flatnonzero(fits & (offered.patterns == plans.PATTERNS.index(tune.pattern))):
                    choices.append((plans.evidence(codes).astype(np.float32), int(right)))
                signs.append((np.kron(np.eye(len(plans.GENRES)), plans.genre_signs(codes)), genre))
        of_plans.append(fit_choice(choices))
    of_genres = fit_choice(signs).reshape(len(plans.GENRES), -1).T
    arrays = {"of_plans": np.column_stack(of_plans), "of_genres": of_genres.copy()}
    (run.folder(NAME) / ARRAYS).write_bytes(save(arrays))
    manifest = Manifest(NAME, run.command, [{"name": "Tunes made up by the program", "licence": "MIT"}])
    write_manifest(run.folder(NAME), manifest)
    return manifest


def fit_choice(choices: list[tuple[np.ndarray, int]]) -> np.ndarray:
    """The weights of the evidence by which one row of each array is chosen, under a unit Gaussian prior."""
    rows, sizes = np.vstack([each for each, _ in choices]), [len(each) for each, _ in choices]
    starts = np.cumsum(sizes) - sizes
    chosen = starts + [right for _, right in choices]

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = rows @ weights.astype(rows.dtype)
        totals = np.logaddexp.reduceat(scores, starts)
        errors = np.exp(scores - np.repeat(totals, sizes))
        errors[chosen] -= 1
        return float((totals - scores[chosen]).sum(dtype=float)) + weights @ weights / 2, errors @ rows + weights

    return minimize(objective, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 120}).x
