"""Chord files of every kind, read as charts. The format is found from the content.

Each reader is imported only once the quicker ones have passed the file over.
"""

import re
from collections.abc import Sequence

from ritornello.runtime import limits
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.text import decode
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.readers import notation, plain
from ritornello.segmentation.readers.timeline import assemble, no_chords, until_next

DOCUMENT = (
    rb"(?s)%PDF-|\{\\rtf|\xd0\xcf\x11\xe0"
    rb"|PK\x03\x04.{26}(?:\[Content_Types]|_rels/|docProps/|xl/|word/|mimetype.{0,40}opendocument)"
)
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u00ad\u200b\u200e\u200f\u2060\x1a"))


def read_charts(content: bytes, unit: str = "") -> list[Chart | RitornelloError]:
    """A chart or an error for each piece in a file. `unit` is what a bare number means, seconds by default."""
    limits.FILE_BYTES.check(len(content))
    if re.match(DOCUMENT, content):
        raise no_chords("no chords found in this PDF or office document: save it as plain text or CSV")
    if notated := notation.recognise(content):
        return notation.read(content, notated)
    text = read_text(content)
    if not text or text.isspace():
        raise no_chords("no chords found: the file is empty")
    if re.match(r'\s*(?:\{\s*["}]|\[\s*(?:["{]|\[\s*["\d]))', text):
        from ritornello.segmentation.readers import json_files

        return json_files.read(text, unit)
    limits.CHART_LINES.check(text.count("\n"))
    if chart := plain.read_lab(text, unit) or plain.read_list(text):
        return [chart]
    from ritornello.segmentation.readers import markup, salami, tables

    markup.refuse_unread(text)
    typed = markup.unwrapped(text)
    if typed is text and (chart := salami.read(text) or tables.read(text, unit)):
        return [chart]
    from ritornello.segmentation.readers import sheets
    from ritornello.segmentation.readers.tables import grids

    if typed is text and (grid := grids.as_typed(text)):
        return sheets.read(grid, "csv")
    return sheets.read(typed, "" if typed is text else "opensong" if markup.is_opensong(text) else "html")


def chart_from_rows(rows: Sequence[tuple[float, float, str]], unit: str = "") -> Chart:
    """The chart of start, end and chord rows. With no ends each lasts until the next; with no times, one position."""
    numbered = [(start, end, typed.strip(), 0) for start, end, typed in rows]
    if any(end for _, end, _ in rows):
        return assemble(numbered, unit or "seconds")
    if any(start for start, _, _ in rows):
        return assemble(until_next(numbered), unit or "seconds")
    return assemble([(at, at + 1, typed, 0) for at, (_, _, typed, _) in enumerate(numbered)], "positions")


def read_text(content: bytes) -> str:
    try:
        text = decode(content)
    except RitornelloError:
        raise no_chords("no chords found: this is a binary file") from None
    return text if text.isascii() else text.translate(INVISIBLE).replace("\u00a0", " ")
