"""The paper's measures and boundary F, by mir_eval, and how far confidence can be trusted."""

import warnings
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import mir_eval
import numpy as np

from ritornello.segmentation.chart import Section

MOST_FRAMES = 8_000
"""mir_eval compares all pairs of frames, so a very long piece gets longer frames."""


class Band(NamedTuple):
    sections: int
    confidence: float
    right: float


def measures(truth: Sequence[Section], found: Sequence[Section], unit: str, name: str = "label") -> dict[str, float]:
    """`name` is the field compared, label or letter. Boundary scores leave out the start and the end of the piece."""
    origin, length = truth[0].start, truth[-1].end - truth[0].start
    frame = max(0.5 if unit == "positions" else 0.25, length / MOST_FRAMES)
    sides = [side for sections in (truth, found) for side in _annotation(sections, name, origin, length)]
    times = np.arange(min(frame, length) / 2, length, frame)
    true_names, found_names = (np.array(mir_eval.util.interpolate_intervals(*sides[i : i + 2], times)) for i in (0, 2))
    with warnings.catch_warnings(action="ignore"):
        pairwise = mir_eval.segment.pairwise(*sides, frame_size=frame)
        entropy = mir_eval.segment.nce(*sides, frame_size=frame)
        near, far = (mir_eval.segment.detection(sides[0], sides[2], window, trim=True)[2] for window in (0.5, 3))
    scores = {
        **dict(zip(("pairwise_precision", "pairwise_recall", "pairwise_f"), pairwise, strict=True)),
        **dict(zip(("over_segmentation", "under_segmentation", "entropy_f"), entropy, strict=True)),
        "label_accuracy": np.mean(true_names == found_names),
        "boundary_f": near,
        "boundary_f_3s": far,
    }
    return {key: float(np.nan_to_num(score)) for key, score in scores.items()}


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


def _annotation(sections: Sequence[Section], name: str, origin: float, length: float) -> tuple[np.ndarray, list[str]]:
    """Names go in hexadecimal because mir_eval folds letter case. A prime marks a variant of the same material."""
    inside = [section for section in sections if section.end > origin and section.start < origin + length]
    names = [getattr(section, name).rstrip("'").encode().hex() for section in inside]
    intervals = np.array([section[:2] for section in inside], float).reshape(-1, 2) - origin
    return mir_eval.util.adjust_intervals(intervals, names, 0.0, length)
