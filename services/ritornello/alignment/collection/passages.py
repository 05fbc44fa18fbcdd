"""From the sentences about a work to the passages that describe it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ritornello.alignment.collection.index import Index
from ritornello.alignment.movements.finder import MovementFinder
from ritornello.alignment.readers.blocks import Sentence
from ritornello.alignment.readers.layout import MINOR_HEADING
from ritornello.runtime.calls import checkpoint

IN_MOVEMENTS = {"symphony", "concerto", "sonata", "sonatina", "suite", "serenade", "divertimento", "partita", "trio"}
IN_MOVEMENTS |= {"quartet", "quintet", "sextet", "septet", "octet", "nonet"}
LEAST_SCORE = 0.23
"""For a passage to be returned beside others that are far better."""
CAPTION = 30
"""A paragraph shorter than this starts no passage."""
LONGEST = 4_000
"""Paragraphs join into a passage until it has this many characters."""


BARELY = 0.6
"""The share of the least score with which a paragraph is kept in the midst of a description."""


class Passage(NamedTuple):
    source: str
    text: str
    first_line: int
    last_line: int
    page: int
    movement: int
    heading: str
    score: float
    paragraph: int
    title: str = ""
    author: str = ""


class Discussion(NamedTuple):
    """Consecutive sentences of a source that are about the work."""

    index_: Index
    sentences: list[int]
    about: float
    """The chance that they are."""


class Piece(NamedTuple):
    """What a paragraph says of one movement."""

    sentences: list[int]
    movement: int
    describes: float


Judge = Callable[[Index, list[int]], float]
"""How far some sentences describe music, from 0 to 1."""


def cut(
    discussions: Sequence[Discussion], judge: Judge, least: float, kind: str, finder: MovementFinder
) -> list[Passage]:
    """The passages that describe at least that much, best first."""
    read = [[index.sentence(at) for at in sentences] for index, sentences, _ in discussions]
    sure = [row for row, discussion in zip(read, discussions, strict=True) if discussion.about > 0.6]
    whole = " ".join(sentence.text for row in sure or read for sentence in row).lower()
    in_movements = (
        kind in IN_MOVEMENTS if kind else all(f"{nth} movement" in whole for nth in ("first", "second", "third"))
    )
    passages: list[Passage] = []
    movements = [[0] * len(row) for row in read]
    if in_movements and read:
        movements = _followed(read, [_telling(each, judge, least) for each in discussions], finder)
    for (index, places, about), numbers in zip(discussions, movements, strict=True):
        checkpoint()
        rows = zip(index.paragraphs[places].tolist(), numbers, places, strict=True)
        pieces = []
        for (_, movement), group in groupby(rows, lambda row: row[:2]):
            inside = [at for _, _, at in group]
            if not index.levels[inside[0]]:
                pieces.append(Piece(inside, movement, judge(index, inside)))
        heading = _heading(index, places[0])
        passages += (_passage(index, run, about, heading) for run in _runs(index, pieces, least))
    enough = min(LEAST_SCORE, max((passage.score for passage in passages), default=0) / 3)
    return sorted((passage for passage in passages if passage.score >= enough), key=lambda passage: -passage.score)


def _telling(discussion: Discussion, judge: Judge, least: float) -> np.ndarray:
    """Which of its sentences are in headings, or in paragraphs that may describe the music."""
    index, places, _ = discussion
    paragraphs = (list(own) for _, own in groupby(places, index.paragraphs.__getitem__))
    kept = [[index.levels[own[0]] or judge(index, own) >= least * BARELY] * len(own) for own in paragraphs]
    found = np.flatnonzero(np.concatenate(kept))
    return found if len(found) else np.arange(1)


def _followed(read: list[list[Sentence]], telling: list[np.ndarray], finder: MovementFinder) -> list[list[int]]:
    """A work's history names its movements in any order, so it is not shown to the finder."""
    found = finder.follow([[row[at] for at in kept] for row, kept in zip(read, telling, strict=True)])
    return [
        np.array([0, *numbers])[kept.searchsorted(range(len(row)), "right")].tolist()
        for row, kept, numbers in zip(read, telling, found, strict=True)
    ]


def _runs(index: Index, pieces: list[Piece], least: float) -> Iterator[list[Piece]]:
    run: list[Piece] = []
    for at, piece in enumerate(pieces):
        # A line of verse or a short remark in the midst of a description stays in it.
        amid = bool(run) and any(other.describes >= least for other in pieces[at + 1 : at + 3])
        kept = piece.describes >= least or (piece.describes >= least * BARELY and amid)
        if run and (not kept or piece.movement != run[0].movement or _size(index, run) > LONGEST):
            yield run
            run = []
        if kept and (run or _size(index, [piece]) >= CAPTION):
            run.append(piece)
    if run:
        yield run


def _heading(index: Index, start: int) -> str:
    """The one that a discussion starts with, or else the nearest above that is no mere caption."""
    above = index.headings[: index.headings.searchsorted(start, "right")][::-1][:100].tolist()
    marked = [at for at in above if at == start or index.levels[at] < MINOR_HEADING]
    return index.text((marked or above)[0]) if above else ""


def _size(index: Index, pieces: list[Piece]) -> int:
    return int(index.offsets[pieces[-1].sentences[-1] + 1] - index.offsets[pieces[0].sentences[0]])


def _passage(index: Index, run: list[Piece], about: float, heading: str) -> Passage:
    first, last = run[0].sentences[0], run[-1].sentences[-1]
    sizes = [_size(index, [piece]) for piece in run]
    score = about * np.average([piece.describes for piece in run], weights=sizes)
    return Passage(
        source=index.name,
        text="\n\n".join(" ".join(map(index.text, piece.sentences)) for piece in run),
        first_line=int(index.lines[first]),
        last_line=index.last_line(last),
        page=int(index.pages[first]),
        paragraph=int(index.paragraphs[first]),
        movement=run[0].movement,
        heading=heading,
        title=index.title,
        author=index.author,
        score=round(float(score * sum(sizes) / (sum(sizes) + 150)), 3),
    )
