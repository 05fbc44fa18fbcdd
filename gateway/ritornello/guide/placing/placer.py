"""Places each account by itself, then again in the light of the others, and makes rows of what falls together."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ritornello.guide.placing import timetable
from ritornello.guide.placing.cells import Cells, around
from ritornello.guide.placing.chain import MOVES, Chain
from ritornello.guide.placing.evidence import OUTRIGHT, Evidence, Said, accounts, only_section, stated
from ritornello.guide.placing.rows import NEAR, Start, in_the_repeat, rows_of
from ritornello.guide.prose import bars_of, refers_elsewhere, times_of
from ritornello.guide.records import Movement, Place, Ref, Row, Sentence
from ritornello.runtime.models import locate, read_manifest
from ritornello.runtime.numerics import viterbi

NAME, SHIPPED = "placer", Path(__file__).parents[1] / "models"
Weights = Mapping[str, float]
Signs = dict[str, np.ndarray]
LIKELY = 0.9
"""A place is likely when the sentence has this chance of starting near it."""
AS_NAMED = 8.0
"""In log odds. A listener expects a sentence that names one section of a song to stand under such a section."""
GOING_BACK = 1.5
"""What it costs to break an author's order, in sentences placed right."""


class Placer(NamedTuple):
    alone: Weights
    together: Weights
    commentary: Weights

    def rows(self, movement: Movement) -> list[Row]:
        cells, told = Cells(movement), accounts(movement)
        seconds = max(map(_times, told), key=len, default={})
        marks = {ref: mark for account in told for ref, mark in timetable.marks(account, cells).items()}
        repeats = {ref for ref, mark in marks.items() if mark.is_repeat}
        timed = {said.ref: _timed(said, marks[said.ref], cells) for own in told for said in own if said.ref in marks}
        # A repeat goes back, which a chain takes for a fault.
        told = [rest for account in told if (rest := [said for said in account if said.ref not in repeats])]
        evidence = Evidence(cells)
        signs = [evidence.of(account) for account in told]
        for account, own in zip(told, signs, strict=True):
            for at in (at for at, said in enumerate(account) if said.ref in timed):
                own[at][OUTRIGHT] = cells.index == timed[account[at].ref].cell
        add_partners(
            movement, told, signs, [chances(*each, evidence, self.alone) for each in zip(told, signs, strict=True)]
        )
        starts = {
            ref: start
            for account, own in zip(told, signs, strict=True)
            for ref, start in self._starts(account, own, evidence)
        }
        starts = {ref: start._replace(seconds=seconds.get(ref)) for ref, start in (starts | timed).items()}
        again = rows_of(movement.rows, {ref: starts.pop(ref) for ref in repeats}, cells)
        for row in again:
            row.place = in_the_repeat(row.place, cells.ruler)
        return sorted(rows_of(movement.rows, starts, cells) + again, key=lambda row: row.place.start)

    def _starts(self, account: list[Said], signs: list[Signs], evidence: Evidence) -> Iterator[tuple[Ref, Start]]:
        believed, cells = chances(account, signs, evidence, self.together), evidence.cells
        given = [stated(said.sentence, cells) for said in account]
        gains = np.array([around(row, NEAR) for row in believed])
        path = viterbi(gains, -GOING_BACK * (cells.index < cells.index[:, None]))
        for (ref, sentence, *_), cell, own, row, (basis, places) in zip(
            account, path, signs, believed, given, strict=True
        ):
            chance = float(row[max(cell - NEAR, 0) : cell + NEAR + 1].sum())
            spans = [span for place in places for span in place if abs(cells.at(span[0]) - cell) <= NEAR]
            if not spans and len(places) == 1 and not refers_elsewhere(sentence):
                spans = places[0]
            if not spans and len(section := only_section(sentence, cells)):
                cell = cell if cell in section else int(section[0])
                certainty = "stated" if cell == section[0] else "likely"
                yield ref, Start(cell, chance, Place(float(cells.starts[cell]), 0, "section", certainty))
            elif spans:
                span = min(spans, key=lambda span: abs(span[0] - cells.starts[cell]))
                yield ref, Start(cells.at(span[0]), chance, _stated_place(sentence, span, basis, cells))
            else:
                basis, certainty = (
                    (self._basis(own | evidence.landmarks, cell), "likely") if chance > LIKELY else ("order", "rough")
                )
                yield ref, Start(cell, chance, Place(float(cells.starts[cell]), 0, basis, certainty))

    def _basis(self, signs: Signs, cell: int) -> str:
        """The kind of evidence that favours the cell most."""
        favour: dict[str, float] = defaultdict(float)
        for name, values in signs.items():
            favour[name.split()[0].rstrip(":")] += self.together.get(name, 0) * (values[cell] - values.mean())
        return max(("order", "section", "theme", "key", "part", "sound"), key=lambda basis: favour[basis])


@cache
def load(models: Path | None = None) -> Placer:
    return Placer(**read_manifest(locate(NAME, SHIPPED, models), NAME).parameters)


def chances(account: list[Said], signs: list[Signs], evidence: Evidence, weights: Weights) -> np.ndarray:
    weights = {**weights, OUTRIGHT: AS_NAMED}

    def gains(own: Signs) -> np.ndarray:
        return np.array([weights.get(name, 0) for name in own]) @ np.array([*own.values()])

    chain = Chain([said.opens for said in account], evidence.cells.count)
    odds = chain.odds(np.array([weights.get(move, 0) for move in MOVES]), gains(evidence.landmarks))
    return chain.beliefs(np.array(list(map(gains, signs))), odds).chances


def add_partners(movement: Movement, told: list[list[Said]], signs: list[list[Signs]], found: list[np.ndarray]) -> None:
    """Where the sentences that each is linked to, or shares a row with, were believed to be."""
    refs = [said.ref for account in told for said in account]
    believed = dict(zip(refs, (row for rows in found for row in rows), strict=True))
    linked: dict[Ref, list[tuple[Ref, float]]] = defaultdict(list)
    for left, right, confidence, _ in movement.links:
        if left in believed and right in believed:
            linked[left].append((right, confidence))
            linked[right].append((left, confidence))
    row_of = movement.row_of()
    for ref, own in zip(refs, (each for account in signs for each in account), strict=True):
        mates = [(other, 1.0) for other in row_of[ref].sentences if other[0] != ref[0] and other in believed]
        for name, others in (("links", linked[ref]), ("row", mates)):
            if others:
                weights = np.array([confidence for _, confidence in others])
                pull = weights @ np.array([believed[other] for other, _ in others]) / max(weights.sum(), 1)
                own[f"order: where its {name} are"] = np.sqrt(pull)
                own[f"order: near its {name}"] = np.sqrt(around(pull, 3))


def _times(account: list[Said]) -> dict[Ref, int]:
    return {said.ref: times[0] for said in account if (times := times_of(said.sentence))}


def _timed(said: Said, mark: timetable.Mark, cells: Cells) -> Start:
    """Bars that it gives are surer than the clock."""
    basis, places = stated(said.sentence, cells)
    if places:
        return Start(cells.at(places[0][0][0]), 1, _stated_place(said.sentence, places[0][0], basis, cells))
    grounds = ("section", "stated") if mark.opens else ("time", "likely")
    return Start(mark.cell, 1, Place(float(cells.starts[mark.cell]), 0, *grounds))


def _stated_place(sentence: Sentence, span: tuple[float, float], basis: str, cells: Cells) -> Place:
    start, end = span
    is_closed = basis == "bars" and any(last > first for first, last in bars_of(sentence))
    return Place(start, end * (is_closed and end > cells.ruler.step_after(start)), basis, "stated")
