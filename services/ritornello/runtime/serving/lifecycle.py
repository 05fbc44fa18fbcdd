"""Starts servers, and drains them on SIGTERM or Ctrl-C."""

import contextlib
import logging
import signal
import ssl
import threading
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

import prometheus_client

from ritornello.runtime.serving import sockets
from ritornello.runtime.serving.readiness import Readiness
from ritornello.runtime.settings import Settings, refusal, variable

GRACE_SECONDS = 25

log = logging.getLogger(__name__)


class Server(Protocol):
    def start(self, settings: Settings, port: int, readiness: Readiness) -> None: ...
    def stop(self, grace: float) -> None: ...


def run(servers: Mapping[Server, int], settings: Settings, readiness: Readiness, banner: str) -> None:
    """Serve on the given ports until told to stop."""
    _check_certificate(settings)
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    with ThreadPoolExecutor() as stoppers, contextlib.ExitStack() as running:
        for server, port in servers.items():
            server.start(settings, port, readiness)
            running.callback(stoppers.submit, server.stop, GRACE_SECONDS)
        if settings.metrics_port:
            sockets.listen(settings.host, settings.metrics_port).close()
            prometheus_client.start_http_server(settings.metrics_port, settings.host)
        readiness.start()
        print(banner, flush=True)
        while not stopping.wait(0.2):  # With no timeout, a signal taken by another thread would not end the wait.
            pass
        readiness.drain()
        time.sleep(settings.drain_seconds)
    log.info("stopped")


def _check_certificate(settings: Settings) -> None:
    if settings.tls_certificate:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(settings.tls_certificate, settings.tls_key, "")
        except OSError:
            raise refusal("tls_certificate", f"and {variable('tls_key')} must be a matching pair in PEM") from None
