"""Work that lets go of the interpreter lock, as ONNX Runtime does, on more than one core."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent import futures
from typing import TypeVar

from ritornello.runtime import calls
from ritornello.runtime.calls import checkpoint

T = TypeVar("T")
R = TypeVar("R")
THREADS = 2
"""Each holds a network's working memory, and the Python between two batches would leave more of them idle."""


AHEAD = 4 * THREADS


def each(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Few items are begun ahead, so that the work rests while its call waits at a checkpoint."""
    if len(items) < 2:
        return list(map(work, items))
    results: list[R] = []
    call = calls.current.get() or calls.Call()

    def timed(item: T) -> R:
        began = time.thread_time()
        result = work(item)
        call.helped_seconds += time.thread_time() - began
        return result

    with futures.ThreadPoolExecutor(THREADS, "core") as threads:
        begun: deque[futures.Future[R]] = deque()
        for item in items:
            if len(begun) == AHEAD:
                results.append(begun.popleft().result())
                checkpoint()
            begun.append(threads.submit(timed, item))
        return results + [future.result() for future in begun]
