"""The two commonest files in their clean forms: a .lab, and a list of chords. Anything else is passed over."""

from itertools import pairwise

from ritornello.music.chord_spellings import to_harte
from ritornello.runtime import limits
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.readers.timeline import Row, assemble


def read_lab(text: str, unit: str) -> Chart | None:
    rows: list[Row] = []
    try:
        for number, line in enumerate(text.split("\n"), 1):
            if cells := line.split():
                start, end, typed = cells
                rows.append((float(start), float(end), typed, number))
                if len(rows) > limits.CHORDS.most:
                    raise limits.CHORDS.refusal()
    except ValueError:
        return None
    # Where most chords do not end as the next begins, the second column may be something else.
    joined = sum(abs(row[1] - after[0]) < 0.05 for row, after in pairwise(rows))
    if 2 * joined < len(rows) or not all(map(to_harte, {row[2] for row in rows})):
        return None
    return assemble(rows, unit or "seconds", format="lab")


def read_list(text: str) -> Chart | None:
    words = text.split(maxsplit=limits.CHORDS.most)
    spellings = set(words[: limits.CHORDS.most])
    # Small letters beside capitals may be lyrics, such as "A a a a".
    if "[" in text or len({typed[0].islower() for typed in spellings}) > 1 or not all(map(to_harte, spellings)):
        return None
    limits.CHORDS.check(len(words))
    lines = (number for number, line in enumerate(text.split("\n"), 1) for _ in line.split())
    rows = [(at, at + 1, typed, line) for at, (typed, line) in enumerate(zip(words, lines, strict=True))]
    return assemble(rows, "positions", format="list")
