"""HTTP clients, which use the environment's proxy for every machine but this one."""

from typing import Any

import httpx

from ritornello.runtime.errors import Code, RitornelloError

DIRECT = dict.fromkeys(["all://localhost", "all://127.0.0.1", "all://[::1]"])


def open_client(**options: Any) -> httpx.Client:
    try:
        return httpx.Client(mounts=DIRECT, **options)
    except (ValueError, httpx.InvalidURL):
        message = "HTTP_PROXY, HTTPS_PROXY or ALL_PROXY cannot be used; start it with http://, https:// or socks5://"
        raise RitornelloError(message, Code.UNAVAILABLE) from None


def cause(fault: Exception) -> str:
    """The library's words for a bad address quote parts of it, which may be those of a password."""
    return "the address is not valid" if isinstance(fault, httpx.InvalidURL) else str(fault) or type(fault).__name__
