"""POP909 (Wang and others, 2020) with the phrases of Dai, Zhang and Dannenberg (2020), MIT.

Give a checkout of https://github.com/Dsqvival/hierarchical-structure-analysis. It has no titles or artists.
"""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

from scripts.corpora.entries import Entry, converting, cut, find, read_lines

from ritornello.runtime.errors import RitornelloError

ROWS = "songs/pop909.jsonl"
READINGS = {"sections": "human_label1.txt", "second_sections": "human_label2.txt"}
LABELS = {"i": "intro", "o": "outro"}
METRES = (4, 3)


def convert(folders: Sequence[Path]) -> Iterator[Entry]:
    for file in find(folders, "finalized_chord.txt"):
        with converting(file.parent):
            yield _song(file)


def _song(file: Path) -> Entry:
    lines = [line.split() for line in read_lines(file)]
    edges = list(accumulate((int(words[-1]) for words in lines), initial=0))
    readings = {key: _phrases(file.with_name(name)) for key, name in READINGS.items()}
    beats, bars = edges[-1], {sum(length for _, length in phrases) for phrases in readings.values()}
    # The set states no metre. It is the one in which the chords fill the phrases, but for part of the last bar.
    metre = next((metre for metre in METRES if beats and bars == {math.ceil(beats / metre)}), None)
    if not metre:
        raise RitornelloError(f"{beats} beats of chords do not fill {' and '.join(map(str, sorted(bars)))} bars")
    chords = [(*span, words[0]) for span, words in zip(pairwise(edges), lines, strict=True) if span[0] < span[1]]
    name = f"pop909-{file.parent.name}"
    row = {"id": name, "title": "", "artist": "", "chords": cut(chords, range(0, beats, metre))}
    sections = {key: _sections(phrases, metre, beats) for key, phrases in readings.items()}
    return Entry(row | sections | {"unit": "beats", "beats_per_bar": metre, "licence": "MIT"}, family=name)


def _phrases(file: Path) -> list[tuple[str, int]]:
    """`i4A8` is four bars of intro and eight of A."""
    return [(letter, int(bars)) for letter, bars in re.findall(r"([A-Za-z])(\d+)", "".join(read_lines(file)))]


def _sections(phrases: list[tuple[str, int]], metre: int, beats: int) -> list[tuple[int, int, str, str]]:
    spans = pairwise(accumulate((bars * metre for _, bars in phrases), initial=0))
    return [
        (start, min(end, beats), LABELS.get(letter, "other"), letter)
        for (start, end), (letter, _) in zip(spans, phrases, strict=True)
    ]
