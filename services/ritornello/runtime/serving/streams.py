"""Gathers a stream of requests into batches."""

import threading
from collections.abc import Iterator

from ritornello.runtime import calls
from ritornello.runtime.limits import MB

MOST_ITEMS, MOST_BYTES = 64, MB


def as_they_come(bodies: Iterator[bytes], call: calls.Call) -> Iterator[list[bytes]]:
    """Each batch is all that arrived while the last was being answered. Reading pauses while a full one waits."""
    changed = threading.Condition()
    waiting: list[bytes] = []
    ended = False

    def has_room() -> bool:
        return call.cancelled or (len(waiting) < MOST_ITEMS and sum(map(len, waiting)) < MOST_BYTES)

    def end() -> None:
        nonlocal ended
        with changed:
            ended = True
            changed.notify_all()

    def read() -> None:
        try:
            for body in bodies:
                with changed:
                    waiting.append(body)
                    changed.notify_all()
                    changed.wait_for(has_room)
        except Exception:  # gRPC raises here when the client has gone.
            call.cancel()
        end()

    call.on_cancel.append(end)
    threading.Thread(target=read, name="stream", daemon=True).start()
    while True:
        with changed:
            changed.wait_for(lambda: waiting or ended, call.remaining())
            batch, waiting[:] = waiting[:], []
            changed.notify_all()
        if not batch:
            calls.checkpoint()
            return
        yield batch
