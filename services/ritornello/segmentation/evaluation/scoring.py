"""Score a method, or another tool's output, on annotated pieces."""

from collections.abc import Iterable, Sequence
from typing import Any

from ritornello.segmentation.chart import Section
from ritornello.segmentation.evaluation import measures
from ritornello.segmentation.evaluation.corpus import Piece


def score(
    results: Iterable[tuple[Piece, Sequence[Section]]], name: str = "label", *, each: bool = False
) -> dict[str, Any]:
    """The means over pieces, and the calibration where labels come with a confidence."""
    rows, names, judged = [], [], []
    for piece, found in results:
        names.append(piece.name)
        rows.append(measures.measures(_told_apart(piece.sections), _told_apart(found), piece.chart.unit, name))
        if name == "letter":
            del rows[-1]["label_accuracy"]
        judged += measures.verdicts(piece.sections, found)
    scores: dict[str, Any] = measures.means(rows)
    if each:
        rounded = ({measure: round(value, 3) for measure, value in row.items()} for row in rows)
        scores["pieces"] = [{"piece": piece, **row} for piece, row in zip(names, rounded, strict=True)]
    if name == "label" and any(confidence for confidence, _ in judged):
        bands = measures.calibration(judged)
        scores |= {
            "calibration_error": measures.calibration_error(bands),
            "calibration": [band._asdict() for band in bands],
        }
    return scores


def _told_apart(sections: Sequence[Section]) -> Sequence[Section]:
    """Where most sections have only a letter, it stands for the label."""
    if 2 * sum(section.label == "other" for section in sections) <= len(sections):
        return sections
    return [each._replace(label=each.letter) if each.label == "other" else each for each in sections]
