"""What `evaluate` measured."""

import json
from typing import Any


def rendered(scores: dict[str, Any], format: str, counted: str) -> str:
    """`counted` is what the bands of the calibration count."""
    if format == "json":
        return json.dumps(scores)
    lines = [f"{name:<20}{value}" for name, value in scores.items() if name != "calibration"]
    if bands := scores.get("calibration"):
        lines += ["", f"{counted}  confidence  right"]
        lines += [
            f"{band[counted]:>{len(counted)}}  {band['confidence']:>10.2f}  {band['right']:>5.2f}" for band in bands
        ]
    return "\n".join(lines)
