"""Messages and progress, on standard error."""

import re
import sys
from collections.abc import Iterable
from typing import TypeVar

from ritornello.runtime import messages
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.v1.common_pb2 import Problem

T = TypeVar("T")


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", "\ufffd", text)


def report(fault: RitornelloError | Problem) -> int:
    """Print an error or a warning, and give the exit status that it calls for."""
    warning = isinstance(fault, Problem) and fault.code.upper() not in Code.__members__
    error = messages.error(fault) if isinstance(fault, Problem) else fault
    clear_progress = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(f"{clear_progress}ritornello: {'warning: ' * warning}{printable(str(error))}", file=sys.stderr)
    return 0 if warning else error.code.value.exit


def show_progress(work: str, done: int, total: int) -> None:
    """Of one long call, on a line that the next message replaces."""
    if sys.stderr.isatty():
        share = f" ({done + 1} of {total})" if total > 1 else ""
        print(f"\r\x1b[K{work}{share}…\r" if work else "\r\x1b[K", end="", file=sys.stderr, flush=True)


def progress(items: Iterable[T], total: int | None = None, description: str = "") -> Iterable[T]:
    """With a bar, if someone is watching and it takes more than a moment."""
    if not sys.stderr.isatty() or total == 1:
        return items
    from tqdm import tqdm

    return tqdm(items, description, total, leave=False, delay=0.5)
