"""Users' own annotated pieces, for training and evaluation."""

import re
from collections.abc import Iterator
from pathlib import Path

from ritornello.runtime.errors import Place, RitornelloError
from ritornello.segmentation.chart import Chart, Section
from ritornello.segmentation.charts import json_files, read_charts, read_text, tables
from ritornello.segmentation.charts.headings import (
    SILENT,
    fold_label,
    heading_for,
    name_sections,
    sections_from_headings,
)
from ritornello.segmentation.charts.tables.layout import find_table

SECTION_WORDS = r"sections?|segments?|seg(?:lab)?|structure|form"
CHORD_WORDS = r"chords?|chordlab|full"
TABLE_SUFFIXES = (".lab", ".csv", ".tsv", ".txt")
WANTED = (
    "no annotated pieces found; give JAMS with chords and segments, McGill salami files, charts with headings, "
    "or song.lab with song.sections.lab beside it"
)


def read_annotated(path: Path) -> list[tuple[Chart, list[Section]]]:
    """The pieces with sections in a file, or anywhere in a folder. A folder's other files are passed over."""
    return [(chart, sections) for _, chart, sections in annotated_files(path)]


def annotated_files(path: Path) -> list[tuple[Path, Chart, list[Section]]]:
    """As `read_annotated`, with the file of each piece's chords."""
    if not path.exists():
        raise RitornelloError("no such file or folder", place=Place(str(path)))
    files = _visible(path.rglob("*") if path.is_dir() else path.parent.iterdir())
    section_files = {_piece(file): file for file in files if _holds_sections(file)}
    pieces = [
        (file, *piece)
        for file in (files if path.is_dir() else [path])
        if not _holds_sections(file)
        for piece in _pieces(file, section_files.get(_piece(file)), strict=file == path)
    ]
    if not pieces:
        raise RitornelloError(WANTED, place=Place(str(path)))
    return pieces


def read_spans(file: Path) -> list[tuple[float, float, str]]:
    """The sections in a table, in JAMS or in JSON, with their names as typed."""
    return [(section.start, section.end, section.label) for section in _typed_sections(file)]


def _pieces(file: Path, section_file: Path | None, strict: bool) -> list[tuple[Chart, list[Section]]]:
    try:
        charts = [chart for chart in read_charts(file.read_bytes()) if isinstance(chart, Chart)]
    except RitornelloError as error:
        if strict or file.suffix.lower() == ".jams" or (section_file and file.suffix == section_file.suffix):
            raise error.within(str(file)) from None
        return []
    if section_file and len(charts) == 1 and charts[0].format in ("lab", "csv", "list"):
        typed = [section for section in _typed_sections(section_file) if section.label.lower() not in SILENT]
        return [(charts[0], name_sections([(each.start, each.end, heading_for(each)) for each in typed]))]
    return [(chart, sections) for chart in charts if (sections := sections_from_headings(chart))]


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
