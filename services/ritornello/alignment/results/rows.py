"""Puts the sentences of all sources into one order, a moment of the music to a row."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cmp_to_key
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ritornello.alignment.results import parts
from ritornello.alignment.results.findings import Findings, Link, Ref, Text
from ritornello.alignment.results.names import EPISODE, name_rows
from ritornello.alignment.text import places
from ritornello.alignment.text.reading import Reading

MOST_FROM_A_SOURCE = 3
SURE = 0.75
"""A link this likely brings a sentence to its row even against its author's order."""
COST_OF_GOING_BACK = 0.7
LIKELY_ASIDE = 0.42
"""From here on, an aside is likelier than any one part."""
TIMED_ASIDE = 0.9
FEWEST_TIMES = 3
"""So many stated times put a source in order; one or two may be the length of the piece."""


LEANING = frozenset({"it", "its", "this", "these", "they", "and", "but", "then", "next", "now", "here", "soon"})


class Row(NamedTuple):
    sentences: tuple[Ref, ...]
    part: str
    name: str = ""
    """The finer part."""
    seconds: int | None = None
    """Where an author puts it in a recording."""


class Arranged(NamedTuple):
    links: list[Link]
    form: str
    rows: list[Row]
    asides: Sequence[np.ndarray] = ()
    """For each text, the chance that each sentence is one, if that has been measured."""


class When(NamedTuple):
    """Where a sentence is, by its author's seconds and bars if they are stated, and by its likely stage."""

    seconds: int | None
    bar: int | None
    stage: float


def arrange(texts: Sequence[Text], findings: Findings) -> Arranged:
    """Starts from the fullest account and threads each of the others into it. Asides get no row."""
    partners: dict[Ref, dict[Ref, float]] = defaultdict(dict)
    for link in findings.links:
        partners[link.left][link.right] = partners[link.right][link.left] = link.confidence
    accounts = [_account(source, text, findings.stages[source], partners) for source, text in enumerate(texts)]
    times = {ref: time for account in accounts for ref, time in account.items()}
    rooted = {ref for ref in times if _is_rooted(texts[ref.source][ref.sentence])}
    rows: list[list[Ref]] = []
    for account in sorted(accounts, key=len, reverse=True):
        rows = _thread(rows, list(account), partners, times, rooted)

    def totals(arrays: Sequence[np.ndarray]) -> np.ndarray:
        return np.array([sum(arrays[source][at] for source, at in row) for row in rows]).reshape(-1, arrays[0].shape[1])

    stages = parts.in_order(totals(findings.stages)[:, : parts.ASIDE])
    names = totals(findings.names) / np.array(list(map(len, rows)))[:, None] if findings.names else None
    asides = [chances[:, parts.ASIDE] for chances in findings.stages] if findings.names else []
    return Arranged(findings.links, findings.form, labelled(rows, texts, findings.form, stages, names), asides)


def labelled(
    rows: Sequence[list[Ref]], texts: Sequence[Text], form: str, stages: Sequence[int], names: np.ndarray | None
) -> list[Row]:
    """`names` has the chances of the finer names, if they are known. The times are those of the most timed source."""
    labels = [(parts.SONATA if form == "sonata" else parts.OTHER)[stage] for stage in stages]
    read = [[texts[source][sentence] for source, sentence in row] for row in rows]
    facts = [[fact for one in row for each in (*one.headings[-1:], one) for fact in each.facts] for row in read]
    for row, own in zip(read, facts, strict=True):
        own += [EPISODE for sentence in row if "episode" in sentence.text.lower()]
    finer = [""] * len(rows) if names is None else name_rows(form, labels, names, facts)
    times = {ref: places.start(texts[ref.source][ref.sentence], "time") for row in rows for ref in row}
    timed = Counter(ref.source for ref, time in times.items() if time is not None)
    clock = max(timed, key=timed.__getitem__, default=None)
    seconds = [min(_stated(times[ref] for ref in row if ref.source == clock), default=None) for row in rows]
    return list(map(Row, map(tuple, rows), labels, finer, seconds))


def _account(source: int, text: Text, chances: np.ndarray, partners: Mapping[Ref, object]) -> dict[Ref, When]:
    """A source's sentences about passages, in the order of the music."""
    seconds, bars = ([places.start(sentence, kind) for sentence in text] for kind in ("time", "bars"))
    kept = [
        at
        for at, aside in enumerate(chances[:, parts.ASIDE].tolist())
        if aside < (LIKELY_ASIDE if seconds[at] is None else TIMED_ASIDE) or (source, at) in partners
    ]
    gains = chances[kept, : parts.ASIDE]
    keys = parts.in_order(gains, COST_OF_GOING_BACK)
    if len(_stated(seconds[at] for at in kept)) >= FEWEST_TIMES:
        keys = list(accumulate((seconds[at] for at in kept), _latest, initial=0))[1:]
    order = [kept[at] for at in np.argsort(keys, kind="stable").tolist()]
    expected = np.sort(gains @ np.arange(parts.ASIDE) / (gains.sum(axis=1) + 1e-9)).tolist()
    return {Ref(source, at): When(seconds[at], bars[at], stage) for at, stage in zip(order, expected, strict=True)}


def _stated(values: Iterable[int | None]) -> list[int]:
    return [value for value in values if value is not None]


def _latest(before: int, own: int | None) -> int:
    return before if own is None else own


def _is_rooted(sentence: Reading) -> bool:
    """It leans on the one before, or says where it is, and so must keep its author's order."""
    return bool(LEANING.intersection(sentence.words[:1])) or any(kind in places.STRETCH for kind, _ in sentence.facts)


def _lead(one: When, other: When) -> float:
    """By the best measure that both have."""
    return next(ours - theirs for ours, theirs in zip(one, other, strict=True) if None not in (ours, theirs))  # type: ignore[operator]


def _thread(
    rows: list[list[Ref]],
    account: list[Ref],
    partners: Mapping[Ref, Mapping[Ref, float]],
    times: Mapping[Ref, When],
    rooted: set[Ref],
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
        return heapq.merge(rows[done:end], waiting, key=lambda row: cmp_to_key(_lead)(times[row[0]]))  # type: ignore[arg-type]

    for index, (ref, pull) in enumerate(zip(account, pulls, strict=True)):
        sure = [row_of[other] for other, chance in partners.get(ref, {}).items() if chance >= SURE and other in row_of]
        row = chain.get(index, None if ref in rooted else max(sure, key=pull.__getitem__, default=None))
        between = [each for (each,) in waiting] if row == done - 1 else []
        if (
            row is None
            or joined[row] + len(between) >= MOST_FROM_A_SOURCE
            or len({times[each].seconds for each in (*rows[row], *between, ref) if each[0] == ref[0]} - {None}) > 1
        ):
            waiting.append([ref])
            continue
        if index in chain and row < done:  # What an author says between two sentences on a moment is about it too.
            rows[row] += between
            joined[row] += len(between)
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
