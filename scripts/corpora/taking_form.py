"""Taking Form (Gotham and Ireland, 2019), MIT. Give a checkout of https://github.com/MarkGotham/Taking-Form.

A row is a bar, a beat, and the names of what starts there, largest first. `9-16=1-8` copies the names of earlier bars.
"""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from scripts.corpora.entries import find, read_lines
from scripts.corpora.forms import Analysis, Marks, theme_of

from ritornello.runtime.errors import RitornelloError

NAME = r"(?:sonata\d+(?P<opus>op\w+?)(?:\(.*\))?mo|K(?P<koechel>\d+)-m)vt(?P<movement>\d)"
BARS = r"(\d+)[a-z]?(?:-(\d+)[a-z]?)?(?:=(\d+).*)?"


def tables(folders: Sequence[Path]) -> dict[str, Path]:
    found = {}
    for file in find(folders, "*vt?.csv"):
        if name := re.fullmatch(NAME, file.stem):
            work = f"beethoven-{name['opus']}" if name["opus"] else f"mozart-k{name['koechel']}"
            found[f"{work}-{name['movement']}"] = file
    return found


def read(file: Path) -> Analysis:
    parts: Marks = {}
    themes: Marks = {}
    last = 0
    for cells in csv.reader(read_lines(file)):
        place, _, part, theme, *_ = (cell.strip() for cell in [*cells, "", "", ""])
        if not (bars := re.fullmatch(BARS, place.replace(" ", ""))):
            continue
        first, last = int(bars[1]), int(bars[2] or bars[1])
        if bars[3]:
            shift = first - int(bars[3])
            for marks in (parts, themes):
                marks.update({bar + shift: name for bar, name in marks.items() if first <= bar + shift <= last})
            if last + 1 - shift in themes:
                themes[last + 1] = ""
        if part:
            parts[first] = part
        if label := theme_of(theme):
            themes[first] = label
    if not parts:
        raise RitornelloError(f"{file.name} has no form marks")
    return Analysis(parts, themes, last, "Taking-Form", "MIT")
