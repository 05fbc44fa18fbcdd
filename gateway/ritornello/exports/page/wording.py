"""Errors and warnings for a person on a page, who has no command line, no settings and no request to change."""

import re

from ritornello.runtime.messages import error
from ritornello.v1.common_pb2 import Problem

FOR_ENGINEERS = re.compile(r"(?<![\w-])--[a-z]|`|RITORNELLO_|\b[A-Z][a-z]+(?:Request|Response)\b|\bthe batch\b")
BUSY = "the server cannot do this just now; try again in a minute"
LATER = "the server could not do that part just then. Make the guide again later."
INSTEAD = {
    "unavailable": BUSY,
    "overloaded": BUSY,
    "model_missing": "the server lacks a model that this needs; tell whoever runs it",
    "deadline_exceeded": "this took too long; try again with fewer or shorter files",
    "descriptions_missing": f"The descriptions are missing from this guide: {LATER}",
    "sections_missing": f"The music, or its timing, is missing from this guide: {LATER}",
}
SPLIT = "split the input into smaller parts"
BOOK = "if this is a whole book, give the name of the work to look for in it"


def plainly(code: str, message: str) -> str:
    if code in INSTEAD:
        return INSTEAD[code]
    if re.search(r"(?:sentences|characters) in a(?: source|ll the)", message):
        message = message.replace(SPLIT, BOOK)
    clauses = [clause for clause in re.split(r"(?=; |, or )", message) if not FOR_ENGINEERS.search(clause)]
    return "".join(clauses).lstrip(";, ").replace(SPLIT, "give a shorter one") or "this cannot be used as it is"


def for_a_reader(problem: Problem) -> str:
    return ": ".join(filter(None, [str(error(problem).place), plainly(problem.code, problem.message)]))
