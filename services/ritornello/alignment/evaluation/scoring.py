"""Precision, recall and F over links, counted over all movements together; parts; and how true the confidences are."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ritornello.alignment.evaluation.movements import Cell, Movement, unrelated
from ritornello.runtime.errors import RitornelloError

BANDS = (0.0, 0.4, 0.5, 0.6, 0.8)


class Estimate(NamedTuple):
    links: Mapping[Cell, float]
    parts: list[list[str]]


def cases(movements: Sequence[Movement], view: str) -> list[Movement]:
    if view == "matched":
        movements = [pair for movement in movements for pair in movement.matched()]
    elif view == "unrelated":
        movements = list(unrelated(movements))
    if not movements:
        raise RitornelloError(f"these movements give no case in the view {view!r}")
    return list(movements)


def score(results: Iterable[tuple[Movement, Estimate]]) -> dict[str, Any]:
    pairs = list(results)
    given = [
        (chance, cell in truth.links)
        for truth, estimate in pairs
        for cell, chance in estimate.links.items()
        if cell not in truth.doubtful
    ]
    hits, wanted = sum(right for _, right in given), sum(len(truth.links) for truth, _ in pairs)
    if not wanted:
        return {
            "cases": len(pairs),
            "cases_with_links": sum(bool(each.links) for _, each in pairs),
            "links": len(given),
        }

    scores = {"precision": hits / max(len(given), 1), "recall": hits / wanted, "f": 2 * hits / (len(given) + wanted)}
    right_parts = [
        expected.part == found
        for truth, estimate in pairs
        for text, found_parts in zip(truth.texts, estimate.parts, strict=True)
        for expected, found in zip(text, found_parts, strict=True)
        if expected.part is not None
    ]
    if right_parts:
        scores["part_accuracy"] = sum(right_parts) / len(right_parts)
    rounded = {name: round(value, 3) for name, value in scores.items()}
    return {"cases": len(pairs), **rounded, "calibration": _calibration(given)}


def _calibration(given: Sequence[tuple[float, bool]]) -> list[dict[str, float]]:
    bands = (
        [link for link in given if low <= link[0] < high] for low, high in zip(BANDS, [*BANDS[1:], 2], strict=True)
    )
    return [
        {
            "links": len(band),
            "confidence": round(sum(chance for chance, _ in band) / len(band), 2),
            "right": round(sum(right for _, right in band) / len(band), 2),
        }
        for band in bands
        if band
    ]
