"""The call being served: its id, its deadline, and whether anyone still waits for it."""

import contextvars
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from dataclasses import dataclass, field
from typing import TypeVar

from ritornello.runtime.errors import Code, RitornelloError

T = TypeVar("T")
POLL_SECONDS = 0.1


@dataclass
class Call:
    request_id: str = ""
    deadline: float = math.inf
    """On the clock of `time.monotonic`."""
    cancelled: bool = False
    on_cancel: list[Callable[[], object]] = field(default_factory=list)
    helped_seconds: float = 0.0
    """The processor time of the threads that helped its worker."""
    give_way: Callable[[], None] = lambda: None
    """Waits, if this call has run long and others are behind it."""
    step_aside: Callable[[], None] = lambda: None
    """Frees its worker, as it will be waiting for another server."""
    progress: Callable[[str, int, int], None] = lambda *_: None

    def remaining(self) -> float:
        return self.deadline - time.monotonic()

    def ending(self) -> RitornelloError | None:
        """Why nobody waits for the answer any more, if that is so."""
        if self.remaining() <= 0.001:  # Timers may fire a tick early.
            return RitornelloError("the deadline passed; allow more time or send less", Code.DEADLINE_EXCEEDED)
        return RitornelloError("the call was cancelled", Code.CANCELLED) if self.cancelled else None

    def cancel(self) -> None:
        self.cancelled = True
        for stop in list(self.on_cancel):
            stop()


current: contextvars.ContextVar[Call | None] = contextvars.ContextVar("call", default=None)


def checkpoint() -> None:
    """Let quick calls past, and stop work that nobody waits for. Long loops call this often, and under no lock."""
    if call := current.get():
        call.give_way()
        if error := call.ending():
            raise error


def progress(work: str, done: int, total: int) -> None:
    if call := current.get():
        call.progress(work, done, total)


def awaited(wait: Callable[[], T]) -> T:
    """The result of something that takes long and no processor time. It is abandoned if the call ends first."""
    outcome: futures.Future[T] = futures.Future()

    def run() -> None:
        try:
            outcome.set_result(wait())
        except Exception as error:
            outcome.set_exception(error)

    (current.get() or Call()).step_aside()
    threading.Thread(target=run, daemon=True).start()
    while not futures.wait([outcome], POLL_SECONDS).done:
        checkpoint()
    return outcome.result()


def checked(items: Iterable[T], every: int = 256) -> Iterator[T]:
    """The items, with a checkpoint now and then."""
    for count, item in enumerate(items):
        if count % every == 0:
            checkpoint()
        yield item
