"""An alignment for a spreadsheet or a document."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from ritornello.exports import Format
from ritornello.exports.markdown import escape
from ritornello.exports.spreadsheet import to_csv
from ritornello.runtime import partial
from ritornello.v1.alignment_pb2 import Alignment, Row

COLUMNS = [
    "row",
    "movement",
    "part",
    "source",
    "sentence",
    "line",
    "page",
    "text",
    "confidence",
    "linked to",
    "finer part",
]


def csv(alignment: Alignment) -> bytes:
    """A line for each sentence, in the order of the music, and then the asides."""
    links: dict[tuple[int, int], list[tuple[str, float]]] = defaultdict(list)
    for link in alignment.links:
        for here, there in ((link.left, link.right), (link.right, link.left)):
            other = f"{alignment.sources[there.source].name} #{there.sentence + 1}"
            links[here.source, here.sentence].append((other, link.confidence))
    rows = enumerate(alignment.rows, 1)
    placed = [(str(number), ref.source, ref.sentence) for number, row in rows for ref in row.sentences]
    table: list[list[object]] = [list(COLUMNS)]
    for row, source, number in [*placed, *(("", *aside) for aside in _asides(alignment))]:
        sentence, linked = alignment.sources[source].sentences[number], links[source, number]
        place = [alignment.sources[source].name, number + 1, sentence.line or "", sentence.page or ""]
        confidence = round(max(chance for _, chance in linked), 3) if linked else ""
        others = "; ".join(other for other, _ in linked)
        table.append(
            [
                row,
                sentence.movement or "",
                sentence.part,
                *place,
                sentence.text,
                confidence,
                others,
                sentence.finer_part,
            ]
        )
    return to_csv(table, partial.notice(alignment))


def markdown(alignment: Alignment) -> bytes:
    """A table for each movement, with a column for each source, and then the asides."""
    read = [number for number, source in enumerate(alignment.sources) if source.sentences]
    names = [escape(source.name) or f"Source {number}" for number, source in enumerate(alignment.sources, 1)]
    lines = [f"> {escape(notice)}", ""] if (notice := partial.notice(alignment)) else []
    for movement, rows in groupby(alignment.rows, lambda row: row.movement):
        lines += [f"## Movement {movement}", ""] if movement else []
        lines += [_cells(["Part", *(names[source] for source in read)]), _cells(["---"] * (len(read) + 1))]
        lines += [_cells([escape(part_of(row)), *(_said(alignment, row, source) for source in read)]) for row in rows]
        lines.append("")
    for source, asides in groupby(_asides(alignment), lambda aside: aside[0]):
        lines += [f"## Asides in {names[source]}", ""]
        lines += [f"- {escape(alignment.sources[source].sentences[number].text)}" for _, number in asides]
        lines.append("")
    return "\n".join(lines).encode()


def part_of(row: Row) -> str:
    """A rondo's refrains and episodes, and a set's variations, go by those names alone."""
    alone = row.form in ("rondo", "variations") or not row.finer_part
    return (row.finer_part or row.part) if alone else f"{row.part}, {row.finer_part}"


def _asides(alignment: Alignment) -> Iterator[tuple[int, int]]:
    placed = {(ref.source, ref.sentence) for row in alignment.rows for ref in row.sentences}
    for number, source in enumerate(alignment.sources):
        said = (at for at, sentence in enumerate(source.sentences) if not sentence.heading)
        yield from ((number, at) for at in said if (number, at) not in placed)


def _said(alignment: Alignment, row: Row, source: int) -> str:
    sentences = alignment.sources[source].sentences
    return " ".join(escape(sentences[ref.sentence].text) for ref in row.sentences if ref.source == source)


def _cells(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


FORMATS: dict[str, Format[Alignment]] = {
    "csv": Format(".csv", "text/csv", csv),
    "markdown": Format(".md", "text/markdown", markdown),
}
