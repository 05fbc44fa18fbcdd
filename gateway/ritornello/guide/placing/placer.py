"""Places each account by itself, then again in the light of the others, and makes rows of what falls together."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ritornello.guide.placing.cells import Cells, around
from ritornello.guide.placing.chain import MOVES, Chain
from ritornello.guide.placing.evidence import OUTRIGHT, Evidence, Said, accounts, only_section, stated
from ritornello.guide.prose import bars_of, refers_elsewhere
from ritornello.guide.records import Movement, Place, Ref, Row
from ritornello.runtime.models import locate, read_manifest
from ritornello.runtime.numerics import viterbi

NAME, SHIPPED = "placer", Path(__file__).parents[1] / "models"
Weights = Mapping[str, float]
Signs = dict[str, np.ndarray]
NEAR, LIKELY = 3, 0.9
"""A place is likely when the sentence has this chance of starting within so many cells of it."""
AS_NAMED = 8.0
"""In log odds. A listener expects a sentence that names one section of a song to stand under such a section."""
GOING_BACK = 1.5
"""What it costs to break an author's order, in sentences placed right."""
REACH, LEAST_REACH = 0.06, 4
"""How far a row runs when nothing says where it ends: a share of the piece, and at least so many cells."""
CERTAINTIES = ("rough", "likely", "stated")


class Start(NamedTuple):
    cell: int
    chance: float
    place: Place
    """Its end is 0 unless the sentence gives one."""

    @property
    def rank(self) -> tuple[int, float]:
        return CERTAINTIES.index(self.place.certainty), self.chance


class Placer(NamedTuple):
    alone: Weights
    together: Weights
    commentary: Weights

    def rows(self, movement: Movement) -> list[Row]:
        cells, told = Cells(movement), accounts(movement)
        evidence = Evidence(cells)
        signs = [evidence.of(account) for account in told]
        add_partners(
            movement, told, signs, [chances(*each, evidence, self.alone) for each in zip(told, signs, strict=True)]
        )
        starts = {
            ref: start
            for account, own in zip(told, signs, strict=True)
            for ref, start in self._starts(account, own, evidence)
        }
        return _with_ends(_regrouped(movement.rows, starts), cells)

    def _starts(self, account: list[Said], signs: list[Signs], evidence: Evidence) -> Iterator[tuple[Ref, Start]]:
        believed, cells = chances(account, signs, evidence, self.together), evidence.cells
        given = [stated(said.sentence, cells) for said in account]
        gains = np.array([around(row, NEAR) for row in believed])
        path = viterbi(gains, -GOING_BACK * (cells.index < cells.index[:, None]))
        for (ref, sentence, _), cell, own, row, (basis, places) in zip(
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
                start, end = min(spans, key=lambda span: abs(span[0] - cells.starts[cell]))
                is_closed = basis == "bars" and any(last > first for first, last in bars_of(sentence))
                is_closed = is_closed and end > cells.ruler.step_after(start)
                yield ref, Start(cells.at(start), chance, Place(start, end * is_closed, basis, "stated"))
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


def _regrouped(rows: list[Row], starts: dict[Ref, Start]) -> list[tuple[Row, Start]]:
    """A row stays whole as far as its sentences agree on the place. Rows that start together become one."""
    parts: list[tuple[Row, Start]] = []
    for row in rows:
        waiting = sorted(
            (ref for ref in row.sentences if ref in starts), key=lambda ref: starts[ref].rank, reverse=True
        )
        while waiting:
            lead = starts[waiting[0]]
            joins = {ref for ref in waiting if _goes_with(starts[ref], lead)}
            parts.append((replace(row, sentences=sorted(joins)), lead))
            waiting = [ref for ref in waiting if ref not in joins]
    merged = []
    for _, run in groupby(sorted(parts, key=lambda part: part[1].place.start), lambda part: part[1].place.start):
        own = list(run)
        row, lead = max(own, key=lambda part: part[1].rank)
        seconds = next((each.seconds for each, _ in own if each.seconds is not None), None)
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
    for at, (row, (cell, _, place)) in enumerate(rows):
        stop = min(rows[at + 1][1].cell if at + 1 < len(rows) else cells.count, cells.count)
        last = max(int(np.flatnonzero(cells.section[: max(stop, cell + 1)] == cells.section[cell])[-1]), cell)
        is_whole = place.basis == "section" or cells.is_song or last - cell < 2 * reach
        end = float(cells.ends[last if is_whole else cell + reach - 1])
        row.place = place._replace(end=place.end or max(end, cells.ruler.step_after(place.start)))
    return [row for row, _ in rows]
