"""The lines of a sheet as they are sung, each with its time and its place on the page."""

from bisect import bisect, bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate

from ritornello.segmentation.chart import Line
from ritornello.segmentation.readers.sheets.playing import Performance

LONGEST = 300
"""In characters. No line of a song is longer."""


def sung_lines(performance: Performance, page: Sequence[str], first: int, *, double_spaced: bool) -> Iterator[Line]:
    """`first` is the number of the page's first line."""
    empty = [not line.strip() for line in page]
    blanks = [first + at for at in range(len(page)) if empty[at] and (empty[at - 1] or not double_spaced)]
    rows, before = performance.rows, 0
    in_paragraphs = bisect(blanks, rows[0][3]) != bisect(blanks, rows[-1][3])
    stops = [*(begun for begun, _ in performance.stanzas[1:]), len(rows)]
    for (begun, stanza), stop in zip(performance.stanzas, stops, strict=True):
        reached = list(accumulate((row[3] for row in rows[begun:stop]), max))
        heading = stanza.cue.name
        for at, line in enumerate((stanza.typed or stanza.lines) if reached else []):
            row = begun + (bisect_left(reached, line.number) if at else 0)
            after_blank = line.number < before or bisect(blanks, before) != bisect(blanks, line.number)
            if at and not stanza.fenced and (after_blank or not in_paragraphs):
                heading = ""
            text = page[line.number - first] if 0 <= line.number - first < len(page) else ""
            start = rows[row][0] if row < len(rows) else rows[-1][1]
            indent = len(text) - len(text.lstrip())
            yield Line(start, line.number, line.words[:LONGEST], after_blank, indent, stanza.typed is not None, heading)
            before = line.number
