"""Text as rows of cells, whatever separates them, and cells as times."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ritornello.runtime.calls import checked

SEPARATORS = ("\t", ";", ",", " ", "|")
NUMBER = r"-?(?:\d+(?:[.,]\d+)?|[.,]\d+)(?:e[-+]?\d+)?"
LONGEST_LINE = 10_000


class Cells(NamedTuple):
    line: int
    cells: list[str]

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines that have something other than separators and comments."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip(' \t,;"|-:=') and not line.startswith(("\\", "//", "sep=")):
            yield number, line[:LONGEST_LINE]


def split(lines: Iterable[tuple[int, str]], separator: str) -> list[Cells]:
    return [Cells(number, _split(line, separator)) for number, line in checked(lines)]


def time(cell: str) -> float | None:
    """The value of 1.5, 1,5, 1.5s or 0:01.5."""
    if not cell.lstrip("[(-−.,'")[:1].isdecimal():
        return None
    text = (
        unicodedata.normalize("NFKC", cell)
        .strip("[]()'")
        .lower()
        .replace("−", "-")
        .removesuffix("sec")
        .removesuffix("s")
        .strip()
    )
    if re.fullmatch(r"\d{1,3}([ .,'])\d{3}(?!\1)[.,]\d+", text):
        text = re.sub(r"\D", "", text, count=1)
    if re.fullmatch(NUMBER, text):
        return float(text.replace(",", "."))
    if clock := re.fullmatch(r"(?:(\d{1,3}):)?(\d{1,3}):(\d\d?(?:[.,]\d+)?)", text):
        return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
    return None


def count(cell: str) -> int | None:
    """How often 2, x2 or 2x says to play. An empty cell says once."""
    stated = re.fullmatch(r"(?i)[x×]? ?([1-9]\d{0,8})(?:[.,]0+)? ?(?:[x×]|times)?", cell or "1")
    return int(stated[1]) if stated else None


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = re.sub(r"(?<=\d)(?:[-–]| (?:-+>?|–|to) )(?=\d+[:.]\d)|(?<=\d):? [-–] |(?<=\d): ", " ", line)
        line = " ".join(line.split())
    cells: list[str] = []
    for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True)):
        # An unquoted C:7(b9,#11) is one cell.
        if separator == "," and cells and re.search(r"\([\d*b#,]{1,40}$", cells[-1]):
            cells[-1] += f",{cell.strip()}"
        else:
            cells.append(cell.strip().strip("'"))
    return cells
