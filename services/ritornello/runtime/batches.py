"""One item's fault costs only that item."""

import logging
from collections.abc import Callable
from typing import TypeVar

from ritornello.runtime import calls
from ritornello.runtime.errors import Code, RitornelloError

T = TypeVar("T")
WHOLE_CALL = {Code.CANCELLED, Code.DEADLINE_EXCEEDED, Code.UNAVAILABLE, Code.OVERLOADED}

log = logging.getLogger(__name__)
log.addHandler(logging.NullHandler())


def attempt(work: Callable[..., T], *arguments: object) -> T | RitornelloError:
    """The result or the error. An error that no other item could escape is raised."""
    calls.checkpoint()
    try:
        return work(*arguments)
    except RitornelloError as error:
        if error.code in WHOLE_CALL:
            raise
        return error
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as fault:  # A panic in a library written in Rust is no Exception.
        log.exception("fault")
        return RitornelloError(f"an internal fault ({type(fault).__name__}); please report it", Code.INTERNAL)
