"""The stores behind the in-process cache. Each may lose or refuse anything, and none may change an answer."""

import hashlib

from ritornello.runtime.cache import Cache, Memory, Store
from ritornello.runtime.limits import MB
from ritornello.runtime.settings import Settings

SEAL_BYTES = 16


def open_cache(settings: Settings, usual_mb: int, *, on_disk: bool = False) -> Cache:
    """Memory, then Redis if it is set; otherwise, with `on_disk`, a file that outlasts the process."""
    megabytes = usual_mb if settings.cache_mb is None else settings.cache_mb
    stores: list[Store] = [Memory(megabytes * MB)] if megabytes else []
    if settings.redis_url:
        from ritornello.runtime.stores.redis import Redis

        stores.append(Redis(settings.redis_url, settings.cache_seconds))
    elif stores and on_disk:
        from ritornello.runtime.stores.disk import Disk

        stores.append(Disk(settings.cache_folder, settings.cache_seconds))
    return Cache(*stores)


def sealed(key: bytes, value: bytes) -> bytes:
    """The value behind a checksum that ties it to its key."""
    return hashlib.sha256(key + value).digest()[:SEAL_BYTES] + value


def unsealed(key: bytes, stored: object) -> bytes | None:
    """None for anything that `sealed` did not make for this key."""
    if isinstance(stored, bytes) and sealed(key, value := stored[SEAL_BYTES:]) == stored:
        return value
    return None
