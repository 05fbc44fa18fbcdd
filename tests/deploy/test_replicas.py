"""The gateway's client against replicas behind one DNS name, as a headless Service or Compose gives them."""

import contextlib
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from dnslib import QTYPE, RR, A
from dnslib.server import DNSLogger, DNSServer
from servers import Server, eventually, free_port

from ritornello.gateway import assembly
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.settings import Settings
from ritornello.v1.segmentation_pb2 import SegmentRequest

SONG = SegmentRequest(chords=[{"label": label} for label in ["C", "G", "Am", "F"] * 8])

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has all of 127.0.0.x on loopback")


class Replicas:
    """Segmentation servers on one port of 127.0.0.x, and the DNS server that lists them."""

    def __init__(self, stack):
        self._stack, self._port, self._started, self.listed = stack, free_port(), 0, {}
        self.asked = []
        names = DNSServer(self, "127.0.0.1", port=0, logger=DNSLogger(logf=lambda line: None))
        names.start_thread()
        stack.callback(names.server.server_close)
        stack.callback(names.stop)
        address = f"dns://127.0.0.1:{names.server.server_address[1]}/segmentation.test.:{self._port}"
        self.client = assembly.segmentation(Settings(segmentation_address=address))

    def resolve(self, request, handler):
        reply = request.reply()
        self.asked += [time.monotonic()] * (request.q.qtype == QTYPE.A)
        for host in list(self.listed.values()) if request.q.qtype == QTYPE.A else []:
            reply.add_answer(RR(request.q.qname, rdata=A(host)))
        return reply

    def add(self, count, connection_seconds):
        hosts = [f"127.0.0.{self._started + number + 2}" for number in range(count)]
        self._started += count
        settings = {"port": self._port, "connection_seconds": connection_seconds, "drain_seconds": 0.5}
        servers = {self._stack.enter_context(Server("segmentation", host=host, **settings)): host for host in hosts}
        self.listed |= {server.ready(): host for server, host in servers.items()}
        return list(servers)

    def call(self):
        assert self.client.segment(SONG).sections
        return True


@pytest.fixture
def replicas():
    with contextlib.ExitStack() as stack:
        yield Replicas(stack)


def answered(server):
    return server.log.count('"operation":"segment","code":"ok"')


@contextlib.contextmanager
def steady_calls(replicas):
    """Four callers that never pause and never retry. A call that fails, fails the test."""
    done = threading.Event()

    def call_until_done():
        while not done.is_set():
            replicas.call()

    with ThreadPoolExecutor(4) as pool:
        callers = [pool.submit(call_until_done) for _ in range(4)]
        try:
            yield
        finally:
            done.set()
            for caller in callers:
                caller.result()


def test_calls_spread_evenly_and_none_is_lost_when_a_replica_stops_or_dies(replicas):
    servers = stopped, killed, last = replicas.add(3, connection_seconds=600)
    eventually(lambda: replicas.call() and all(map(answered, servers)))
    before = list(map(answered, servers))
    for _ in range(90):
        replicas.call()
    assert [answered(server) - earlier for server, earlier in zip(servers, before, strict=True)] == [30, 30, 30]

    with steady_calls(replicas):
        stopped.signal(signal.SIGTERM)
        assert stopped.process.wait(60) == 0
        killed.kill()
        then = answered(last)
        eventually(lambda: answered(last) > then + 50)


def test_a_fourth_replica_is_found_and_takes_over_from_the_others_with_no_call_lost(replicas):
    old = replicas.add(3, connection_seconds=1)
    eventually(lambda: replicas.call() and all(map(answered, old)))
    (new,) = replicas.add(1, connection_seconds=1)
    with steady_calls(replicas):
        eventually(lambda: answered(new) > 10, seconds=30)
        for server in old:
            del replicas.listed[server]
            server.signal(signal.SIGTERM)
        assert [server.process.wait(60) for server in old] == [0, 0, 0]
        then = answered(new)
        eventually(lambda: answered(new) > then + 50)


def test_a_name_that_did_not_resolve_is_asked_for_again_however_long_that_lasted():
    with contextlib.ExitStack() as stack:
        replicas = Replicas(stack)
        until = time.monotonic() + 14
        while time.monotonic() < until:
            with contextlib.suppress(RitornelloError):
                replicas.client.probe()
            time.sleep(0.2)
        assert len([asked for asked in replicas.asked if asked > until - 7]) >= 3
