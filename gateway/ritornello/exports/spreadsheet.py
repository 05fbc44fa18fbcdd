"""CSV in which no cell starts a formula."""

import csv
import io
from typing import Any


def to_csv(rows: list[list[Any]], incomplete: str = "") -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8. What is missing gets a column, to break no row."""
    if incomplete:
        notes = ["incomplete", incomplete, *[""] * len(rows)]
        rows = [[*row, note] for row, note in zip(rows, notes, strict=False)]
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _inert(cell: object) -> object:
    dangerous = isinstance(cell, str) and (cell.startswith(("\t", "\r")) or cell.lstrip().startswith(tuple("=+-@")))
    return f"'{cell}" if dangerous else cell
