"""The paper's measures and boundary F, as mir_eval defines them, and how far confidence can be trusted."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ritornello.segmentation.chart import Section

MOST_FRAMES = 100_000
NEAR, FAR = 0.5, 3.0


class Band(NamedTuple):
    sections: int
    confidence: float
    right: float


def measures(truth: Sequence[Section], found: Sequence[Section], unit: str, name: str = "label") -> dict[str, float]:
    """`name` is the field compared, label or letter. Boundary scores leave out the start and the end of the piece."""
    origin, length = truth[0].start, truth[-1].end - truth[0].start
    frame = max(0.5 if unit == "positions" else 0.25, length / MOST_FRAMES)
    times = origin + frame * np.arange(max(int(length / frame), 1))
    true_names, found_names = (_names_at(times, sections, name) for sections in (truth, found))
    together = _contingency(true_names, found_names)
    agreed = _pairs(together)
    precision, recall = _share(agreed, _pairs(together.sum(axis=0))), _share(agreed, _pairs(together.sum(axis=1)))
    over, under = _purity(together), _purity(together.T)
    middles = times + min(frame, length) / 2
    edges = [_inner_edges(sections, origin, origin + length) for sections in (truth, found)]
    return {
        "pairwise_precision": precision,
        "pairwise_recall": recall,
        "pairwise_f": _f(precision, recall),
        "over_segmentation": over,
        "under_segmentation": under,
        "entropy_f": _f(over, under),
        "label_accuracy": float(np.mean(_names_at(middles, truth, name) == _names_at(middles, found, name))),
        "boundary_f": boundary_f(*edges, window=NEAR),
        "boundary_f_3s": boundary_f(*edges, window=FAR),
    }


def boundary_f(truth: Sequence[float], found: Sequence[float], *, window: float) -> float:
    """Both are in order, and each boundary may match one other."""
    hits = at = 0
    for edge in truth:
        while at < len(found) and found[at] < edge - window:
            at += 1
        if at < len(found) and found[at] <= edge + window:
            hits, at = hits + 1, at + 1
    return _share(2 * hits, len(truth) + len(found))


def means(scores: Sequence[dict[str, float]]) -> dict[str, float]:
    return {"songs": len(scores)} | {key: round(float(np.mean([row[key] for row in scores])), 3) for key in scores[0]}


def verdicts(truth: Sequence[Section], found: Iterable[Section]) -> list[tuple[float, bool]]:
    """Each section's confidence, and whether its label is the one that the annotation gives to most of it."""
    starts, ends = np.array([section[:2] for section in truth]).T
    labels, label = np.unique([section.label for section in truth], return_inverse=True)
    judged = []
    for section in found:
        overlaps = (np.minimum(ends, section.end) - np.maximum(starts, section.start)).clip(0)
        if overlaps.any():
            judged.append((section.confidence, bool(labels[np.bincount(label, overlaps).argmax()] == section.label)))
    return judged


def calibration(judged: Sequence[tuple[float, bool]]) -> list[Band]:
    """For each fifth of the range of confidence that has sections, what was claimed and what was so."""
    claimed, right = np.array(judged, float).reshape(-1, 2).T
    fifth = np.minimum(claimed * 5, 4).astype(int)
    bands = [fifth == band for band in np.unique(fifth)]
    return [Band(int(at.sum()), round(float(claimed[at].mean()), 3), round(float(right[at].mean()), 3)) for at in bands]


def calibration_error(bands: Sequence[Band]) -> float:
    gaps = sum(band.sections * abs(band.confidence - band.right) for band in bands)
    return round(gaps / max(sum(band.sections for band in bands), 1), 3)


def _names_at(times: np.ndarray, sections: Sequence[Section], name: str) -> np.ndarray:
    """A prime marks a variant of the same material. The time before the sections, and after, each has a name too."""
    names = np.array(["(before)", *(getattr(section, name).rstrip("'") for section in sections), "(after)"])
    return names[np.searchsorted([*(section.start for section in sections), sections[-1].end], times, "right")]


def _contingency(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    row, column = (np.unique(names, return_inverse=True)[1] for names in (rows, columns))
    counts = np.zeros((row.max() + 1, column.max() + 1))
    np.add.at(counts, (row, column), 1)
    return counts


def _pairs(counts: np.ndarray) -> float:
    return float((counts * (counts - 1)).sum())


def _purity(counts: np.ndarray) -> float:
    """One less the entropy of the column given the row, as a share of the most that it could be."""
    if counts.shape[1] == 1:
        return 0.0
    given = counts / counts.sum(axis=1, keepdims=True)
    return float(1 + (counts * np.log(np.where(counts, given, 1))).sum() / counts.sum() / np.log(counts.shape[1]))


def _inner_edges(sections: Sequence[Section], start: float, end: float) -> list[float]:
    return sorted({round(edge, 5) for section in sections for edge in section[:2] if start < edge < end})


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _f(precision: float, recall: float) -> float:
    return _share(2 * precision * recall, precision + recall)
