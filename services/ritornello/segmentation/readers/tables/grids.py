"""A spreadsheet with a cell for each bar or beat and no times, as the typed chart that it stands for."""

import re
from collections.abc import Iterator
from itertools import islice

from ritornello.runtime.errors import Place, RitornelloError
from ritornello.segmentation.readers.tables import columns
from ritornello.segmentation.readers.tables.cells import Cells, count, filled_lines, split
from ritornello.segmentation.readers.tables.layout import HOLD, PREAMBLE

SEPARATORS = "\t;,|"
WIDEST = 64


def as_typed(text: str) -> str | None:
    """With each row on the line where it was. None if no header says that the text is such a grid."""
    for number, line in islice(filled_lines(text), PREAMBLE):
        for separator in (each for each in SEPARATORS if each in line):
            header = split([(number, line)], separator)[0].cells
            if len(header) <= WIDEST and _chord_columns(header):
                return _rewritten(text, number, header, separator)
    return None


def _chord_columns(header: list[str]) -> range:
    """A numbered run, or all from `Chords` to the next column that has a name."""
    roles = columns.from_header(header)
    if (run := columns.numbered_run(header)) or not roles.keys() >= {"section", "chord"}:
        return run
    first = roles["chord"]
    return range(first, next((at for at, name in enumerate(header) if name and at > first), WIDEST))


def _rewritten(text: str, number: int, header: list[str], separator: str) -> str:
    lines = text.split("\n")
    typed = lines[: number - 1] + [""] * (len(lines) - number + 1)
    if columns.run_counts(header) == "beat" and not any(re.search(r"\d/\d", line) for line in typed):
        typed[number - 1] = f"Time: {len(_chord_columns(header))}/4"
    rows = split((line for line in filled_lines(text) if line[0] > number), separator)
    for line, music in _music([row for row in rows if row.cells != header], header):
        typed[line - 1] = music
    return "\n".join(typed)


def _music(rows: list[Cells], header: list[str]) -> Iterator[tuple[int, str]]:
    run, counts, roles = _chord_columns(header), columns.run_counts(header), columns.roles_of(header)
    names = roles.get("section", 0 if run.start and 0 not in roles.values() else None)
    section = ""
    for row in rows:
        name, times = row.at(names), row.at(roles.get("times"))
        heading = f"[{name}] " if name and name != section else ""
        section = name or section
        if (played := count(times)) is None:
            raise RitornelloError(f"{times[:40]!r} is no count; write 1 for once, or x2", place=Place(line=row.line))
        yield row.line, heading + _in_bars([row.at(column) for column in run], counts) + f" x{played}" * (played > 1)


def _in_bars(cells: list[str], counts: str) -> str:
    """An empty cell holds the chord before it, but those that end a row of bars are unused."""
    if not any(cells) or counts not in ("bar", "beat"):
        return " ".join(filter(None, cells))
    if counts == "beat":
        return f"| {' '.join(cell or HOLD for cell in cells)} |"
    last = max(at for at, cell in enumerate(cells) if cell)
    return f"| {' | '.join(cell or HOLD for cell in cells[: last + 1])} |"
