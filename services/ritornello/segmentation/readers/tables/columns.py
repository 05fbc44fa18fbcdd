"""What each column of a table holds: from its header if it has one, or else from its values."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from ritornello.music.sections import fold_label
from ritornello.runtime.errors import Place, RitornelloError
from ritornello.segmentation.readers.tables.cells import Cells, time

Columns = dict[str, int]
"""The column of each role that has one."""

# A header cell takes the first role that matches it.
ROLES = {
    "end": r"end|ende|offset|stop|to|until|finish|bis|fin|endtime|t1",
    "duration": r"dur|duration|length|len|dauer|durée|^beats|^bars|^measures",
    "start": r"start|starttime|onset|begin|beginn?ing|beginn|from|von|anfang|début|inicio|t0",
    "chord": r"chords?|akkorde?|accords?|acordes?|accord[oi]|harmony|harte|shorthand|chordlabel",
    "section": r"section|part|segment|form|teil|abschnitt",
    "bar": r"bar|measure|takt|mesure",
    "beat": r"beat",
    "time": r"time(?! sig)|timestamp|zeit|temps|seconds?|secs?|position|t",
    "label": r"label|symbol|value|name|annotation|text",
    "letter": r"letter",
    "times": r"times|repeats?|repetitions?|reps|wiederholung(?:en)?",
}


def from_header(cells: Sequence[str]) -> Columns:
    """Empty if the cells are no header."""
    if any(time(cell) is not None or len(cell) > 40 or cell.endswith(":") for cell in cells):
        return {}
    columns = roles_of(cells)
    return columns if len(columns) > 1 or numbered_run(cells) or ("chord" in columns and len(cells) > 1) else {}


def roles_of(cells: Sequence[str]) -> Columns:
    columns: Columns = {}
    for column, cell in enumerate(cells):
        words = " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", cell).lower()))
        if role := next((role for role, names in ROLES.items() if re.search(rf"\b(?:{names})\b", words)), ""):
            columns.setdefault(role, column)
    if "time" in columns:
        columns.setdefault("start", columns.pop("time"))
    return columns


def numbered_run(header: Sequence[str]) -> range:
    """The columns of a run such as `Beat 1, Beat 2`, whose cells together are the chords of a row."""
    numbered = [at for at, cell in enumerate(header) if re.fullmatch(r"(?i)(?:chord|beat|bar|measure) ?\d+", cell)]
    return range(numbered[0], numbered[-1] + 1) if len(numbered) > 1 else range(0)


def run_counts(header: Sequence[str]) -> str:
    """What each column of the numbered run is: a `bar`, a `beat` or a `chord`."""
    run = numbered_run(header)
    return re.sub(r"[\d ]", "", header[run.start]).casefold().replace("measure", "bar") if run else ""


def find_labels(rows: Sequence[Cells], is_label: Callable[[str], bool]) -> int:
    """The first of the columns with the most labels, or failing that, with the most words."""

    def merit(column: int) -> tuple[int, int, int]:
        words = [cell for row in rows if (cell := row.at(column)) and time(cell) is None]
        labels = [word for word in words if is_label(word)]
        # Section letters look like chords, so longer labels outrank them.
        return 4 * len(labels) // (3 * len(rows)), any(len(label) > 1 for label in labels), bool(labels) + bool(words)

    return max(range(min(max(len(row.cells) for row in rows), 64)), key=merit)


def find_sections(rows: Sequence[Cells], labels: int) -> Columns:
    for column in range(min(len(rows[0].cells), 8)):
        names = [cell for row in rows if (cell := row.at(column))]
        if column != labels and names and all(len(name) > 2 and fold_label(name) != "other" for name in names):
            return {"section": column}
    return {}


def find_times(rows: Sequence[Cells]) -> Columns:
    """The starts, with the ends or durations that lead from each to the next."""
    every = {column: [time(row.at(column)) for row in rows] for column in range(min(len(rows[0].cells), 8))}
    numeric = [column for column, values in every.items() if 2 * values.count(None) < len(rows)]
    whole = [at for at in range(len(rows)) if all(every[column][at] is not None for column in numeric)]
    values = {column: [every[column][at] or 0.0 for at in whole] for column in numeric}
    if not numeric or not whole:
        return {}
    if len(numeric) > 3 and all(value.is_integer() for column in numeric for value in values[column]):
        message = "cannot tell the columns apart; if commas mark decimals, separate the columns with tabs or semicolons"
        raise RitornelloError(message, place=Place(line=rows[0].line))
    if len(numeric) > 1 and _follow_on(values[numeric[0]], values[numeric[1]]):
        return {"start": numeric[0], "end": numeric[1]}
    fits = [
        (_fit(values[start], values[other], role), {"start": start, role: other})
        for start in numeric
        for other in numeric
        for role in ("end", "duration")
        if other != start and len(set(values[start])) > 1
    ]
    fit, columns = max(fits, key=lambda candidate: candidate[0], default=(0.0, {}))
    if fit > 0.5:
        return columns
    if len(numeric) > 1 and len(whole) > 3 and {b - a for a, b in pairwise(values[numeric[0]])} == {1} and not fit:
        del numeric[0]  # It only numbers the rows.
    first, *others = numeric
    if others and 2 * sum(a <= b for a, b in zip(values[first], values[others[0]], strict=True)) > len(whole):
        return {"start": first, "end": others[0]}
    if 2 * len(set(values[first])) <= len(whole) or (min(values[first]) > 0 and not _mostly_rising(values[first])):
        return {"duration": first}
    if others and fit and "duration" in columns:
        return columns
    return {"start": first}


def _follow_on(starts: list[float], ends: list[float]) -> bool:
    """Whether these are spans in order, with no more than a slight overlap."""
    edges = [edge for span in zip(starts, ends, strict=True) for edge in span]
    return all(before < after + 0.1 for before, after in pairwise(edges))


def _fit(starts: list[float], others: list[float], role: str) -> float:
    """The share of rows that end where the next begins."""
    spans = sorted((start, other + start * (role == "duration")) for start, other in zip(starts, others, strict=True))
    return sum(start < end and abs(end - after) < 0.05 for (start, end), (after, _) in pairwise(spans)) / (
        len(spans) - 1
    )


def _mostly_rising(values: list[float]) -> bool:
    return len(set(values)) == len(values) or 4 * sum(a < b for a, b in pairwise(values)) >= 3 * (len(values) - 1)
