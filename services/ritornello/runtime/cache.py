"""Plain bytes, kept in this process and, behind it, in a store that replicas share."""

import functools
import hashlib
import threading
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from ritornello.runtime.version import __version__

ENTRY_OVERHEAD = 350
LOOKUPS: Counter[tuple[str, str]] = Counter()
"""By kind, and by the store that answered or "miss"."""


class Store(Protocol):
    def read(self, keys: Sequence[bytes]) -> list[bytes | None]: ...
    def write(self, values: Mapping[bytes, bytes]) -> None: ...


class Memory:
    """A store in this process, bounded in bytes, that drops what was used longest ago."""

    def __init__(self, capacity: int) -> None:
        self._free = self._capacity = capacity
        self._values: OrderedDict[bytes, bytes] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, keys: Sequence[bytes]) -> list[bytes | None]:
        with self._lock:
            for key in filter(self._values.__contains__, keys):
                self._values.move_to_end(key)
            return [self._values.get(key) for key in keys]

    def write(self, values: Mapping[bytes, bytes]) -> None:
        with self._lock:
            for key, value in values.items():
                if key not in self._values and len(value) + ENTRY_OVERHEAD <= self._capacity:
                    self._values[key] = memoryview(value).tobytes()  # orjson's bytes hold on to kilobytes of slack.
                    self._free -= len(value) + ENTRY_OVERHEAD
            while self._free < 0:
                self._free += len(self._values.popitem(last=False)[1]) + ENTRY_OVERHEAD


class Cache:
    """Stores, nearest first. With none, everything is computed."""

    def __init__(self, *stores: Store) -> None:
        self._stores = stores

    def fetch(
        self, kind: str, scope: str, items: Sequence[bytes], compute: Callable[[list[int]], Iterable[bytes | None]]
    ) -> list[bytes | None]:
        """The value of each item, with one round trip to each store.

        `scope` holds all else that a value depends on: the options and the model's fingerprint. `compute` gets the
        indices of the items that no store has, and gives their values in that order, or None for one not to keep.
        """
        if not self._stores:
            return list(compute(list(range(len(items)))))
        keys = [_key(kind, scope, item) for item in items]
        missing = {key: index for index, key in enumerate(keys)}
        found: dict[bytes, bytes] = {}
        for depth, store in enumerate(self._stores):
            if hits := _present(missing, store.read(list(missing)) if missing else []):
                LOOKUPS[kind, type(store).__name__.lower()] += len(hits)
                self._keep(hits, self._stores[:depth])
                found |= hits
                missing = {key: index for key, index in missing.items() if key not in hits}
        if missing:
            LOOKUPS[kind, "miss"] += len(missing)
            computed = _present(missing, compute(list(missing.values())))
            self._keep(computed, self._stores)
            found |= computed
        return [found.get(key) for key in keys]

    @staticmethod
    def _keep(values: Mapping[bytes, bytes], stores: Sequence[Store]) -> None:
        for store in stores:
            store.write(values)


def _key(kind: str, scope: str, item: bytes) -> bytes:
    digest = hashlib.sha256(f"{__version__}\0{scope}\0".encode())
    digest.update(item)
    return f"ritornello:{kind}:{digest.hexdigest()[:40]}".encode()


def _present(keys: Iterable[bytes], values: Iterable[bytes | None]) -> dict[bytes, bytes]:
    return {key: value for key, value in zip(keys, values, strict=True) if value is not None}


@functools.cache
def code_digest(package: Path) -> str:
    """For a scope: Redis and the disk outlive an upgrade from git, which changes the code and not the version."""
    paths = sorted(
        path for path in package.rglob("*") if path.suffix in (".py", ".txt") and "models" not in path.parts[-3:]
    )
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()
