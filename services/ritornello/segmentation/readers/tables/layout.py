"""Finding the table in a text: its separator, its header, its first row and its columns."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from ritornello.runtime import limits
from ritornello.segmentation.readers.tables import columns
from ritornello.segmentation.readers.tables.cells import SEPARATORS, Cells, filled_lines, split, time

SAMPLE = 60
PREAMBLE = 12
HOLD = "."


class Table(NamedTuple):
    separator: str
    header: Cells
    roles: columns.Columns
    body: list[Cells]

    def cell(self, row: Cells, role: str) -> str:
        return row.at(self.roles.get(role))


def find_table(text: str, is_label: Callable[[str], bool]) -> Table | None:
    """The table under whichever separator makes the most sense of the first lines. Its labels have the role `chord`."""
    lines = list(islice(filled_lines(text), limits.CHORDS.most + SAMPLE))
    sample = lines[:SAMPLE]
    used = [each for each in SEPARATORS if 3 * sum(each in line for _, line in sample) > len(sample)] or [" "]
    merit, table = max((_trial(split(sample, each), each, is_label) for each in used), key=lambda trial: trial[0])
    if not merit or not table.body:
        return None
    body = split((line for line in lines if line[0] >= table.body[0].line and line[1][0] != "#"), table.separator)
    limits.CHORDS.check(len(body))
    body = [row for row in body if row.cells != table.header.cells]
    if not body:
        return None
    roles = dict(table.roles)
    if run := columns.numbered_run(table.header.cells):
        roles = {role: column for role, column in roles.items() if column not in run} | {"chord": run.start}
        empty = "" if "chord" in table.roles else HOLD
        for row in body:
            row.cells.extend([""] * (run.stop - len(row.cells)))
            row.cells[run.start] = " ".join(row.at(column) or empty for column in run).strip()
    if not roles.keys() & {"start", "end", "duration", "bar", "beat", "chord"}:
        roles |= columns.find_times(body[:SAMPLE])
    if "chord" not in roles:
        named = "label" in roles and any(time(row.at(roles["label"])) is None for row in body)
        roles["chord"] = roles["label"] if named else columns.find_labels(body[:SAMPLE], is_label)
    if not table.roles:
        roles |= columns.find_sections(body[:SAMPLE], roles["chord"])
        ragged = table.separator == " " and len({len(row.cells) for row in body}) > 1
        if ragged or "end" not in roles or table.separator == " ":
            body = [_run_on(row, roles["chord"], is_label, several=ragged or "end" not in roles) for row in body]
    return table._replace(roles=roles, body=body)


def _trial(rows: list[Cells], separator: str, is_label: Callable[[str], bool]) -> tuple[float, Table]:
    """How well rows that were split in one way serve as a table. 0 is not at all."""
    merits = [_merit(row, is_label) for row in rows]
    first = next((at for at, merit in enumerate(merits) if merit >= 1), len(rows) * (not any(merits[:1])))
    while 0 < first < len(rows) and (merits[first - 1] or _lacks_time(rows[first - 1], rows[first], is_label)):
        first -= 1
    headers = [(columns.from_header(row.cells), at) for at, row in enumerate(rows[: min(first, PREAMBLE)])]
    roles, at = max(headers, key=lambda header: (len(header[0]), header[1]), default=({}, 0))
    body = rows[at + 1 :]
    if roles and body and (separator != " " or len(rows[at].cells) == len(body[0].cells)):
        table = Table(separator, rows[at], roles, body)
        run = columns.numbered_run(table.header.cells)
        numbered = roles.get("bar", run.start) < run.start and columns.run_counts(table.header.cells) != "bar"
        if run and not numbered and "start" not in roles:
            return 0, table  # Only a grid of chords, which reads as a typed chart.
        column = run.start if run else roles.get("chord", roles.get("label"))
        labelled = sum(is_label(row.at(column)) for row in body)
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


def _lacks_time(row: Cells, below: Cells, is_label: Callable[[str], bool]) -> bool:
    """Whether a row that might pass for a title is like the one below it, but for its time."""
    if len(row.cells) != len(below.cells) or is_label(row.cells[0]):
        return False
    return is_label(row.cells[-1]) and all(time(cell) is not None for cell in row.cells[1:-1])


def _is_grid(table: Table, is_label: Callable[[str], bool]) -> bool:
    """Whether untimed chords run on to the right of their column, a cell for each."""
    if table.roles.keys() & {"start", "end", "duration", "beat", "bar"}:
        return False
    beside = table.roles.get("chord", table.roles.get("label", 0)) + 1
    return 2 * sum(is_label(row.at(beside)) for row in table.body) > len(table.body)


def _run_on(row: Cells, column: int, is_label: Callable[[str], bool], several: bool) -> Cells:
    """With no header to say otherwise, the cells after a label may be the rest of it (`A minor`), or more chords."""
    rest = [cell for cell in row.cells[column:] if cell]
    if len(rest) < 2 or any(time(cell) is not None for cell in rest):
        return row
    whole = several if all(map(is_label, rest)) else is_label(" ".join(rest))
    return Cells(row.line, [*map(row.at, range(column)), " ".join(rest)]) if whole else row
