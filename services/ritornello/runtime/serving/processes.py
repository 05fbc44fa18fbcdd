"""More processes for a server, since one interpreter computes on one core.

A call that comes alone is answered in the server's own process. One that comes beside others goes to an idle helper
process, or stays if there is none. Helpers are started one at a time, as calls find none idle.
"""

import contextlib
import ctypes
import functools
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, Self

from ritornello.runtime import cache, calls
from ritornello.runtime.batches import attempt
from ritornello.runtime.errors import Code, RitornelloError

SPREAD_CALLS = ("segment", "segment_batch", "align", "align_batch", "make_guide")
MOST_BY_DEFAULT = 8
"""More would wait for the server's process, which reads and writes every message."""
RETRY_SECONDS = 5
"""After a helper failed to start, as when memory is short."""

log = logging.getLogger(__name__)


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_BY_DEFAULT)


class Reply(NamedTuple):
    outcome: Any
    lookups: Counter[tuple[str, str]]


class Spread:
    """Stands in for a service. `make` builds one in each process, and `travels` says which requests may leave."""

    def __init__(self, make: Callable[[], Any], travels: Callable[[Any], bool], most: int) -> None:
        self._own, self._make, self._travels = make(), make, travels
        self._lock = threading.Lock()
        self._idle: list[_Helper] = []
        self._most = most
        self._room, self._starting, self._calls = most, False, 0

    def __getattr__(self, name: str) -> Any:
        own = getattr(self._own, name)
        return functools.partial(self._answer, name) if self._most > 1 and name in SPREAD_CALLS else own

    def __enter__(self) -> Self:
        os.environ["PYTHONSAFEPATH"] = "1"  # Or a helper would import from the working folder.
        return self

    def __exit__(self, *_: object) -> None:
        self._room = 0
        for process in multiprocessing.active_children():
            process.kill()

    def _answer(self, name: str, request: Any) -> Any:
        if not self._travels(request):
            return getattr(self._own, name)(request)
        with self._helper() as helper:
            return helper.answer(name, request) if helper else getattr(self._own, name)(request)

    @contextlib.contextmanager
    def _helper(self) -> Iterator["_Helper | None"]:
        with self._lock:
            self._calls += 1
            helper = self._idle.pop() if self._calls > 1 and self._idle else None
            if helper and not helper.lives():
                helper, self._room = None, self._room + 1
            if self._calls > 1 and not helper and self._room and not self._starting:
                self._room, self._starting = self._room - 1, True
                threading.Thread(target=self._start, name="helper", daemon=True).start()
        try:
            yield helper
        finally:
            with self._lock:
                self._calls -= 1
                self._idle += [helper] if helper else []

    def _start(self) -> None:
        started = []
        try:
            started.append(_Helper(self._make))
        except (OSError, EOFError):
            log.exception("fault")
            time.sleep(RETRY_SECONDS)
        with self._lock:
            self._idle += started
            self._room += not started
            self._starting = False


class _Helper:
    def __init__(self, make: Callable[[], Any]) -> None:
        spawning = multiprocessing.get_context("spawn")  # gRPC and threads do not survive a fork.
        self._pipe, theirs = spawning.Pipe()
        self._cancelled = spawning.RawValue(ctypes.c_bool)
        self._process = spawning.Process(target=_serve, args=(make, theirs, self._cancelled))
        with theirs:
            self._process.start()
        self._pipe.recv()

    def lives(self) -> bool:
        # `is_alive` is true of a process that another thread is reaping.
        return not self._pipe.closed and not wait([self._process.sentinel], 0)

    def answer(self, name: str, request: Any) -> Any:
        call = calls.current.get() or calls.Call()
        self._cancelled.value = False
        try:
            self._pipe.send((name, request, call.request_id, call.deadline))
            outcome, lookups = self._reply(call)
        except (OSError, EOFError):
            self._pipe.close()
            log.exception("fault")
            raise RitornelloError("a process of the server stopped; try again", Code.UNAVAILABLE) from None
        cache.LOOKUPS.update(lookups)
        if isinstance(outcome, RitornelloError):
            raise outcome
        return outcome

    def _reply(self, call: calls.Call) -> Reply:
        """The wait counts as the call's own work, so that a long one hands its worker on."""
        ending = None
        while True:
            if not self._pipe.poll(calls.POLL_SECONDS):
                call.helped_seconds += calls.POLL_SECONDS
            elif isinstance(message := self._pipe.recv(), Reply):
                return message._replace(outcome=ending or message.outcome)
            else:
                call.progress(*message)
            try:
                calls.checkpoint()
            except RitornelloError as error:
                ending, self._cancelled.value = ending or error, True


def _serve(make: Callable[[], Any], pipe: Connection, cancelled: ctypes.c_bool) -> None:
    """A helper's life. It ends with the server, which first lets its calls finish."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    service = make()
    with contextlib.suppress(RitornelloError):
        service.probe()  # Loads the models.

    def answer(name: str, request: Any, request_id: str, deadline: float) -> Any:
        call = calls.Call(request_id, deadline, progress=lambda *latest: pipe.send(latest))
        call.give_way = lambda: call.cancel() if cancelled.value else None
        calls.current.set(call)
        try:
            return attempt(getattr(service, name), request)
        except RitornelloError as error:
            return error

    with contextlib.suppress(OSError, EOFError):
        pipe.send("ready")
        while True:
            cache.LOOKUPS.clear()
            pipe.send(Reply(answer(*pipe.recv()), cache.LOOKUPS))
