"""Workers that no long call can keep from the quick ones.

A request's size does not tell how long it takes. So every call starts as a quick one. One that is still running after
QUICK_SECONDS hands its worker on, at its next checkpoint, and waits for a turn among the long ones. Since all share
one interpreter lock, long calls also pause while quick ones run.
"""

import contextvars
import functools
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from ritornello.runtime import calls
from ritornello.runtime.batches import attempt
from ritornello.runtime.errors import Code, RitornelloError

T = TypeVar("T")

QUICK_SECONDS = 0.25
PAUSE_SECONDS, STINT_SECONDS = 0.15, 0.03
"""A long call pauses no longer than the one, and then runs for the other, so that it is never starved."""
POLL_SECONDS = 0.1


class Traffic:
    """What the lanes of one process share."""

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.quick = 0


@dataclass
class _Turn:
    call: calls.Call
    yields_at: float
    state: str = "quick"
    """Then `waiting`, `long` and `over`."""


class Lane:
    """The workers for one operation and size of request: as many for long calls as for quick ones."""

    def __init__(self, workers: int, queue: int, traffic: Traffic) -> None:
        self._workers, self._queue, self._traffic = workers, queue, traffic
        self._threads = ThreadPoolExecutor(2 * workers + queue + 1, "worker")
        self._new: deque[Callable[[], None]] = deque()
        self._quick = self._long = self._waiting = 0

    @property
    def capacity(self) -> int:
        """Long calls take none of the places of new ones."""
        return self._workers + self._queue + self._long + self._waiting

    def submit(self, work: Callable[[], T]) -> Future[T]:
        answer: Future[T] = Future()
        with self._traffic.changed:
            self._new.append(functools.partial(contextvars.copy_context().run, self._run, work, answer))
            self._start_next()
        return answer

    def _start_next(self) -> None:
        if self._new and self._quick < self._workers:
            self._quick += 1
            self._traffic.quick += 1
            self._threads.submit(self._new.popleft())

    def _run(self, work: Callable[[], Any], answer: Future[Any]) -> None:
        turn = _Turn(calls.current.get() or calls.Call(), time.monotonic() + QUICK_SECONDS)
        turn.call.give_way = functools.partial(self._give_way, turn)
        wanted = answer.set_running_or_notify_cancel()
        try:
            outcome = attempt(work) if wanted else None
        except RitornelloError as error:
            outcome = error
        finally:
            with self._traffic.changed:
                self._move(turn, "over")
        if wanted:
            answer.set_exception(outcome) if isinstance(outcome, RitornelloError) else answer.set_result(outcome)

    def _give_way(self, turn: _Turn) -> None:
        if time.monotonic() < turn.yields_at:
            return
        changed = self._traffic.changed
        with changed:
            if turn.state == "quick":
                if self._long + self._waiting >= self._workers + self._queue:
                    raise RitornelloError("the server is at its limit of long calls; try again soon", Code.OVERLOADED)
                self._move(turn, "waiting")
            while turn.state == "waiting" and not turn.call.ending():
                if self._long < self._workers:
                    self._move(turn, "long")
                else:
                    changed.wait(POLL_SECONDS)
            if turn.state == "long":
                changed.wait_for(lambda: not self._traffic.quick, PAUSE_SECONDS)
        turn.yields_at = time.monotonic() + STINT_SECONDS

    def _move(self, turn: _Turn, state: str) -> None:
        self._quick -= turn.state == "quick"
        self._traffic.quick -= turn.state == "quick"
        self._waiting += (state == "waiting") - (turn.state == "waiting")
        self._long += (state == "long") - (turn.state == "long")
        turn.state = state
        self._start_next()
        self._traffic.changed.notify_all()
