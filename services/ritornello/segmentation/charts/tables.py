"""Chords in rows and columns: .lab, CSV, Audacity labels, Chordino's output and spreadsheets."""

import re
from collections.abc import Callable
from itertools import accumulate, islice
from typing import NamedTuple

from ritornello.runtime import limits
from ritornello.runtime.errors import Notice, Place
from ritornello.segmentation.chart import Bar, Chart, Heading
from ritornello.segmentation.charts import columns
from ritornello.segmentation.charts.cells import SEPARATORS, Cells, filled_lines, split, time
from ritornello.segmentation.charts.timeline import Row, assemble, spread, until_next
from ritornello.segmentation.harmony.dialects import in_any_dialect

SAMPLE = 60
PREAMBLE = 12
QUARTERS_IN_BAR = 4


class Table(NamedTuple):
    separator: str
    header: Cells
    roles: columns.Columns
    body: list[Cells]

    def cell(self, row: Cells, role: str) -> str:
        return row.at(self.roles.get(role))


def read(text: str, unit: str) -> Chart | None:
    """None if the text is no table."""
    if not (table := find_table(text, _is_chords)):
        return None
    spans, warnings = find_spans(table)
    counted = _counted_in(table)
    scale = {"milliseconds": 0.001, "bars": QUARTERS_IN_BAR}.get(counted, 1)
    cells = {row.line: row for row in table.body}
    rows: list[Row] = []
    headings: list[Heading] = []
    bars: dict[int, Bar] = {}
    for start, end, typed, line in spans:
        start, end, row = start * scale, end * scale, cells[line]
        slots = _slots(typed) if typed not in ("", "%") or not rows else [rows[-1][2]]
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
    return assemble(rows, unit, warnings, format=format, headings=tuple(headings), bars=tuple(bars.values()))


def find_table(text: str, is_label: Callable[[str], bool]) -> Table | None:
    """The table under whichever separator makes the most sense of the first lines. Its labels have the role `chord`."""
    lines = list(islice(filled_lines(text), limits.CHORDS.most + SAMPLE))
    trials = [_trial(split(lines[:SAMPLE], separator), separator, is_label) for separator in SEPARATORS]
    merit, table = max(trials, key=lambda trial: trial[0])
    if not merit or not table.body:
        return None
    body = split((line for line in lines if line[0] >= table.body[0].line and line[1][0] != "#"), table.separator)
    limits.CHORDS.check(len(body))
    body = [row for row in body if row.cells != table.header.cells]
    if not body:
        return None
    roles = dict(table.roles)
    if not roles.keys() & {"start", "end", "duration", "bar", "beat"} and "chord" not in roles:
        roles |= columns.find_times(body[:SAMPLE])
    if "chord" not in roles:
        named = "label" in roles and any(time(row.at(roles["label"])) is None for row in body)
        roles["chord"] = roles["label"] if named else columns.find_labels(body[:SAMPLE], is_label)
    if not table.roles:
        roles |= columns.find_sections(body[:SAMPLE], roles["chord"])
        if table.separator == " ":
            body = [_rejoin(row, roles["chord"], is_label) for row in body]
    return table._replace(roles=roles, body=body)


def find_spans(table: Table) -> tuple[list[Row], list[Notice]]:
    """The start, end and label of each row, as the table counts."""
    roles = table.roles
    lead = next((role for role in ("start", "bar", "beat", "duration", "end") if role in roles), "")
    if lead == "bar" and "duration" in roles and "beat" not in roles:
        lead = "duration"
    found: list[tuple[float, Cells]] = []
    warnings = []
    for row in table.body:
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


def _trial(rows: list[Cells], separator: str, is_label: Callable[[str], bool]) -> tuple[float, Table]:
    """How well rows that were split in one way serve as a table. 0 is not at all."""
    merits = [_merit(row, is_label) for row in rows]
    first = next((at for at, merit in enumerate(merits) if merit >= 1), len(rows) * (not any(merits[:1])))
    while first > 0 and merits[first - 1]:
        first -= 1
    headers = [(columns.from_header(row.cells), at) for at, row in enumerate(rows[: min(first, PREAMBLE)])]
    roles, at = max(headers, key=lambda header: (len(header[0]), header[1]), default=({}, 0))
    body = rows[at + 1 :]
    if roles and body and (separator != " " or len(rows[at].cells) == len(body[0].cells)):
        table = Table(separator, rows[at], roles, body)
        labelled = sum(is_label(table.cell(row, "chord" if "chord" in roles else "label")) for row in body)
        if 2 * labelled > len(body) and not _is_grid(table, is_label):
            return 2 * labelled + sum(merits), table
        table = table._replace(body=rows[first:])
    else:
        table = Table(separator, Cells(0, []), {}, rows[first:])
    timed = sum(map(bool, merits))
    chords_above = any(row.cells and all(map(is_label, row.cells)) for row in rows[:first])
    crowded = not table.roles and first > 0 and timed <= max(first // 2, 1)
    if separator == "|" or chords_above or crowded or 2 * timed <= len(table.body):
        return 0, table
    return sum(merits) + len(table.roles), table


def _merit(row: Cells, is_label: Callable[[str], bool]) -> float:
    """At least 1 for times with a label, less for times with something else, and 0 for any other row."""
    cells = [cell for cell in row.cells[:8] if cell]
    timed = [time(cell) is not None for cell in cells]
    if not any(timed[:2]) or all(timed) or any("|" in cell for cell in cells):
        return 0
    if not timed[0] and sum(timed) == 1 and "." not in cells[0] and (len(cells) > 2 or not is_label(cells[0])):
        return 0
    return 1 + sum(timed[:2]) / 10 if any(map(is_label, cells)) else 0.6 * timed[0]


def _is_grid(table: Table, is_label: Callable[[str], bool]) -> bool:
    """Whether untimed chords run on to the right of their column, a cell for each."""
    if table.roles.keys() & {"start", "end", "duration", "beat"}:
        return False
    beside = table.roles.get("chord", table.roles.get("label", 0)) + 1
    return 2 * sum(is_label(row.at(beside)) for row in table.body) > len(table.body)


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


def _rejoin(row: Cells, column: int, is_label: Callable[[str], bool]) -> Cells:
    """Spaces may have split one label, as in `A minor`, or a run of them."""
    rest = " ".join(row.cells[column:])
    whole = is_label(rest) and not any(time(cell) is not None for cell in row.cells[column + 1 :])
    return Cells(row.line, [*row.cells[:column], rest]) if whole else row


def _slots(cell: str) -> list[str]:
    """The chords of a cell, which may hold several."""
    words = re.split(r"[\s,;|]+(?:[-–] )?", cell)
    return words if not in_any_dialect(cell) and all(map(in_any_dialect, words)) else [cell or "N"]


def _is_chords(cell: str) -> bool:
    return bool(cell) and in_any_dialect(_slots(cell)[0])
