"""A table's rows as passages, each with its time and its names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ritornello.alignment.readers.blocks import Block
from ritornello.alignment.readers.layout import POSITION, ends_sentence, has_content, styled

LONGEST_ROW = 900
"""A longer one only lays out a page."""
COLUMN_NAMES = re.compile(
    r"(?i)\W*(?:time|timing|bars?|measures?|mm|section|part|what|description|comment|notes?|key|theme|music|event"
    r"|movement|mvt|tempo|form|listen|details?|approx|track|instrument|feature)"
)
COUNTED = {
    "Bars": r"(?i)\W*(?:bars?|measures?|mm?|bb?)\b",
    "Movement": r"(?i)\W*(?:movement|mvt|mov)\b",
    "Variation": "(?i)var",
}
BARE_NUMBER = re.compile(r"[\dIVX][\dIVX\s–—,.-]*(?:ff\.?|end)?")


class Row(NamedTuple):
    cells: list[str]
    line: int = 0
    header: bool = False


def blocks_of(rows: Sequence[Row]) -> Iterator[Block]:
    """The header is left out, but says what a bare number counts."""
    names: list[str] = []
    for at, row in enumerate(rows):
        cells = [" ".join(cell.split()) for cell in row.cells]
        filled = [cell for cell in cells if re.search(r"\w", cell)]
        if len(filled) > 1 and (row.header or (at == 0 and _is_header(filled))):
            names = cells
        elif len(filled) == 1 and has_content(filled[0]):
            yield styled(filled[0], row.line, bold=row.header)
        elif has_content(text := " ".join(filled)) and len(text) <= LONGEST_ROW:
            named = [_named(cell, name) for cell, name in zip(cells, names + [""] * len(cells), strict=False)]
            yield Block(_joined([cell for cell in named if re.search(r"\w", cell)]), row.line, point=True)
        else:
            yield from (styled(cell, row.line) for cell in filled if has_content(cell))


def _is_header(cells: list[str]) -> bool:
    return not re.search(r"\d", "".join(cells)) and 2 * sum(bool(COLUMN_NAMES.match(cell)) for cell in cells) > len(
        cells
    )


def _named(cell: str, column: str) -> str:
    counted = (name for name, pattern in COUNTED.items() if re.match(pattern, column))
    return f"{next(counted, '')} {cell}".strip() if BARE_NUMBER.fullmatch(cell) else cell


def _joined(cells: list[str]) -> str:
    joints = (": " if POSITION.fullmatch(cell) else " " if ends_sentence(cell) else "; " for cell in cells[:-1])
    return "".join(cell + joint for cell, joint in zip(cells, [*joints, ""], strict=True))
