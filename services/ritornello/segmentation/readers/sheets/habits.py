"""How the writer of a chart writes, as far as that shows only in the whole of it."""

import functools
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ritornello.music.chord_dialects import in_any_dialect, is_solfege
from ritornello.music.chord_spellings import to_harte
from ritornello.runtime.calls import checked
from ritornello.segmentation.readers.sheets.cues import LETTER_MARK
from ritornello.segmentation.readers.sheets.tokens import SUNG, IsChord

SAMPLE, LONGEST_LINE = 2_000, 10_000
MARGIN = rf"\s*(?:\[({LETTER_MARK})\]|\(({LETTER_MARK})\)|({LETTER_MARK}))(?=\s*$|\s*\|)"


class Habits(NamedTuple):
    is_chord: IsChord
    solfege: bool
    """Chords are Do, Re, Mi."""
    brackets: str
    """The pair that encloses chords inside the lyrics, if any does."""
    letter_marks: bool
    """A lone letter above or before a line of bars names a section."""
    double_spaced: bool
    has_lyrics: bool
    capitals: bool
    """Chords start with a capital letter."""


def observe(lines: Sequence[str]) -> Habits:
    lines = lines[:SAMPLE]
    filled = [line for line in lines if line.strip()]
    words = [re.findall(r"[^\s|,;\[\]-]+", line[:LONGEST_LINE]) for line in filled]
    solfege = _in_solfege(filled, words)

    @functools.lru_cache(maxsize=4096)
    def is_chord(word: str) -> bool:
        return in_any_dialect(word) and (solfege or not is_solfege(word))

    spaced = sum(bool(line.strip()) and not below.strip() for line, below in pairwise(lines))
    lyrics = any(sum(word.isalpha() and not is_chord(word) for word in line) > 1 for line in words)
    return Habits(
        is_chord,
        solfege,
        _brackets(filled, is_chord),
        _has_letter_marks(filled),
        double_spaced=spaced > 3 and spaced >= 0.9 * (len(filled) - 1),
        has_lyrics=lyrics,
        capitals=_in_capitals([line for line in words if line and all(map(is_chord, line))]),
    )


def _in_solfege(lines: list[str], words: list[list[str]]) -> bool:
    found = [word for line in checked(words) if all(map(in_any_dialect, line)) for word in line]
    found += [word for line in lines for word in re.findall(r"\[(\S{1,12}?)\]", line)]
    syllables = [word for word in found if is_solfege(word)]
    letters = sum(bool(to_harte(word)) and not re.fullmatch(SUNG, word) for word in found)
    return len({word.lower() for word in syllables}) > 1 and len(syllables) > 2 * letters


def _in_capitals(lines: list[list[str]]) -> bool:
    """A phone starts every line with a capital, so the first chord of a line shows nothing."""
    capitals = [[chord[0].isupper() for chord in line] for line in lines]
    return any(map(all, capitals)) and not any(any(line[1:]) and not all(line) for line in capitals)


def _brackets(lines: list[str], is_chord: IsChord) -> str:
    def count(pattern: str) -> int:
        return sum(is_chord(word) for line in lines for word in re.findall(pattern, line))

    marked = rf"\s*\[{LETTER_MARK}\][^\[a-z]*(?:$|\||[A-H]\S{{0,30}}  )"
    beside_words = [line for line in lines if not re.match(marked, line)]
    if any(is_chord(word) for line in beside_words for word in re.findall(r"\[([^\[\]]{1,30})\]", line)):
        return "[]"
    return "()" if count(r"\(([A-H][^()\s]{0,12})\) ?(?=[^\W\d_]{2}(?<![A-H][mb]))") > 2 else ""


def _has_letter_marks(lines: list[str]) -> bool:
    """Marks run through the alphabet from A, as chords seldom do."""
    marks = [(mark, line[mark.end() :].strip()) for line in lines if (mark := re.match(MARGIN, line))]
    letters = list(dict.fromkeys(mark[mark.lastindex or 0][0] for mark, _ in marks))
    if (
        not letters
        or "".join(letters) != "ABCDEFGH"[: len(letters)]
        or sum("|" in line for line in lines) < len(marks) / 2
    ):
        return False
    opens_with_bar = any(line.lstrip().startswith("|") for line in lines)
    return (
        opens_with_bar
        or all(not rest or rest.startswith(("||", "|:")) for _, rest in marks)
        or (len(letters) > 1 and all(not rest or "|" in rest[-5:] for _, rest in marks))
    )
