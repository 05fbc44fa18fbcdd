"""Score a method, or another tool's output, on annotated pieces."""

from collections.abc import Iterable, Sequence
from typing import Any

from ritornello.segmentation.chart import Section
from ritornello.segmentation.corpus import Piece
from ritornello.segmentation.evaluation import measures


def score(results: Iterable[tuple[Piece, Sequence[Section]]], name: str = "label") -> dict[str, Any]:
    """The means over pieces, and the calibration where labels come with a confidence."""
    rows, judged = [], []
    for piece, found in results:
        rows.append(measures.measures(piece.sections, found, piece.chart.unit, name))
        judged += measures.verdicts(piece.sections, found)
    scores: dict[str, Any] = measures.means(rows)
    if name == "letter":
        del scores["label_accuracy"]
    elif any(confidence for confidence, _ in judged):
        bands = measures.calibration(judged)
        scores |= {
            "calibration_error": measures.calibration_error(bands),
            "calibration": [band._asdict() for band in bands],
        }
    return scores
