"""What a partial answer lacks. Every format and interface says so from here."""

from typing import Any

from ritornello.runtime import messages
from ritornello.runtime.errors import Code
from ritornello.v1.common_pb2 import Problem

LOSSES = {"descriptions_missing", "sections_missing", *(code.name.lower() for code in Code)}


def missing(result: Any) -> list[Problem]:
    """Nothing, for an answer that is whole."""
    match result.DESCRIPTOR.name:
        case "Segmentation":
            return [warning for warning in result.warnings if warning.code == "more_pieces"]
        case "Alignment":
            return [source.error for source in result.sources if source.HasField("error")]
        case "Collection":
            return list(result.errors)
        case "Guide":
            return [warning for warning in result.warnings if warning.code in LOSSES]
        case "SegmentBatchResponse" | "AlignBatchResponse":
            outcomes = (getattr(each, each.WhichOneof("outcome")) for each in result.results)
            return [problem for outcome in outcomes for problem in missing(outcome)]
        case "Problem":
            return [result]
    return []


def notice(result: Any) -> str:
    """One line for a reader, or nothing."""
    problems = "; ".join(str(messages.error(problem)) for problem in missing(result))
    return " ".join(f"Incomplete: {problems}".split()) if problems else ""
