"""Timing, and tables of results."""

import contextlib
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple
from unittest.mock import patch

from servers import environment

HEADER = ["Work", "Ours", "Beside", "Theirs", "Theirs ÷ ours"]


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[object]]

    def print(self) -> None:
        print(f"\n### {self.title}\n\n| {' | '.join(self.header)} |\n|{'---|' * len(self.header)}", flush=True)
        for row in self.rows:
            print(f"| {' | '.join(map(str, row))} |", flush=True)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def race(rivals: Sequence[Callable[[Any], object]], items: Sequence[Any], rounds: int = 3) -> list[float]:
    """Each rival's mean seconds an item, in its median round. They take turns, after a call each to warm up."""
    for rival in rivals:
        rival(items[0])
    totals = [[sum(seconds(rival, item) for item in items) for rival in rivals] for _ in range(rounds)]
    return [statistics.median(rival) / len(items) for rival in zip(*totals, strict=True)]


def typical(work: Callable[[], object], budget: float = 0.6) -> float:
    """The median of as many runs as fit in the budget, after one to warm up. A longer run is timed only once."""
    if (first := seconds(work)) > 3 * budget:
        return first
    return statistics.median(seconds(work) for _ in range(min(int(budget / first) + 1, 50)))


def run(*command: object, status: int = 0) -> None:
    finished = subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if finished.returncode != status:
        raise RuntimeError(finished.stderr.decode())


@contextlib.contextmanager
def settings(**values: object) -> Iterator[None]:
    with patch.dict(os.environ, environment(**values)):
        yield


def compared(work: str, peer: str, ours: float, theirs: float) -> list[str]:
    return [work, shown(ours), peer, shown(theirs), f"{theirs / ours:.2f}"]


def shown(time: float) -> str:
    return f"{time:.2f} s" if time >= 1 else f"{time * 1000:.0f} ms" if time >= 0.02 else f"{time * 1000:.2f} ms"
