"""Ends waits that have no timeout of their own."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator

ROUND_SECONDS = 0.5


class Watchdog:
    """One thread for all waits, since a timer for each would cost more than a quick call does."""

    def __init__(self) -> None:
        self._waits: dict[object, tuple[float, Callable[[], object]]] = {}
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    @contextlib.contextmanager
    def until(self, deadline: float, give_up: Callable[[], object]) -> Iterator[None]:
        self._waits[wait := object()] = deadline, give_up
        try:
            yield
        finally:
            del self._waits[wait]

    def _watch(self) -> None:
        while True:
            time.sleep(ROUND_SECONDS)
            for deadline, give_up in self._waits.copy().values():
                if deadline < time.monotonic():
                    give_up()
