"""Work that lets go of the interpreter lock, as ONNX Runtime does, on more than one core."""

from collections.abc import Callable, Sequence
from concurrent import futures
from typing import TypeVar

from ritornello.runtime.calls import checkpoint

T = TypeVar("T")
R = TypeVar("R")
THREADS = 2
"""Each holds a network's working memory, and the Python between two batches would leave more of them idle."""


def each(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    if len(items) < 2:
        return list(map(work, items))
    results, threads = [], futures.ThreadPoolExecutor(THREADS, "core")
    try:
        for result in threads.map(work, items):
            checkpoint()
            results.append(result)
    finally:
        threads.shutdown(cancel_futures=True)
    return results
