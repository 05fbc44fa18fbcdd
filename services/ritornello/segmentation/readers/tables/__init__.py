"""Chords in rows and columns: .lab, CSV, Audacity labels, Chordino's output and spreadsheets."""

import re
from itertools import accumulate

from ritornello.music.chord_dialects import in_any_dialect
from ritornello.runtime import limits
from ritornello.runtime.calls import checked
from ritornello.runtime.errors import Notice, Place
from ritornello.segmentation.chart import Bar, Chart, Heading
from ritornello.segmentation.readers.tables.cells import Cells, count, time
from ritornello.segmentation.readers.tables.columns import numbered_run, run_counts
from ritornello.segmentation.readers.tables.layout import HOLD, SAMPLE, Table, find_table
from ritornello.segmentation.readers.timeline import LATEST, Row, assemble, spread, until_next

QUARTERS_IN_BAR = 4


def read(text: str, unit: str) -> Chart | None:
    """None if the text is no table."""
    if not (table := find_table(text, _is_chords)):
        return None
    table, unplayed = _with_repeats(table)
    spans, warnings = find_spans(table)
    in_beats = run_counts(table.header.cells) == "beat"
    in_bar = len(numbered_run(table.header.cells)) if in_beats else QUARTERS_IN_BAR
    counted = _counted_in(table)
    scale = {"milliseconds": 0.001, "bars": in_bar}.get(counted, 1)
    cells = {row.line: row for row in table.body}
    rows: list[Row] = []
    headings: list[Heading] = []
    bars: dict[int, Bar] = {}
    for start, end, typed, line in checked(spans):
        start, end, row = start * scale, end * scale, cells[line]
        slots = _slots(typed)
        slots[0] = slots[0] or (rows[-1][2] if rows else "N")
        if counted == "positions":
            start, end = len(rows), len(rows) + len(slots)
        rows += spread(start, end, slots, line)
        limits.CHORDS.check(len(rows))
        if (name := table.cell(row, "section")) and (not headings or headings[-1].name != name):
            headings.append(Heading(start, name))
        if counted == "bars" and (number := time(table.cell(row, "bar"))) is not None and 0 <= number < 1e6:
            bars.setdefault(int(number), Bar(start, int(number)))
    unit = {"milliseconds": "seconds", "bars": "quarters", "": unit or "seconds"}.get(counted, counted)
    format = "lab" if table.separator.isspace() else "csv"
    ordered = sorted({bar.start: bar for bar in bars.values() if abs(bar.start) < LATEST}.values())
    return assemble(rows, unit, warnings + unplayed, format=format, headings=tuple(headings), bars=tuple(ordered))


def _with_repeats(table: Table) -> tuple[Table, list[Notice]]:
    """Each row as often as a column of counts says, unless the rows have places of their own."""
    if "times" not in table.roles:
        return table, []
    placed = table.roles.keys() & {"start", "end", "bar", "beat"}
    body: list[Cells] = []
    warnings = []
    for row in checked(table.body):
        times = count(table.cell(row, "times"))
        if times is None or (placed and times > 1):
            why = "the rows have their own times or bar numbers" if times else "its count is not a number from 1 up"
            warnings.append(Notice("unread_repeat", f"this row is played once, since {why}", Place(line=row.line)))
            times = 1
        limits.CHORDS.check(len(body) + times)
        body += [row] * times
    return table._replace(body=body), warnings


def find_spans(table: Table) -> tuple[list[Row], list[Notice]]:
    """The start, end and label of each row, as the table counts."""
    roles = table.roles
    lead = next((role for role in ("start", "bar", "beat", "duration", "end") if role in roles), "")
    if lead == "bar" and "duration" in roles and "beat" not in roles:
        lead = "duration"
    found: list[tuple[float, Cells]] = []
    warnings = []
    for row in checked(table.body):
        value = time(table.cell(row, lead)) if lead else len(found)
        if value is None and lead == "bar" and found and not table.cell(row, lead):
            value = found[-1][0]
        if value is None:
            warnings.append(Notice("bad_row", "this row has no time, and was passed over", Place(line=row.line)))
        elif table.cell(row, "chord") or lead == "bar":
            found.append((value, row))
        else:
            warnings.append(Notice("bad_row", "this row has no chord, and was passed over", Place(line=row.line)))
    values, rows = [value for value, _ in found], [row for _, row in found]
    starts, ends = values, [_end(table, start, row) for start, row in found]
    if lead in ("duration", "end"):
        edges = list(accumulate(values, initial=0.0)) if lead == "duration" else [0.0, *values]
        starts, ends = edges[:-1], [*edges[1:]]
    elif lead == "bar":
        starts, ends = _bar_starts(table, found), [None] * len(found)
    spans = [(start, start, table.cell(row, "chord"), row.line) for start, row in zip(starts, rows, strict=True)]
    if all(end in (None, start) for start, end in zip(starts, ends, strict=True)):
        return until_next(spans, max(starts, default=0) // 1 + 1 if lead == "bar" else 0), warnings
    following = {line: end for _, end, _, line in until_next(spans)} if None in ends else {}
    return [
        (start, following.get(line, start) if end is None else end, typed, line)
        for (start, _, typed, line), end in zip(spans, ends, strict=True)
    ], warnings


def _end(table: Table, start: float, row: Cells) -> float | None:
    end, duration = time(table.cell(row, "end")), time(table.cell(row, "duration"))
    return start + duration if end is None and duration is not None else end


def _bar_starts(table: Table, found: list[tuple[float, Cells]]) -> list[float]:
    """In bars from the first. Without a column of beats, the chords of a bar share it."""
    beats = [time(table.cell(row, "beat")) for _, row in found]
    in_bar = max(QUARTERS_IN_BAR, *(beat or 0 for beat in beats), 0)
    sharing: dict[float, list[int]] = {}
    for at, (bar, _) in enumerate(found):
        sharing.setdefault(bar, []).append(at)
    shares = {at: place / len(rows) for rows in sharing.values() for place, at in enumerate(rows)}
    first = min(sharing, default=0)
    return [
        bar - first + ((beat - 1) / in_bar if beat else shares[at])
        for at, ((bar, _), beat) in enumerate(zip(found, beats, strict=True))
    ]


def _counted_in(table: Table) -> str:
    """What the numbers count, where the table says."""
    roles = table.roles
    if "start" not in roles and "bar" in roles and ("duration" not in roles or "beat" in roles):
        return "bars"
    timing = next((role for role in ("start", "beat", "duration", "end") if role in roles), "")
    if not timing:
        return "positions"
    if any(":" in table.cell(row, timing) for row in table.body[:SAMPLE]):
        return "seconds"
    words = re.findall("[a-z]+", table.cell(table.header, timing).lower())
    units = {
        "ms|millis": "milliseconds",
        "s$|sec": "seconds",
        "beat": "beats",
        "quarter": "quarters",
        "bar|meas": "bars",
    }
    return next((unit for names, unit in units.items() if any(re.match(names, word) for word in words)), "")


def _slots(cell: str) -> list[str]:
    """The chords of a cell, which may hold several. An empty slot prolongs the chord before it."""
    words = ["" if word in (HOLD, "%", "/", "-") else word for word in re.split(r"[\s,;|]+(?:[-–] (?=[A-H]))?", cell)]
    return words if not in_any_dialect(cell) and all(map(in_any_dialect, filter(None, words))) else [cell]


def _is_chords(cell: str) -> bool:
    return bool(cell) and any(map(in_any_dialect, _slots(cell)))
