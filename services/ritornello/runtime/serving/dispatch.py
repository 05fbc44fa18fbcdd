"""The life of a call, whatever carried it: admit it or shed it, run it on a worker, record how it ended."""

import contextlib
import logging
import re
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator

from ritornello.runtime import calls, limits, progress
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.serving import metrics
from ritornello.runtime.serving.lanes import Lane, Traffic
from ritornello.runtime.settings import Settings

LARGE_BYTES = 128 << 10
HELD_BYTES = 2 * limits.REQUEST_BYTES.most

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, settings: Settings, workers: int) -> None:
        self._settings = settings
        self._workers = settings.workers or workers
        self._lock = threading.Lock()
        self._lanes: dict[tuple[str, bool], Lane] = {}
        self._admitted: Counter[Lane] = Counter()
        self._held_bytes = 0
        self._traffic = Traffic()
        metrics.ADMITTED.set_function(self._admitted.total)

    def new_call(self, request_id: str, timeout: float | None) -> calls.Call:
        """With the caller's request id if it is safe to log."""
        return calls.Call(
            request_id if re.fullmatch(r"[\w.-]{1,64}", request_id, re.ASCII) else secrets.token_hex(8),
            self.deadline(timeout),
        )

    def deadline(self, timeout: float | None) -> float:
        """From now, by the caller's timeout if it is the shorter."""
        longest = self._settings.timeout_seconds
        return time.monotonic() + (longest if timeout is None else min(timeout, longest))

    @contextlib.contextmanager
    def serving(self, call: calls.Call, transport: str, operation: str) -> Iterator[None]:
        """Only RitornelloError leaves this. Work that is still running is then told to stop."""
        began, code, token = time.monotonic(), "ok", calls.current.set(call)
        try:
            with progress.kept(call):
                yield
        except Exception as fault:
            error = _public(fault, call)
            code = error.code.name.lower()
            call.cancel()
            raise error from None
        finally:
            seconds = time.monotonic() - began
            metrics.CALLS.labels(transport, operation, code).inc()
            if code != "overloaded":
                metrics.SECONDS.labels(transport, operation).observe(seconds)
            fields = {"transport": transport, "operation": operation, "code": code, "ms": round(seconds * 1000, 2)}
            log.log(logging.DEBUG if code == "overloaded" else logging.INFO, "call", extra={"fields": fields})
            calls.current.reset(token)

    @contextlib.contextmanager
    def admitted(self, operation: str, size: int) -> Iterator[Lane]:
        """A place among the workers for a request of `size` bytes, or a refusal at once."""
        large = size > LARGE_BYTES
        with self._lock:
            if not (lane := self._lanes.get((operation, large))):
                workers = max(self._workers // 4, 1) if large else self._workers
                lane = self._lanes[operation, large] = Lane(workers, self._settings.queue, self._traffic)
            if self._admitted[lane] >= lane.capacity:
                message = f"the server is at its limit of {self._settings.queue} waiting calls; try again soon"
                raise RitornelloError(message, Code.OVERLOADED)
            self._admitted[lane] += 1
        try:
            with self.holding() as hold:
                hold(size)
                yield lane
        finally:
            with self._lock:
                self._admitted[lane] -= 1

    @contextlib.contextmanager
    def holding(self) -> Iterator[Callable[[int], None]]:
        """Gives a function to call with the size of a request so far, which refuses it when memory is short."""
        held = 0

        def hold(size: int) -> None:
            nonlocal held
            limits.REQUEST_BYTES.check(size)
            if size > LARGE_BYTES:
                with self._lock:
                    if self._held_bytes + size - held > HELD_BYTES:
                        message = f"the server is at its limit of {HELD_BYTES:,} bytes of requests; try again soon"
                        raise RitornelloError(message, Code.OVERLOADED)
                    self._held_bytes += size - held
                held = size

        try:
            yield hold
        finally:
            with self._lock:
                self._held_bytes -= held


def _public(fault: Exception, call: calls.Call) -> RitornelloError:
    if isinstance(fault, RitornelloError):
        return fault
    if error := call.ending():
        return error
    log.error("fault", exc_info=fault)
    return RitornelloError(f"an internal fault; the server's log has it under {call.request_id}", Code.INTERNAL)
