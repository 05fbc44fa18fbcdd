"""Learns the placer's weights from accounts whose sentences are labelled with their bars."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from ritornello.guide.placing import commentary
from ritornello.guide.placing.cells import Cells, around
from ritornello.guide.placing.chain import MOVES, Chain
from ritornello.guide.placing.evidence import Evidence, Said, accounts
from ritornello.guide.placing.placer import Placer, Signs, Weights, add_partners, chances, load
from ritornello.guide.records import Movement, Ref

DECAY, ITERATIONS = 1.0, 50
INSIDE, ANYWHERE = 0.003, 1e-9
"""What a start elsewhere among a sentence's bars counts for, and one outside them, since labels may be a little out."""


class Example(NamedTuple):
    movement: Movement
    """Prepared, but not yet placed."""
    bars: dict[Ref, tuple[int, int]]


class Account(NamedTuple):
    said: list[Said]
    signs: list[Signs]
    evidence: Evidence
    truth: np.ndarray
    """In log odds, by sentence and cell."""


def train(examples: Sequence[Example], unseen: Sequence[Example]) -> Placer:
    """`unseen` are of pages that the aligner has not learnt from. Without any, commentary is told as it was before."""
    told = list(map(_accounts, examples))
    everyone = [account for own in told for account in own]
    alone = _fit(everyone, {})
    for (movement, _), own in zip(examples, told, strict=True):
        said, signs = [account.said for account in own], [account.signs for account in own]
        add_partners(movement, said, signs, [chances(*account[:3], alone) for account in own])
    return Placer(alone, _fit(everyone, alone), fit_commentary(unseen) if unseen else load().commentary)


def fit_commentary(examples: Sequence[Example]) -> Weights:
    found = [(own, ref not in bars) for movement, bars in examples for ref, own in commentary.signs(movement)]
    rows, labels = [list(own.values()) for own, _ in found], [label for _, label in found]
    weights = LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, labels).coef_[0]
    return dict(zip(found[0][0], weights.round(3).tolist(), strict=True))


def _accounts(example: Example) -> list[Account]:
    cells = Cells(example.movement)
    evidence, ruler = Evidence(cells), cells.ruler

    def truth(ref: Ref) -> np.ndarray:
        if not (passes := ruler.passes(*example.bars[ref]) if ref in example.bars else []):
            return np.zeros(cells.count)
        inside = np.any([(cells.starts >= start) & (cells.starts < end) for start, end in passes], axis=0)
        return np.log(around(cells.marks(start for start, _ in passes), 0.7) + INSIDE * inside + ANYWHERE)

    return [
        Account(account, evidence.of(account), evidence, np.array([truth(said.ref) for said in account]))
        for account in accounts(example.movement)
    ]


def _fit(told: Sequence[Account], start: Weights) -> Weights:
    """The weights under which the labelled starts are likeliest."""
    names = [*MOVES, *told[0].evidence.landmarks]
    landmarks = slice(len(MOVES), len(names))
    names += [*sorted({name for account in told for signs in account.signs for name in signs})]
    index = {name: at for at, name in enumerate(names)}
    packed = [
        (
            Chain([said.opens for said in account.said], account.truth.shape[1]),
            np.array([values for signs in account.signs for values in signs.values()], np.float32),
            np.array([(at, index[name]) for at, signs in enumerate(account.signs) for name in signs]).T,
            np.array([*account.evidence.landmarks.values()], float),
            account.truth,
        )
        for account in told
    ]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = DECAY * weights @ weights / 2, DECAY * weights
        for chain, values, (sentences, signs), marks, truth in packed:
            mixing = np.zeros((len(truth), len(signs)), np.float32)
            mixing[sentences, np.arange(len(signs))] = weights[signs]
            gains, odds = (mixing @ values).astype(float), chain.odds(weights, weights[landmarks] @ marks)
            free, bound = chain.beliefs(gains, odds), chain.beliefs(gains + truth, odds)
            total += free.log_total - bound.log_total
            excess = ((free.chances - bound.chances).astype(np.float32) @ values.T)[sentences, np.arange(len(signs))]
            slope += np.bincount(signs, excess, len(names))
            moves, arrivals = map(np.subtract, chain.moves_made(free, odds), chain.moves_made(bound, odds))
            slope[: landmarks.stop] += np.append(moves, marks @ arrivals)
        return total, slope

    first = np.array([start.get(name, 0.0) for name in names])
    found = minimize(loss, first, jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS, "maxcor": 40})
    return dict(zip(names, found.x.round(3).tolist(), strict=True))
