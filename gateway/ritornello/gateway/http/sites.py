"""Keeps other web sites' pages away from the gateway."""

import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ritornello.gateway.http.endpoints import problem
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.settings import Settings, variable

SAFE_HEADERS = {"x-content-type-options": "nosniff", "referrer-policy": "same-origin", "x-frame-options": "DENY"}


class SameSite:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._hosts = {"localhost", *map(str.lower, settings.allowed_hosts)}
        # Where a key is needed, a page gains nothing by pointing its own name at this machine.
        self._any_host = not settings.allowed_hosts and (bool(settings.api_keys) or not settings.on_loopback)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(SAFE_HEADERS)
            await send(message)

        fault = self._fault(Headers(scope=scope), scope["method"])
        await (problem(RitornelloError(fault, Code.FORBIDDEN)) if fault else self._app)(scope, receive, send_safely)

    def _fault(self, headers: Headers, method: str) -> str:
        host = headers.get("host", "localhost")
        if not (self._any_host or self._knows(host)):
            return f"this server does not answer to that host name; add it to {variable('allowed_hosts')}"
        if method not in ("GET", "HEAD") and _from_elsewhere(headers, host):
            return "pages of other web sites may not call this server"
        return ""

    def _knows(self, host: str) -> bool:
        """A site can make its name lead here (DNS rebinding), but not a bare address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._hosts or bool(ipaddress.ip_address(name))
        except ValueError:
            return False


def _from_elsewhere(headers: Headers, host: str) -> bool:
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2].lower() != host.lower()
