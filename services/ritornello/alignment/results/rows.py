"""Puts the sentences of all sources into one order, a moment of the music to a row."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ritornello.alignment.results import parts
from ritornello.alignment.results.findings import Findings, Ref

MOST_FROM_A_SOURCE = 3
SURE = 0.75
"""A link this likely brings a sentence to its row even against its author's order."""
COST_OF_GOING_BACK = 0.7
LIKELY_ASIDE = 0.42
"""From here on, an aside is likelier than any one part."""


class Row(NamedTuple):
    sentences: tuple[Ref, ...]
    part: str
    movement: int = 0


def arrange(findings: Findings) -> list[Row]:
    """Starts from the fullest account and threads each of the others into it. Asides get no row."""
    partners: dict[Ref, dict[Ref, float]] = defaultdict(dict)
    for link in findings.links:
        partners[link.left][link.right] = partners[link.right][link.left] = link.confidence
    accounts = [_account(source, chances, partners) for source, chances in enumerate(findings.stages)]
    times = {ref: time for account in accounts for ref, time in account.items()}
    rows: list[list[Ref]] = []
    for account in sorted(accounts, key=len, reverse=True):
        rows = _thread(rows, list(account), partners, times, findings.rooted)

    gains = np.array([sum(findings.stages[source][sentence] for source, sentence in row) for row in rows])
    names = parts.SONATA if findings.sonata else parts.OTHER
    stages = parts.in_order(gains[:, : parts.ASIDE]) if rows else []
    return [Row(tuple(row), names[stage]) for row, stage in zip(rows, stages, strict=True)]


def _account(source: int, chances: np.ndarray, partners: Mapping[Ref, object]) -> dict[Ref, float]:
    """A source's sentences about passages, in the order of the music, each with a rough time."""
    kept = [
        i for i, aside in enumerate(chances[:, parts.ASIDE].tolist()) if aside < LIKELY_ASIDE or (source, i) in partners
    ]
    gains = chances[kept, : parts.ASIDE]
    order = np.argsort(parts.in_order(gains, COST_OF_GOING_BACK), kind="stable")
    expected = np.sort(gains @ np.arange(parts.ASIDE) / (gains.sum(axis=1) + 1e-9))
    return {Ref(source, kept[i]): time for i, time in zip(order.tolist(), expected.tolist(), strict=True)}


def _thread(
    rows: list[list[Ref]],
    account: list[Ref],
    partners: Mapping[Ref, Mapping[Ref, float]],
    times: Mapping[Ref, float],
    rooted: frozenset[Ref],
) -> list[list[Ref]]:
    """The rows, with each sentence of the account in the row of its partners or else in a row of its own."""
    row_of = {ref: index for index, row in enumerate(rows) for ref in row}
    pulls: list[dict[int, float]] = [defaultdict(float) for _ in account]
    for pull, ref in zip(pulls, account, strict=True):
        for partner, confidence in partners.get(ref, {}).items():
            if partner in row_of:
                pull[row_of[partner]] += confidence
    chain = _best_chain(pulls, len(rows))

    threaded: list[list[Ref]] = []
    waiting: list[list[Ref]] = []
    joined: Counter[int] = Counter()
    done = 0

    def interleaved(end: int) -> Iterator[list[Ref]]:
        return heapq.merge(rows[done:end], waiting, key=lambda row: times[row[0]])

    for index, (ref, pull) in enumerate(zip(account, pulls, strict=True)):
        sure = [row_of[other] for other, chance in partners.get(ref, {}).items() if chance >= SURE and other in row_of]
        row = chain.get(index, None if ref in rooted else max(sure, key=pull.__getitem__, default=None))
        if row is None or joined[row] + len(waiting) * (row == done - 1) >= MOST_FROM_A_SOURCE:
            waiting.append([ref])
            continue
        if index in chain and row < done:  # What an author says between two sentences on a moment is about it too.
            rows[row] += [between for (between,) in waiting]
            joined[row] += len(waiting)
            waiting = []
        elif index in chain:
            threaded += [*interleaved(row), rows[row]]
            waiting, done = [], row + 1
        rows[row].append(ref)
        joined[row] += 1
    return [*threaded, *interleaved(len(rows))]


def _best_chain(pulls: Sequence[Mapping[int, float]], rows: int) -> dict[int, int]:
    """A row for some of the sentences, never going back, for the greatest total pull."""
    best = np.zeros(rows)
    last = np.full(rows, -1)
    steps: list[tuple[int, int, int]] = []
    for sentence, pull in enumerate(pulls):
        for row in sorted(pull, reverse=True):
            before = int(best[: row + 1].argmax())
            steps.append((sentence, row, int(last[before])))
            best[row], last[row] = best[before] + pull[row], len(steps) - 1
    chain = {}
    step = int(last[best.argmax()]) if rows else -1
    while step >= 0:
        sentence, chain[sentence], step = steps[step]
    return chain
