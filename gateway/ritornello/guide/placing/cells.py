"""The places at which a sentence may start, and what the music has at each."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ritornello.guide.prose import KIN
from ritornello.guide.records import Details, Movement, Span
from ritornello.guide.ruler import Ruler
from ritornello.music.keys import read_key

MOST = 480
"""A longer piece has several bars to a cell, which keeps the work linear in its length."""
AHEAD = 3
"""A sentence describes at least so many cells from its start."""
DEGREES = {
    "tonic": (0, ""), "dominant": (7, ""), "subdominant": (5, ""),
    "relative major": (3, "major"), "relative minor": (9, "minor"),
}  # fmt: skip


class Cells:
    """Bars, or else chords, without those that only repeat others. Arrays have an entry for each."""

    def __init__(self, movement: Movement) -> None:
        assert movement.piece
        self.piece, self.ruler = movement.piece, (ruler := Ruler(movement))
        self.is_song = movement.style == "song"
        told = [step for step, first in ruler.first_passes.items() if step == first]
        size, opens = -(-len(told) // MOST), set(ruler.section_starts if len(ruler.sections) < MOST else ())
        kept = [at for at, step in enumerate(told) if at % size == 0 or step in opens]
        self.starts = np.array(told)[kept]
        self.ends = np.array([ruler.step_after(told[at - 1]) for at in (*kept[1:], len(told))])
        self.count = len(kept)
        self.index = np.arange(self.count)
        self.share = self.index / self.count
        self.played_share = (self.starts - ruler.start) / (ruler.end - ruler.start)
        self.section = np.array([ruler.section_at(start) for start in self.starts])
        self.label = np.array([ruler.sections[at].label for at in self.section])
        self.theme, self.key = self._names(self.piece.themes), self._names(self.piece.keys)
        bars = (ruler.bars[max(bisect_right(ruler.bar_starts, start) - 1, 0)] for start in self.starts)
        self.details = [bar.details for bar in bars] if ruler.bars else [Details()] * self.count

    def at(self, position: float) -> int:
        return max(int(self.starts.searchsorted(self.ruler.first_passes[self.ruler.snap(position)], "right")) - 1, 0)

    def marks(self, positions: Iterable[float]) -> np.ndarray:
        return np.isin(self.index, list(map(self.at, positions)))

    def part(self, label: str) -> np.ndarray:
        """The cells of the sections of this name, or of its kin."""
        if label in ("opening", "middle") and "variation" in self.label:
            label = "theme" if label == "opening" else "variation"
        return self.label == (label if label in self.label else KIN.get(label, ""))

    def nth(self, label: str, which: str, *, in_runs: bool = False) -> np.ndarray:
        """The cells of "verse", "2" or "chorus", "last". With `in_runs`, a doubled section counts once."""
        within = self.part(label)
        count = np.cumsum(opening(within) if in_runs else within & changes(self.section))
        return within & (count == (int(which) if which.isdecimal() else count[-1]))

    def in_key(self, name: str) -> np.ndarray:
        home, key = read_key(self.piece.key), read_key(name, bare="")
        if name in DEGREES and home:
            pitch, mode = (home.pitch + DEGREES[name][0]) % 12, DEGREES[name][1] or home.mode
        else:
            pitch, mode = (key.pitch, key.mode) if key else (-1, "")
        return np.array([bool(own and own.pitch == pitch and mode in ("", own.mode)) for own in self._keys])

    def signed(self, pattern: str) -> np.ndarray:
        return np.array([bool(re.search(pattern, words)) for words in self._signs])

    @cached_property
    def levels(self) -> dict[str, np.ndarray]:
        """Loudness, height, motion and fullness, from each cell on."""
        columns = np.array([details[:4] for details in self.details], float).clip(-3, 3).T
        return {name: ahead(column) for name, column in zip(Details._fields, columns, strict=False)}

    @cached_property
    def words(self) -> dict[str, np.ndarray]:
        """The score's own words, where they are rare enough to tell a place, and where each player comes in."""
        own = [set(re.findall(r"[^\W\d]{4,}", words)) for words in self._signs]
        players = [set(re.findall(r"[a-z]{4,}", " ".join(details.players).lower())) for details in self.details]
        counts = Counter(word for words in own for word in words)
        found = {word: np.array([word in words for words in own]) / count**0.5 for word, count in counts.items()}
        return found | {
            word: ahead(opening(np.array([word in each for each in players]))) for word in set().union(*players)
        }

    @cached_property
    def like_the_opening(self) -> np.ndarray:
        """How far the chords from each cell on are those with which the first main section begins."""
        chords = np.array([self.piece.chords[self.ruler.chords_in(start, start).start].label for start in self.starts])
        first = int(np.argmax(~np.isin(self.label, ("introduction", "intro"))))
        same = [np.roll(chords == chord, -step) for step, chord in enumerate(chords[first : first + 6])]
        return np.mean(same, axis=0) ** 2 * (self.index > first)

    @cached_property
    def _keys(self) -> list:
        keys = {name: read_key(name) for name in set(self.key)}
        return [keys[name] for name in self.key]

    @cached_property
    def _signs(self) -> list[str]:
        return ["; ".join(details.signs).lower() for details in self.details]

    def _names(self, spans: list[Span]) -> np.ndarray:
        names = np.full(self.count, "", object)
        for start, end, name in spans:
            names[slice(*((self.starts + self.ends) / 2).searchsorted([start, end]))] = name
        return names


def changes(values: np.ndarray) -> np.ndarray:
    return np.append(True, values[1:] != values[:-1])


def opening(within: np.ndarray) -> np.ndarray:
    return within & changes(within)


def ahead(values: np.ndarray, cells: int = AHEAD) -> np.ndarray:
    """The mean of each cell and the next few."""
    return np.convolve(np.pad(values, (0, cells - 1), mode="edge"), np.ones(cells) / cells, "valid")


def around(values: np.ndarray, reach: float) -> np.ndarray:
    """The sum of the cells nearby, each counting for less the farther it is."""
    steps = np.arange(-int(3 * reach), int(3 * reach) + 1)
    return np.convolve(np.pad(values.astype(float), steps[-1]), np.exp(-np.abs(steps) / reach), "valid")
