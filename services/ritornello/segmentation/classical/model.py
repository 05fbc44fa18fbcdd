"""A log-linear model of a form and its four boundaries together, with exact marginals."""

from typing import NamedTuple

import numpy as np

from ritornello.segmentation.classical import theory
from ritornello.segmentation.classical.evidence import clock, evidence
from ritornello.segmentation.classical.matching import Matches, matches
from ritornello.segmentation.classical.repeats import Folding
from ritornello.segmentation.classical.theory import CODA, MIDDLE, RETURN, START

BOUNDARIES = ("start", "middle", "return", "coda")
FACTORS: dict[tuple[int, ...], dict[str, tuple[float, float]]] = {
    **{(boundary,): weights for boundary, weights in theory.AT_BOUNDARY.items()},
    **{tuple(pair): weights for pair, weights in theory.BETWEEN_BOUNDARIES.items()},
}
FEATURES = [f"{'-'.join(BOUNDARIES[at] for at in factor)}.{name}" for factor in FACTORS for name in FACTORS[factor]]
PRIOR = np.array([pair for weights in FACTORS.values() for pair in weights.values()], float).T
"""A row for each form and a column for each feature, as all weights have."""
RANGES = {START: (0, 0.25), MIDDLE: (0.12, 0.7), RETURN: (0.35, 0.93), CODA: (0.6, 0.985)}
MOST_STARTS, MOST_RETURNS = 16, 32
SHORTEST = 0.03
TEMPER = 0.7
"""Pieces of evidence for a form overlap, so their sum overstates it."""
LAGS = np.linspace(0, 1, 101)


class Candidates(NamedTuple):
    edges: list[np.ndarray]
    """Where each boundary may be."""
    features: dict[tuple[int, ...], np.ndarray]
    """For each factor, a layer for each feature and an axis for each of its boundaries."""
    allowed: dict[tuple[int, ...], np.ndarray]
    evidence: dict[str, np.ndarray]
    """At every edge."""


class Belief(NamedTuple):
    """Within one form."""

    log_total: float
    marginals: dict[tuple[int, ...], np.ndarray]


def candidates(folding: Folding, minor: bool) -> Candidates | None:
    """None if a few long chords leave a boundary nowhere to go."""
    times, found = clock(folding.written), matches(folding.written)
    edges = _likely_edges(times, found)
    if not all(map(len, edges)):
        return None
    lags = _lag_chances(times, found, edges)
    at_edges = evidence(folding, found, minor) | {"time": 10 * times}
    features: dict[tuple[int, ...], np.ndarray] = {}
    allowed: dict[tuple[int, ...], np.ndarray] = {}
    for boundary, names in theory.AT_BOUNDARY.items():
        absent = np.isin(edges[boundary], (0, len(times) - 1))
        layers = {name: at_edges[name][edges[boundary]] for name in names if name != "absent"}
        layers = {name: layer if name.endswith("so_far") else layer * ~absent for name, layer in layers.items()}
        features[boundary,] = np.array([layers.get(name, absent) for name in names], float)
    for pair, names in theory.BETWEEN_BOUNDARIES.items():
        cells = np.ix_(edges[pair[0]], edges[pair[1]])
        span = times[cells[1]] - times[cells[0]]
        if usual := theory.USUAL_LENGTHS.get(pair):
            length = 2 * np.log(np.where(span > 0, span / usual, 1))
            layers = {"length": length, "odd_length": length**2, "empty": span == 0}
        else:
            layers = {name: table[cells] for name, table in found._asdict().items()}
            layers["any_ahead"] = np.maximum(layers["ahead"], layers["moved_ahead"])
            layers["tonic_or_subdominant_ahead"] = np.maximum(layers["ahead"], layers["fourth_ahead"])
            layers |= {"form": np.ones_like(span), "same_lag": np.interp(span, LAGS, lags)}
        features[pair] = np.array([layers[name] for name in names], np.float32)
        allowed[pair] = (span >= SHORTEST) | (span == 0) & ("empty" in names)
    return Candidates(edges, features, allowed, at_edges)


