"""Charts that give every chord twice, as it sounds and as it is fingered behind a capo: `Bb(G) F(D)`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ritornello.music.chord_spellings import to_harte
from ritornello.music.harte import pitches
from ritornello.runtime.calls import checked

PAIR = re.compile(r"(?<![^\s|:\[])([A-H][^\s|()\[\]]{0,12}) ?\(([A-H][^\s()]{0,12})\)(?!\w)")


class Doubling(NamedTuple):
    line: int
    """The index of the first line that has a pair."""
    semitones: int
    """How far each chord is above the one in its brackets."""


def find_doubling(lines: Sequence[str]) -> Doubling | None:
    """Passing chords stand in brackets too, but not after every chord of a line and always at one interval."""
    pairs = {at: found for at, line in enumerate(checked(lines)) if "(" in line and (found := _pairs_in(line))}
    distinct = {pair for found in pairs.values() for pair in found}
    intervals = {(outer - inner) % 12 for outer, inner in distinct}
    if len(distinct) < 2 or len(intervals) > 1 or 0 in intervals:
        return None
    first = min(pairs)
    others = re.findall(r"(?<![^\s|\[])[A-H][^\s|\]]*(?<!\bA)", PAIR.sub("", lines[first]))
    return None if any(map(to_harte, others)) else Doubling(first, intervals.pop())


def undoubled(line: str) -> str:
    return PAIR.sub(lambda pair: pair[1] if _roots(pair) else pair[0], line)


def _pairs_in(line: str) -> list[tuple[int, int]]:
    return list(filter(None, map(_roots, PAIR.finditer(line))))


def _roots(pair: re.Match[str]) -> tuple[int, int] | None:
    outer, inner = (pitches(to_harte(typed) or "N") for typed in pair.groups())
    return (outer.root, inner.root) if outer and inner else None
