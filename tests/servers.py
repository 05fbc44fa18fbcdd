"""Real servers, as processes on loopback."""

import contextlib
import itertools
import os
import signal
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import grpc
import httpx
from grpc_health.v1 import health_pb2, health_pb2_grpc
from needs import program

from ritornello.runtime.errors import RitornelloError

RITORNELLO = str(Path(sys.executable).with_name("ritornello"))
# Below the range from which the kernel picks the ports of outgoing connections.
_PORTS = itertools.count(10_000 + os.getpid() % 200 * 100, 2)


def free_port():
    """A port that is free, and whose successor is too."""
    for port in _PORTS:
        with contextlib.suppress(OSError), socket.create_server(("", port)), socket.create_server(("", port + 1)):
            return port
    raise AssertionError


def environment(**settings):
    return os.environ | {f"RITORNELLO_{name.upper()}": str(value) for name, value in settings.items()}


def eventually(check, seconds=120):
    """The first true result of `check`; failing to connect counts as false."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(httpx.TransportError, grpc.RpcError, ConnectionError, RitornelloError):
            if result := check():
                return result
        time.sleep(0.1)
    raise AssertionError(f"not so within {seconds} s")


def serves(address):
    with grpc.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
        health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=2)
    return health.status == health_pb2.HealthCheckResponse.SERVING


@contextlib.contextmanager
def slow_link(port):
    """The address of a relay to `port`, which passes answers on at about 400 kB a second."""

    def pass_on(source, sink, pause):
        with contextlib.suppress(OSError):
            while data := source.recv(8192):
                sink.sendall(data)
                time.sleep(pause)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_WR)

    def relay(near, *_):
        with contextlib.suppress(OSError), socket.socket() as far:
            far.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 32768)
            far.connect(("127.0.0.1", port))
            threading.Thread(target=pass_on, args=(near, far, 0), daemon=True).start()
            pass_on(far, near, 0.02)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), relay) as relays:
        relays.daemon_threads = True
        threading.Thread(target=relays.serve_forever, daemon=True).start()
        try:
            yield f"127.0.0.1:{relays.server_address[1]}"
        finally:
            relays.shutdown()


class Process:
    """A program with all its children, which can be stopped and started again."""

    def __init__(self, *command, env=None):
        self._command, self._env = list(map(str, command)), env
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            self._command, env=self._env, stdout=self._log, stderr=self._log, start_new_session=True
        )

    def signal(self, number):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.process.wait()

    def until(self, check):
        def alive_and_so():
            assert self.process.poll() is None, self.log
            return check()

        try:
            eventually(alive_and_so)
        except BaseException:
            print(self.log)
            self.kill()
            raise
        return self

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read().decode()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        self._log.close()


class Server(Process):
    """`ritornello serve ROLE`, with settings named as in `Settings`."""

    def __init__(self, role="all", **settings):
        self.port = settings.setdefault("port", free_port())
        host = settings.get("host", "127.0.0.1")
        self.http = f"http://{host}:{self.port}"
        self.grpc = f"{host}:{self.port + (role in ('all', 'gateway'))}"
        super().__init__(RITORNELLO, "serve", role, env=environment(**settings))

    def ready(self):
        return self.until(lambda: serves(self.grpc))


def serving(role="all", **settings):
    return Server(role, **settings).ready()


class TorchServe(Process):
    def __init__(self, *archives, **settings):
        program("java")
        port = free_port()
        self.address = f"127.0.0.1:{port}"
        super().__init__(RITORNELLO, "torchserve", "start", *archives, env=environment(port=port, **settings))

    def ready(self, method="default"):
        from ritornello.runtime.cache import Cache
        from ritornello.runtime.settings import Settings
        from ritornello.segmentation.segmenter import Segmenter

        settings = Settings(torchserve_address=self.address, torchserve_methods=(method,), timeout_seconds=5)
        segmenter = Segmenter(Cache(), settings)
        return self.until(lambda: segmenter.probe() is None)


class Redis(Process):
    def __init__(self, *options):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        options = [str(option).replace("PORT", str(self.port)) for option in options]
        super().__init__(program("redis-server"), "--bind", "127.0.0.1", "--port", self.port, "--save", "", *options)
        self.until(lambda: socket.create_connection(("127.0.0.1", self.port)).close() is None)
