"""Chord files of every kind, read as charts. The format is found from the content."""

from collections.abc import Sequence

from ritornello.runtime import limits
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.text import decode
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.charts.timeline import assemble


def read_charts(content: bytes, unit: str = "") -> list[Chart | RitornelloError]:
    """A chart or an error for each piece in a file. `unit` is what a bare number means, seconds by default."""
    limits.FILE_BYTES.check(len(content))
    rows = [line.split() for line in decode(content).split("\n") if line.strip()]
    if rows and all(len(row) == 3 and row[0][0].isdigit() for row in rows):
        return [
            assemble(
                [(float(a), float(b), c, i) for i, (a, b, c) in enumerate(rows, 1)], unit or "seconds", format="lab"
            )
        ]
    return [chart_from_rows([(0, 0, word) for row in rows for word in row])]


def chart_from_rows(rows: Sequence[tuple[float, float, str]], unit: str = "") -> Chart:
    """The chart of start, end and chord rows. With no ends each lasts to the next; with no times, one position."""
    if any(end for _, end, _ in rows):
        return assemble([(start, end, typed.strip(), 0) for start, end, typed in rows], unit or "seconds")
    return assemble([(at, at + 1, row[2].strip(), 0) for at, row in enumerate(rows)], "positions")
