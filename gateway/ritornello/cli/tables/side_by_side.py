"""An alignment as columns, one for each source, with a row for each moment of the music."""

import itertools
import shutil
import textwrap
from collections.abc import Sequence
from pathlib import PurePath

from ritornello.cli.terminal import printable
from ritornello.exports.alignments import part_of
from ritornello.runtime.partial import notice
from ritornello.v1.alignment_pb2 import Alignment, Row

NARROWEST, GAP = 24, " │ "


def table(alignment: Alignment) -> bytes:
    width = shutil.get_terminal_size((120, 24)).columns
    names = {index: PurePath(source.name).name for index, source in enumerate(alignment.sources) if source.sentences}
    column = (width - len(GAP) * (len(names) - 1)) // len(names)
    lines = _columns(list(names.values()), column) if column >= NARROWEST else []
    for (movement, part), rows in itertools.groupby(alignment.rows, lambda row: (row.movement, part_of(row))):
        title = ": ".join(filter(None, [movement and f"Movement {movement}", part.capitalize()]))
        for number, row in enumerate(rows):
            lines.append("─" * width if number or not title else f"━━ {title} ".ljust(width, "━"))
            cells = [_cell(alignment, row, source) for source in names]
            named = [(name, cell) for name, cell in zip(names.values(), cells, strict=True) if cell]
            lines += _columns(cells, column) if column >= NARROWEST else _stacked(named, width)
    placed = {(ref.source, ref.sentence) for row in alignment.rows for ref in row.sentences}
    asides = [
        (name, sentence.text)
        for source, name in names.items()
        for index, sentence in enumerate(alignment.sources[source].sentences)
        if (source, index) not in placed and not sentence.heading
    ]
    if asides:
        lines += ["━━ About no one passage ".ljust(width, "━"), *_stacked(asides, width)]
    lines += ["", *textwrap.wrap(notice(alignment), width)] if alignment.partial else []
    return printable("\n".join(lines) + "\n").encode()


def _cell(alignment: Alignment, row: Row, source: int) -> str:
    sentences = alignment.sources[source].sentences
    return " ".join(sentences[ref.sentence].text for ref in row.sentences if ref.source == source)


def _columns(cells: Sequence[str], width: int) -> list[str]:
    lines = itertools.zip_longest(*(textwrap.wrap(cell, width) for cell in cells), fillvalue="")
    return [GAP.join(piece.ljust(width) for piece in line).rstrip() for line in lines]


def _stacked(named: Sequence[tuple[str, str]], width: int) -> list[str]:
    return [line for name, text in named for line in textwrap.wrap(f"{name}: {text}", width, subsequent_indent="  ")]