def believe(options: Candidates, weights: np.ndarray) -> Belief:
    """Sums over all placings. START and CODA each touch only MIDDLE and RETURN, so matrix products do it."""
    potentials, log_scale, at = {}, 0.0, 0
    for factor, layers in options.features.items():
        scores = np.tensordot(weights[at : at + len(layers)].astype(layers.dtype), layers, 1).astype(float)
        at += len(layers)
        log_scale += (most := scores.max())
        potentials[factor] = np.exp(scores - most) * options.allowed.get(factor, True)
    start_middle = potentials[START, MIDDLE] * potentials[START,][:, None]
    return_coda = potentials[RETURN, CODA] * potentials[CODA,]
    start_return, middle_coda = potentials[START, RETURN], potentials[MIDDLE, CODA]
    core = potentials[MIDDLE, RETURN] * np.outer(potentials[MIDDLE,], potentials[RETURN,])
    before, after = start_middle.T @ start_return, middle_coda @ return_coda.T
    total = (core * before * after).sum() + np.finfo(float).tiny
    without_start, without_coda = core * after / total, core * before / total
    marginals: dict[tuple[int, ...], np.ndarray] = {
        (START, MIDDLE): start_middle * (start_return @ without_start.T),
        (START, RETURN): start_return * (start_middle @ without_start),
        (MIDDLE, RETURN): without_start * before,
        (MIDDLE, CODA): middle_coda * (without_coda @ return_coda),
        (RETURN, CODA): return_coda * (without_coda.T @ middle_coda),
    }
    marginals[START,], marginals[RETURN,] = (marginals[START, RETURN].sum(axis) for axis in (1, 0))
    marginals[MIDDLE,], marginals[CODA,] = (marginals[MIDDLE, CODA].sum(axis) for axis in (1, 0))
    return Belief(log_scale + np.log(total), marginals)


def chances(beliefs: list[Belief]) -> np.ndarray:
    """Of each form, and last of neither."""
    scores = TEMPER * np.array([*(belief.log_total for belief in beliefs), theory.FORMLESS])
    return np.exp(scores - np.logaddexp.reduce(scores))


def _likely_edges(times: np.ndarray, found: Matches) -> list[np.ndarray]:
    """All edges in each boundary's range; for START and RETURN, only those where a match sets in."""
    starts, middles, returns, codas = (np.arange(*times.searchsorted(span)) for span in RANGES.values())
    cells = np.ix_(starts, returns)
    onsets = np.maximum(found.ahead[cells], 0.8 * found.moved_ahead[cells]) - 0.5 * found.behind[cells]
    onsets[0] += 0.25
    by_start = onsets.max(axis=1, initial=0) + (starts == 0)
    starts = np.sort(starts[np.argsort(-by_start, kind="stable")[:MOST_STARTS]])
    returns = np.sort(returns[np.argsort(-onsets.max(axis=0), kind="stable")[:MOST_RETURNS]])
    return [starts, middles, returns, np.append(codas, len(times) - 1)]


def _lag_chances(times: np.ndarray, found: Matches, edges: list[np.ndarray]) -> np.ndarray:
    """How well each of LAGS agrees with the lag at which the opening returns. The close should return at the same."""
    cells = np.ix_(edges[START], edges[RETURN])
    onsets = np.maximum(found.ahead[cells], 0.8 * found.fourth_ahead[cells]) - 0.4 * found.behind[cells]
    chance = np.exp(10 * onsets + 5 * (cells[0] == 0)).ravel()
    misses = LAGS[:, None] - (times[cells[1]] - times[cells[0]]).ravel()
    return np.log(0.05 + np.exp(-np.abs(misses) / 0.04) @ chance / chance.sum())
