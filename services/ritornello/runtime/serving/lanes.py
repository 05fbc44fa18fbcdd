"""Workers that no long call can keep from the quick ones.

A request's size does not tell how long it takes. So every call starts in the quick tier. One that uses up its tier's
time hands its worker on, at its next checkpoint, and waits for one of the next tier. Since all share one interpreter
lock, calls in the later tiers also pause while quick ones run.
"""

import contextvars
import functools
import math
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from ritornello.runtime import calls
from ritornello.runtime.batches import attempt
from ritornello.runtime.errors import Code, RitornelloError

T = TypeVar("T")

TIER_SECONDS = (0.2, 3.0, math.inf, math.inf)
"""The processor time after which a call leaves each tier. The last is for calls that wait, and has room for all."""
QUICK, WAITING = 0, 3
PAUSE_SECONDS, STINT_SECONDS = 0.15, 0.03
"""A long call pauses no longer than the one, and then runs for the other, so that it is never starved."""


class Traffic:
    """What the lanes of one process share."""

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.quick = 0


class _Turn:
    """A call's use of a worker thread."""

    def __init__(self) -> None:
        self.call = calls.current.get() or calls.Call()
        self.tier: int | None = QUICK
        """None while it holds no worker."""
        self.left_quick = False
        self.undisturbed_until = time.monotonic() + STINT_SECONDS
        self._thread, self._began = threading.get_ident(), time.thread_time() + self.call.helped_seconds

    def is_due(self) -> bool:
        return time.monotonic() > self.undisturbed_until and threading.get_ident() == self._thread

    def spent(self) -> float:
        return time.thread_time() + self.call.helped_seconds - self._began


class Lane:
    """The workers for one operation and size of request. Each tier has that many."""

    def __init__(self, workers: int, queue: int, traffic: Traffic) -> None:
        self._workers, self._queue, self._traffic = workers, queue, traffic
        self._threads = ThreadPoolExecutor(2 * workers + queue + 1, "worker")
        self._new: deque[Callable[[], None]] = deque()
        self._running: Counter[int | None] = Counter()
        self._long = 0
        """The calls that have left the quick tier, running or not."""

    @property
    def capacity(self) -> int:
        """Long calls take none of the places of new ones."""
        return self._workers + self._queue + self._long

    def submit(self, work: Callable[[], T]) -> Future[T]:
        answer: Future[T] = Future()
        with self._traffic.changed:
            self._new.append(functools.partial(contextvars.copy_context().run, self._run, work, answer))
            self._start_next()
        return answer

    def _start_next(self) -> None:
        if self._new and self._running[QUICK] < self._workers:
            self._running[QUICK] += 1
            self._traffic.quick += 1
            self._threads.submit(self._new.popleft())

    def _run(self, work: Callable[[], Any], answer: Future[Any]) -> None:
        turn = _Turn()
        turn.call.give_way = functools.partial(self._give_way, turn)
        turn.call.step_aside = functools.partial(self._step_aside, turn)
        wanted = answer.set_running_or_notify_cancel()
        try:
            outcome = attempt(work) if wanted else None
        except RitornelloError as error:
            outcome = error
        finally:
            with self._traffic.changed:
                self._hand_on(turn)
                self._long -= turn.left_quick
        if wanted and isinstance(outcome, RitornelloError):
            answer.set_exception(outcome)
        elif wanted:
            answer.set_result(outcome)

    def _give_way(self, turn: _Turn) -> None:
        if turn.tier is None or not turn.is_due():
            return
        with self._traffic.changed:
            if turn.spent() > TIER_SECONDS[turn.tier]:
                self._move_to(turn.tier + 1, turn)
            if turn.tier:
                self._traffic.changed.wait_for(lambda: not self._traffic.quick, PAUSE_SECONDS)
        turn.undisturbed_until = time.monotonic() + STINT_SECONDS

    def _step_aside(self, turn: _Turn) -> None:
        with self._traffic.changed:
            if turn.tier not in (None, WAITING):
                self._move_to(WAITING, turn)

    def _move_to(self, tier: int, turn: _Turn) -> None:
        if not turn.left_quick:
            if self._long >= self._workers + self._queue:
                raise RitornelloError("the server is at its limit of long calls; try again soon", Code.OVERLOADED)
            turn.left_quick, self._long = True, self._long + 1
        self._hand_on(turn)
        while tier != WAITING and self._running[tier] >= self._workers:
            if turn.call.ending():
                return
            self._traffic.changed.wait(calls.POLL_SECONDS)
        turn.tier = tier
        self._running[tier] += 1

    def _hand_on(self, turn: _Turn) -> None:
        self._running[turn.tier] -= 1
        self._traffic.quick -= turn.tier == QUICK
        turn.tier = None
        self._start_next()
        self._traffic.changed.notify_all()
