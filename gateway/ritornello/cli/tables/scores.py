"""What `evaluate` measured."""

import json
from typing import Any

EACH = ("pairwise_f", "entropy_f", "label_accuracy", "boundary_f", "boundary_f_3s")


def rendered(scores: dict[str, Any], format: str, counted: str) -> str:
    """`counted` is what the bands of the calibration count."""
    if format == "json":
        return json.dumps(scores)
    lines = [f"{name:<20}{value}" for name, value in scores.items() if not isinstance(value, list)]
    lines += [f"{'skipped':<20}{name}" for name in scores.get("skipped", [])]
    if pieces := scores.get("pieces"):
        columns = [name for name in EACH if name in pieces[0]]
        lines += ["", "  ".join([*columns, "piece"])]
        lines += ["  ".join([*(f"{each[name]:>{len(name)}.3f}" for name in columns), each["piece"]]) for each in pieces]
    if bands := scores.get("calibration"):
        lines += ["", f"{counted}  confidence  right"]
        lines += [
            f"{band[counted]:>{len(counted)}}  {band['confidence']:>10.2f}  {band['right']:>5.2f}" for band in bands
        ]
    return "\n".join(lines)
