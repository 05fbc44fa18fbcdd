"""Who may call the gateway, and how often."""

import hashlib
import threading
import time
from collections import OrderedDict
from collections.abc import Mapping

from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.settings import Settings, refusal, variable

REMEMBERED_CALLERS = 10_000


class Guard:
    def __init__(self, settings: Settings) -> None:
        if not (settings.on_loopback or settings.api_keys or settings.open):
            advice = f"set {variable('api_keys')}, or {variable('open')}=true to let anyone call"
            raise refusal("host", f"is {settings.host}, which other machines can reach; {advice}")
        self._keys = set(map(_digest, settings.api_keys))
        self._rate = settings.rate
        self._lock = threading.Lock()
        self._allowances: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def admit(self, headers: Mapping[str, str], peer: str) -> None:
        """A caller is a key where there are keys, and otherwise an address."""
        caller = peer
        if self._keys:
            scheme, _, key = headers.get("authorization", "").partition(" ")
            caller = _digest(key.strip() if scheme.lower() == "bearer" else headers.get("x-api-key", ""))
            if caller not in self._keys:
                message = (
                    "this gateway needs a valid API key: give --api-key, or the header `Authorization: Bearer KEY`"
                )
                raise RitornelloError(message, Code.UNAUTHENTICATED)
        if not self._take(caller):
            raise RitornelloError(f"over the limit of {self._rate:g} calls a second; slow down", Code.OVERLOADED)

    def _take(self, caller: str) -> bool:
        """A token bucket that holds one second's calls."""
        now, full = time.monotonic(), max(self._rate, 1)
        with self._lock:
            tokens, then = self._allowances.pop(caller, (full, now))
            tokens = min(full, tokens + (now - then) * self._rate)
            self._allowances[caller] = (tokens - 1 if tokens >= 1 else tokens, now)
            if len(self._allowances) > REMEMBERED_CALLERS:
                self._allowances.popitem(last=False)
        return tokens >= 1


def _digest(key: str) -> str:
    """Keys are compared by digest, so the time taken tells nothing about them."""
    return hashlib.sha256(key.encode()).hexdigest()
