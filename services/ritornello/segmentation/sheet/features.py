"""A row of numbers for each line of a sheet, and a few for each pair of lines."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ritornello.music.sections import fold_label
from ritornello.runtime.numerics import unit
from ritornello.segmentation.chart import Chart, Line
from ritornello.segmentation.song import codes as chords

LABELS = ("intro", "verse", "prechorus", "chorus", "bridge", "instrumental", "outro")
KIN = {"refrain": "chorus", "interlude": "instrumental", "transition": "instrumental", "theme": "instrumental"}
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_]+")
COMMON = [
    frozenset(words.split())
    for words in (
        "oh ooh ah yeah la na hey whoa ha da",
        "i me my im",
        "you your",
        "the a of in on at",
        "and but so cause",
    )
]
"""Kinds of words that are counted: a verse tells a story, and a chorus calls out."""
NEAR = 4
SAME = 0.6


class Sung(NamedTuple):
    line: Line
    words: list[str]
    codes: list[int]


class Sheet(NamedTuple):
    title: list[str]
    lines: list[Sung]


def sheet_of(chart: Chart) -> Sheet:
    codes = chords.in_c(np.array([chords.encode(chord.label) for chord in chart.chords]), np.ones(len(chart.chords)))
    firsts = np.searchsorted([chord.start for chord in chart.chords], [line.start for line in chart.lines])
    own = np.split(chords.triads(codes), firsts)[1:]
    return Sheet(
        _words(chart.title),
        [Sung(line, _words(line.words), each.tolist()) for line, each in zip(chart.lines, own, strict=True)],
    )


def label_of(name: str) -> int:
    """Its place in LABELS, or -1."""
    label = fold_label(name)
    return LABELS.index(label) if (label := KIN.get(label, label)) in LABELS else -1


def features(sheet: Sheet) -> tuple[np.ndarray, np.ndarray]:
    """By line and column, and by line, line and channel."""
    lines, count = sheet.lines, len(sheet.lines)
    opens = np.array([True, *(each.line.after_blank for each in lines[1:])])
    paragraph, steps = opens.cumsum() - 1, np.arange(count)
    member = (paragraph[:, None] == paragraph).astype(np.float32)
    spaced = float(paragraph[-1] > 0)
    bags = [
        _bags([each.words for each in lines], by_rarity=True),
        _bags([list(pairwise(["", *each.words])) for each in lines]),
        _bags([list(pairwise([-1, *(code for code, _ in groupby(each.codes))])) for each in lines]),
        _bags([each.codes for each in lines], by_rarity=True),
    ]
    alike = [unit(bag) @ unit(bag).T for bag in bags]
    runs = [_along_diagonals(alike[kind], way) for kind in (1, 2) for way in (1, -1)]
    wholes = [spaced * unit(member @ bag) @ unit(member @ bag).T for bag in bags]
    sizes = np.log1p([len(each.words) for each in lines], dtype=np.float32)
    apart = np.abs(steps[:, None] - steps)
    near, far = (apart > 0) & (apart <= NEAR), (apart > NEAR) | ((member == 0) & (paragraph[-1] > 0))
    pairs = np.stack(
        [
            *alike,
            *runs,
            *wholes,
            spaced * member,
            np.exp(-np.abs(sizes[:, None] - sizes)),
            np.exp(-apart / 6),
            np.tri(count, k=-1),
            apart == 0,
        ],
        axis=-1,
        dtype=np.float32,
    )
    sides = [near, far & (steps[:, None] > steps), far & (steps[:, None] < steps)]
    returns = [(pairs[..., :12] * side[..., None]).max(axis=1) for side in sides]
    times = [np.log1p(((each > SAME) & side).sum(axis=1)) for each in (alike[1], runs[2]) for side in sides]
    own = np.column_stack([_of_words(sheet), *times, *(_novelty(bag) for bag in bags), _of_chords(lines)]).astype(
        np.float32
    )
    headings = np.eye(len(LABELS) + 1)[[label_of(each.line.heading) for each in lines], :-1]
    sung = np.cumsum(sizes > 0)
    indents = np.array([each.line.indent for each in lines])
    layout = [
        opens,
        np.append(opens[1:], True),
        np.full(count, spaced),
        spaced * np.log(member.sum(axis=1)) / 2,
        spaced * np.exp(-paragraph / 2),
        spaced * np.exp((paragraph - paragraph[-1]) / 2),
        steps / count,
        np.exp(sung / -6),
        np.exp((sung - sung[-1]) / 6),
        sung == 0,
        np.full(count, np.log(count) / 4),
        np.sign(indents - np.median(indents)) * (sizes > 0),
        [each.line.borrowed for each in lines],
    ]
    in_paragraph = spaced * member @ own / member.sum(axis=1, keepdims=True)
    rows = np.column_stack([own - own.mean(axis=0) / 2, in_paragraph, *returns, headings, *layout])
    return rows.astype(np.float32), pairs


def _words(text: str) -> list[str]:
    return WORD.findall(re.sub("['’-]", "", text.lower()))


def _bags(lists: Sequence[Iterable[Hashable]], *, by_rarity: bool = False) -> np.ndarray:
    columns: dict[Hashable, int] = {}
    cells = [(row, columns.setdefault(item, len(columns))) for row, items in enumerate(lists) for item in items]
    bags = np.zeros((len(lists), len(columns) + 1), np.float32)
    bags[tuple(np.array(cells, int).reshape(-1, 2).T)] = 1
    return bags / np.sqrt(bags.sum(axis=0) + 3) if by_rarity else bags


def _along_diagonals(alike: np.ndarray, way: int) -> np.ndarray:
    """The mean over each pair of lines and the three after it, or before it."""
    padded, count = np.pad(alike[::way, ::way], (0, 3)), len(alike)
    return np.asarray(sum(padded[at : at + count, at : at + count] for at in range(4)) / 4)[::way, ::way]


def _novelty(bag: np.ndarray) -> np.ndarray:
    """The share of each line's items that no line before it has."""
    present = bag > 0
    return (present & (present.cumsum(axis=0) == 1)).sum(axis=1) / present.sum(axis=1).clip(1)


