"""Links the sentences of any number of texts about one movement."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ritornello.alignment.learnt import families, hubs, tiles
from ritornello.alignment.learnt.families import Judged
from ritornello.alignment.learnt.heads import relatedness
from ritornello.alignment.learnt.heads.ensemble import Head
from ritornello.alignment.learnt.heads.profile import Profile, Profiler
from ritornello.alignment.learnt.heads.rounds import Verdict, judge, with_context
from ritornello.alignment.learnt.heads.signals import Signals, measure
from ritornello.alignment.learnt.heads.tagger import Tagged
from ritornello.alignment.learnt.tiles import Piece
from ritornello.alignment.results.findings import Link
from ritornello.alignment.text import subjects
from ritornello.runtime.calls import checkpoint
from ritornello.runtime.numerics import sigmoid

LIKELY = 0.3
UNRELATED = -0.2
"""Log odds below which two texts get no links."""
DOUBT = 0.25
"""The share of a likely aside's log odds that counts against its links. The heads alone trust those too much."""
KEPT_CELLS = 100_000
"""Beyond so many cells, signals are measured again for the second round rather than kept."""


class Comparison:
    """The texts of a movement, each against each hub."""

    def __init__(self, texts: Sequence[Tagged], profiler: Profiler) -> None:
        self._profiler = profiler
        self._profiles = [profiler.profile(text) for text in texts]
        self._subjects = [subjects.of(tagged.text) for tagged in texts]
        self._sizes = [len(tagged.text) for tagged in texts]
        self._kept: dict[int, Signals] = {}
        self._room = KEPT_CELLS
        self.pieces = tiles.pieces([profile.embeddings for profile in self._profiles])

    def first_round(self) -> Iterator[Signals]:
        for index, piece in enumerate(self.pieces):
            checkpoint()
            signals = self._kept.get(index) or measure(*self._sides(piece), self._profiler)
            if index not in self._kept and signals.places.size <= self._room:
                self._kept[index] = signals
                self._room -= signals.places.size
            yield signals

    def second_round(self, first: Head) -> Iterator[Signals]:
        verdicts = [judge(first, signals) for signals in self.first_round()]
        witnesses = hubs.witnesses((piece[:2] for piece in self.pieces), self._sizes)
        beliefs: dict[tuple[int, int], np.ndarray] = {}
        for (left, right, tile), verdict in zip(self.pieces, verdicts, strict=True):
            if left in witnesses or right in witnesses:
                if (left, right) not in beliefs:
                    beliefs[left, right] = np.zeros((self._sizes[left], self._sizes[right]), dtype=np.float16)
                    beliefs[right, left] = beliefs[left, right].T
                np.copyto(beliefs[left, right][tile[:2]], verdict.belief, where=tile.owned())
        for (left, right, tile), signals, verdict in zip(self.pieces, self.first_round(), verdicts, strict=True):
            thirds = [third for third in witnesses if third not in (left, right)][-hubs.MOST_WITNESSES :]
            ways = [(beliefs[left, third][tile.rows], beliefs[third, right][:, tile.columns]) for third in thirds]
            yield with_context(signals, verdict, [(to.astype(np.float32), fro.astype(np.float32)) for to, fro in ways])

    def signs_of_relation(self, piece: Piece, signals: Signals, verdict: Verdict, commonplace: Head) -> np.ndarray:
        left, right = self._sides(piece)
        signs = (
            relatedness.signs(left, right, verdict, self._profiler),
            relatedness.particulars(left, right, commonplace),
            relatedness.along_path(signals, verdict),
            subjects.agreement(self._subjects[piece.left], self._subjects[piece.right]),
        )
        return np.concatenate(signs)[None]

    def _sides(self, piece: Piece) -> tuple[Profile, Profile]:
        return self._profiles[piece.left].part(piece.tile.rows), self._profiles[piece.right].part(piece.tile.columns)


@dataclass(frozen=True)
class Linker:
    profiler: Profiler
    first: Head
    second: Head
    commonplace: Head
    relation: Head

    def links(self, texts: Sequence[Tagged]) -> list[Link]:
        return families.links(self.judged(texts), [len(each.text) for each in texts], LIKELY, UNRELATED)

    def judged(self, texts: Sequence[Tagged]) -> Iterator[Judged]:
        if len(texts) < 2:
            return
        comparison = Comparison(texts, self.profiler)
        for piece, signals in zip(comparison.pieces, comparison.second_round(self.first), strict=True):
            verdict, (left, right, tile) = judge(self.second, signals), piece
            signs = comparison.signs_of_relation(piece, signals, verdict, self.commonplace)
            aside = np.maximum.outer(texts[left].aside[tile.rows], texts[right].aside[tile.columns])
            chances = sigmoid(verdict.odds - DOUBT * np.maximum(aside, 0))
            yield Judged(piece, chances, self.relation(signs).item())
