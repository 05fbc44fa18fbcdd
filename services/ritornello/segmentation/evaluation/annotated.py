"""Users' own annotated pieces, for training and evaluation."""

import re
from collections.abc import Iterator
from pathlib import Path

from ritornello.music.sections import fold_label
from ritornello.runtime.errors import Notice, Place, RitornelloError
from ritornello.segmentation.chart import Chart, Section
from ritornello.segmentation.readers import json_files, read_charts, read_text, tables
from ritornello.segmentation.readers.headings import SILENT, heading_for, name_sections, sections_from_headings
from ritornello.segmentation.readers.tables.layout import find_table

SECTION_WORDS = r"sections?|segments?|seg(?:lab)?|structure|form"
CHORD_WORDS = r"chords?|chordlab|full"
TABLE_SUFFIXES = (".lab", ".csv", ".tsv", ".txt")
WANTED = (
    "no annotated pieces found; give JAMS with chords and segments, McGill salami files, charts with headings, "
    "or song.lab with song.sections.lab beside it"
)


Skipped = Notice | RitornelloError


def annotated_files(path: Path) -> tuple[list[tuple[Path, Chart, list[Section]]], list[Skipped]]:
    """The pieces with sections in a file or anywhere in a folder, each with the file of its chords, and what was
    passed over. A folder's files that have no chords are passed over without a word."""
    if not path.exists():
        raise RitornelloError("no such file or folder", place=Place(str(path)))
    files = _visible(path.rglob("*") if path.is_dir() else path.parent.iterdir())
    section_files = {_piece(file): file for file in files if _holds_sections(file)}
    pieces: list[tuple[Path, Chart, list[Section]]] = []
    skipped: list[Skipped] = []
    for file in (file for file in (files if path.is_dir() else [path]) if not _holds_sections(file)):
        section_file = section_files.get(_piece(file))
        charts = charts_in(file, expected=file == path or bool(section_file and file.suffix == section_file.suffix))
        for number, chart in enumerate(charts, 1):
            if isinstance(chart, RitornelloError):
                skipped.append(chart)
            elif section_file and len(charts) == 1 and chart.format in ("lab", "csv", "list"):
                pieces.append((file, chart, read_sections(section_file)))
            elif sections := sections_from_headings(chart):
                pieces.append((file, chart, sections))
            else:
                skipped.append(no_sections(Place(str(file), item=number if len(charts) > 1 else 0)))
    return pieces, skipped


def no_sections(place: Place) -> Notice:
    return Notice("no_sections", "this piece has no headings or sections, and was skipped", place)


def charts_in(file: Path, *, expected: bool = False) -> list[Chart | RitornelloError]:
    """Nothing for a file without chords, such as a folder's README, unless some were `expected`."""
    try:
        charts = read_charts(file.read_bytes())
    except RitornelloError as error:
        if expected or file.suffix.lower() == ".jams":
            raise error.within(str(file)) from None
        charts = [] if error.message.startswith("no chords found") else [error]
    return [chart if isinstance(chart, Chart) else chart.within(str(file)) for chart in charts]


def read_sections(file: Path) -> list[Section]:
    """Those in a table, in JAMS or in JSON, with their names folded."""
    typed = [section for section in _typed_sections(file) if section.label.lower() not in SILENT]
    return name_sections([(each.start, each.end, heading_for(each)) for each in typed])


def _typed_sections(file: Path) -> list[Section]:
    try:
        text = read_text(file.read_bytes())
        sections = json_files.read_sections(text) if text.lstrip().startswith("{") else _table_sections(text)
        if not (sections := sorted(section for section in sections if section.end > section.start)):
            raise RitornelloError("no sections found; each needs a start, an end and a name")
    except RitornelloError as error:
        raise error.within(str(file)) from None
    return sections


def _table_sections(text: str) -> list[Section]:
    numbered = re.findall(r"(?m)^(\d+(?:\.\d+)?)[ \t,;]+(\d+(?:\.\d+)?)[ \t,;]+(-?\d+(?:\.0)?)$", text)
    if numbered:
        return [Section(float(start), float(end), name) for start, end, name in numbered]
    if not (table := find_table(text, lambda cell: fold_label(cell) != "other")):
        return []
    letters = {row.line: table.cell(row, "letter") for row in table.body}
    return [Section(start, end, name, letters[line]) for start, end, name, line in tables.find_spans(table)[0]]


def _visible(paths: Iterator[Path]) -> list[Path]:
    return sorted(path for path in paths if path.is_file() and not path.name.startswith("."))


def _holds_sections(file: Path) -> bool:
    named = re.search(rf"(?i)(?:^|[-_. ])(?:{SECTION_WORDS})$", file.stem)
    return file.suffix.lower() in TABLE_SUFFIXES and bool(named or _in_folder_of_sections(file))


def _in_folder_of_sections(file: Path) -> bool:
    """Whether the file is in a tree such as sections/, with a chords/ beside it."""
    return any(
        re.fullmatch(f"(?i){SECTION_WORDS}", folder.name)
        and any(re.fullmatch(f"(?i){CHORD_WORDS}", other.name) for other in folder.parent.iterdir())
        for folder in file.parents
    )


def _piece(file: Path) -> tuple[str, ...]:
    """What the chord file and the section file of one piece have in common."""
    parts = (*file.parent.parts, file.stem)
    return tuple(re.sub(rf"(?i)(?:^|[-_. ])(?:{SECTION_WORDS}|{CHORD_WORDS})$", "", part) for part in parts)
