"""The store that replicas share.

Callers never wait for a write, and together wait at most PATIENCE for a run of slow reads. After that Redis is passed
over until a thread of its own finds it quick again.
"""

import contextlib
import logging
import queue
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from ritornello.runtime import settings
from ritornello.runtime.stores import sealed, unsealed

PATIENCE = 0.08
QUICK = 0.01
RETRY_EVERY = 0.5
WAITING_WRITES = 256

log = logging.getLogger(__name__)


class Redis:
    def __init__(self, url: str, seconds: int) -> None:
        try:
            options = {"socket_timeout": 1, "socket_connect_timeout": 1, "retry": Retry(NoBackoff(), 0)}
            self._client: Any = redis.Redis.from_url(url, **options)
        except ValueError:
            raise settings.refusal("redis_url", "must be like redis://:PASSWORD@HOST:6379/0, or rediss://") from None
        self._seconds = seconds
        self._patience = PATIENCE
        # Reads run on threads because no socket timeout bounds a name lookup or an answer that trickles in.
        self._readers = ThreadPoolExecutor(8, "redis")
        self._writes: queue.Queue[Mapping[bytes, bytes]] = queue.Queue(WAITING_WRITES)
        threading.Thread(target=self._tend, name="redis-writer", daemon=True).start()

    def read(self, keys: Sequence[bytes]) -> list[bytes | None]:
        if (patience := self._patience) <= 0:
            return [None] * len(keys)
        began, reading = time.monotonic(), self._readers.submit(self._client.mget, keys)
        try:
            values = [unsealed(key, value) for key, value in zip(keys, reading.result(patience), strict=True)]
        except Exception as error:  # A server that talks rubbish makes the client raise all kinds.
            reading.cancel()
            self._patience = 0
            log.warning("redis passed over", extra={"fields": {"cause": type(error).__name__}})
            return [None] * len(keys)
        waited = time.monotonic() - began
        self._patience = PATIENCE if waited < QUICK else self._patience - waited
        return values

    def write(self, values: Mapping[bytes, bytes]) -> None:
        if values and self._patience > 0:
            with contextlib.suppress(queue.Full):
                self._writes.put_nowait(values)

    def _tend(self) -> None:
        while True:
            with contextlib.suppress(Exception):  # Nothing to write, or a Redis that is down or full.
                self._send(self._writes.get(timeout=RETRY_EVERY))
            with contextlib.suppress(Exception):
                if self._patience <= 0 and min(self._round_trip(), self._round_trip()) < QUICK:
                    self._patience = PATIENCE
                    log.info("redis in use again")

    def _send(self, values: Mapping[bytes, bytes]) -> None:
        pipeline = self._client.pipeline(transaction=False)
        for key, value in values.items():
            pipeline.set(key, sealed(key, value), ex=self._seconds)
        pipeline.execute()

    def _round_trip(self) -> float:
        began = time.monotonic()
        self._client.mget([b"ritornello:probe"])
        return time.monotonic() - began
