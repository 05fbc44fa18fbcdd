"""When in Rome (Gotham and others), CC BY-SA 4.0. Give a checkout of https://github.com/MarkGotham/When-in-Rome.

Only the piano sonatas of Tymoczko's corpus (2019) and the variations of TAVERN (Devaney and others, 2015) are read.
The analyses that it converts from DCML and BPS-FH have licences that a shipped model may not learn under.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from scripts.corpora.entries import find, read_lines
from scripts.corpora.forms import Analysis, Marks, theme_of

from ritornello.segmentation.readers import romantext

LICENCE = "CC BY-SA 4.0"


def sonatas(folders: Sequence[Path]) -> dict[str, Path]:
    # Where Tymoczko's is the only analysis it has the plain name. A converted one always credits its analysts.
    plain = find(folders, "Piano_Sonatas/*/*/*/analysis.txt")
    own = [file for file in plain if not any(line.lower().startswith("analyst") for line in read_lines(file))]
    return {id_of(file): file for file in own + find(folders, "Piano_Sonatas/*/*/*/analysis_DT.txt")}


def variations(folders: Sequence[Path]) -> dict[str, Path]:
    return {id_of(file): file for file in find(folders, "Variations_and_Grounds/*/_/*/analysis_B.txt")}


def id_of(file: Path) -> str:
    """`Beethoven,_Ludwig_van/Op027_No2(Moonlight)/3/analysis.txt` is of `beethoven-op27no2-3`."""
    names = (re.sub(r",.*|\(.*|_|(?<!\d)0+", "", name.lower()) for name in file.parts[-4:-1])
    return "-".join(filter(None, names))


def read(file: Path) -> Analysis:
    if not (piece := next(romantext.read(file.read_bytes()), None)):
        raise ValueError(f"{file.name} has no bars")
    measures, tavern = piece().measures, file.name == "analysis_B.txt"
    parts: Marks = {}
    for measure in measures:
        # A mark over an upbeat is for the next bar. TAVERN's stand a bar early wherever the theme has an upbeat.
        upbeat = bool(measure.symbols) and 2 * measure.symbols[0].offset >= measure.length
        if measure.heading:
            parts[measure.number + (upbeat or (tavern and measures[0].number == 0))] = measure.heading
    themes = {bar: label for bar, name in parts.items() if (label := theme_of(name))}
    return Analysis(parts, themes, measures[-1].number, "TAVERN" if tavern else "When-in-Rome", LICENCE)