def _of_words(sheet: Sheet) -> np.ndarray:
    uses = Counter(word for each in sheet.lines for word in each.words)
    title = {word: 1 if any(word in kind for kind in COMMON) else 4 for word in sheet.title}
    whole_title, title_pairs = f" {' '.join(sheet.title)} ", set(pairwise(sheet.title))
    rows = []
    for line, words, _ in sheet.lines:
        size, distinct = len(words) or 1, set(words)
        rows.append(
            [
                bool(words),
                np.log1p(len(words)) / 2,
                np.log1p(len(line.words)) / 3,
                sum(title.get(word, 0) for word in distinct) / (sum(title.values()) or 1),
                bool(words) and whole_title in f" {' '.join(words)} ",
                not title_pairs.isdisjoint(pairwise(words)),
                2 * (len(words) - len(distinct)) / size,
                sum(uses[word] == 1 for word in words) / size,
                np.log1p(sum(uses[word] for word in words) / size) / 2,
                bool(words) and words[0] in COMMON[-1],
                "(" in line.words,
                *(3 * sum(word in kind for word in words) / size for kind in COMMON),
            ]
        )
    return np.array(rows, np.float32)


def _of_chords(lines: Sequence[Sung]) -> np.ndarray:
    """How many, which is first and which last, and the share of each root."""
    rows = np.zeros((len(lines), 2 + 3 * 7), np.float32)
    degree = [0, 6, 1, 6, 2, 3, 6, 4, 6, 5, 6, 6]  # Roots outside the key count as one.
    for row, each in zip(rows, lines, strict=True):
        if degrees := [degree[code >> 16] for code in each.codes if code]:
            row[:2] = 1, np.log(len(degrees))
            row[2 + degrees[0]] = row[9 + degrees[-1]] = 0.5
            row[16:] = np.bincount(degrees, minlength=7) / len(degrees)
    return rows
