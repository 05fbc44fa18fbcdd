"""Makes rows of the sentences that start together."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ritornello.guide.placing.cells import Cells
from ritornello.guide.records import Place, Ref, Row
from ritornello.guide.ruler import Ruler

NEAR = 3
"""The cells by which two starts may differ and still mean one place."""
REACH, LEAST_REACH = 0.06, 4
"""How far a row runs when nothing says where it ends: a share of the piece, and at least so many cells."""
CERTAINTIES = ("rough", "likely", "stated")


class Start(NamedTuple):
    cell: int
    chance: float
    place: Place
    """Its end is 0 unless the sentence gives one."""
    seconds: int | None = None
    """By the author whose times the guide keeps."""

    @property
    def rank(self) -> tuple[int, float]:
        return CERTAINTIES.index(self.place.certainty), self.chance


def rows_of(rows: list[Row], starts: Mapping[Ref, Start], cells: Cells) -> list[Row]:
    return _with_ends(_regrouped(rows, starts), cells)


def in_the_repeat(place: Place, ruler: Ruler) -> Place:
    """The same bars the second time through, if the music has that written out."""
    at = ruler.section_at(place.start)
    first = ruler.sections[at]
    for section in ruler.sections[at + 1 :]:
        if section.label == first.label and ruler.first_passes[section.start] == first.start:
            shift = section.start - first.start
            start = ruler.snap(min(place.start + shift, ruler.steps_in(section.start, section.end)[-1]))
            return place._replace(start=start, end=min(place.end + shift, section.end))
    return place


def _regrouped(rows: list[Row], starts: Mapping[Ref, Start]) -> list[tuple[Row, Start]]:
    """A row stays whole as far as its sentences agree on the place. Rows that start together become one.

    Points with different times stay apart.
    """
    parts: list[tuple[Row, Start]] = []
    for row in rows:
        waiting = sorted(
            (ref for ref in row.sentences if ref in starts), key=lambda ref: starts[ref].rank, reverse=True
        )
        while waiting:
            lead = starts[waiting[0]]
            joins = {ref for ref in waiting if _goes_with(starts[ref], lead)}
            seconds = min((time for ref in joins if (time := starts[ref].seconds) is not None), default=None)
            joins = {ref for ref in joins if starts[ref].seconds in (None, seconds)}
            parts.append((replace(row, sentences=sorted(joins), seconds=seconds), lead))
            waiting = [ref for ref in waiting if ref not in joins]
    merged = []
    for _, run in groupby(sorted(parts, key=lambda part: part[1].place.start), lambda part: part[1].place.start):
        together = list(run)
        times: list[int | None] = [*sorted({row.seconds for row, _ in together if row.seconds is not None})] or [None]
        for seconds in times:
            own = [part for part in together if (times[0] if part[0].seconds is None else part[0].seconds) == seconds]
            row, lead = max(own, key=lambda part: part[1].rank)
            sentences = sorted(ref for each, _ in own for ref in each.sentences)
            merged.append((replace(row, sentences=sentences, seconds=seconds), lead))
    return merged


def _goes_with(start: Start, lead: Start) -> bool:
    if start.place.certainty == "stated":
        return start.place.start == lead.place.start
    return abs(start.cell - lead.cell) <= (1 if start.place.certainty == "likely" else NEAR)


def _with_ends(rows: list[tuple[Row, Start]], cells: Cells) -> list[Row]:
    """A row runs to the next, within its section. It stops sooner if nothing says that it is about all of that."""
    reach = max(LEAST_REACH, round(REACH * cells.count))
    for at, (row, (cell, _, place, _)) in enumerate(rows):
        stop = min(rows[at + 1][1].cell if at + 1 < len(rows) else cells.count, cells.count)
        last = max(int(np.flatnonzero(cells.section[: max(stop, cell + 1)] == cells.section[cell])[-1]), cell)
        is_last = last + 1 == cells.count or cells.section[last + 1] != cells.section[cell]
        # A point that opens a part, and has others after it, tells of the opening.
        is_named = place.basis == "section" and (place.certainty != "stated" or is_last)
        is_whole = is_named or cells.is_song or last - cell < 2 * reach
        end = float(cells.ends[last if is_whole else cell + reach - 1])
        row.place = place._replace(end=place.end or max(end, cells.ruler.step_after(place.start)))
    return [row for row, _ in rows]
