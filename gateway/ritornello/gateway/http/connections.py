"""Connections that end when their client stalls."""

import asyncio
import socket
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from ritornello.gateway.http.bodies import STALL_SECONDS

UNREAD_SECONDS = 60


class TimedProtocol(HttpToolsProtocol):
    """Uvicorn itself waits for ever for a request's headers, and for the rest of a body that it has answered."""

    _stall: asyncio.TimerHandle | None = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._expect()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._expect()

    def on_headers_complete(self) -> None:
        self._relax()
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        if self.cycle.more_body:
            self._expect()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._relax()
        super().connection_lost(exc)

    def _expect(self) -> None:
        self._relax()
        self._stall = self.loop.call_later(STALL_SECONDS, self.transport.close)

    def _relax(self) -> None:
        if self._stall:
            self._stall.cancel()


def drop_those_who_do_not_read(listener: socket.socket) -> None:
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * UNREAD_SECONDS)
