"""No caller holds up the others, by being slow or by being large."""

import contextlib
import io
import queue
import socket
import threading
import time
import zipfile

import grpc
import httpx
import pytest
from servers import eventually

from ritornello.alignment.readers import read_document
from ritornello.api import Code, File, Ritornello, RitornelloError
from ritornello.runtime import calls
from ritornello.runtime.serving.dispatch import Dispatcher
from ritornello.runtime.settings import Settings
from ritornello.v1.gateway_pb2_grpc import GatewayServiceStub
from ritornello.v1.segmentation_pb2 import SegmentRequest

SONG = {"file": {"text": "C G Am F"}}
STALLS = {
    "a body": b"POST /v1/segment HTTP/1.1\r\nhost: localhost\r\ncontent-length: 99\r\n\r\n{",
    "chunks": b"POST /v1/segment HTTP/1.1\r\nhost: localhost\r\ntransfer-encoding: chunked\r\n\r\n1\r\n{\r\n",
    "headers": b"POST /v1/segment HTTP/1.1\r\nhost: loc",
    "nothing": b"",
}


def test_stalled_senders_hold_no_place_and_are_timed_out(server):
    with contextlib.ExitStack() as stack:
        stalled = []
        for start in list(STALLS.values()) * 70:
            stalled.append(stack.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=30)))
            stalled[-1].sendall(start)
        for padding in ("", " " * 200_000):
            assert httpx.post(f"{server.http}/v1/segment", json={"file": {"text": f"C G{padding}"}}).status_code == 200
        assert [connection.recv(12) for connection in stalled[:4]] == [b"HTTP/1.1 504"] * 2 + [b""] * 2


def test_idle_streams_hold_no_place(server):
    never = queue.SimpleQueue()
    with grpc.insecure_channel(server.grpc) as channel:
        stub = GatewayServiceStub(channel)
        idle = [stub.SegmentStream(iter(never.get, None)) for _ in range(70)]
        time.sleep(0.5)
        assert next(stub.SegmentStream(iter([SegmentRequest(**SONG)]))).segmentation.sections
        for _ in idle:
            never.put(None)


def test_a_quick_call_passes_long_ones_which_then_take_turns():
    dispatcher, finish, running = Dispatcher(Settings(), workers=1), threading.Event(), set()

    def long(name):
        while not finish.wait(0.01):
            calls.current.get().helped_seconds += 0.1
            running.discard(name)
            calls.checkpoint()
            running.add(name)
        return name

    def submit(work):
        with (
            dispatcher.serving(dispatcher.new_call("", None), "test", "align"),
            dispatcher.admitted("align", 1) as lane,
        ):
            return lane.submit(work)

    answers = [submit(lambda name=name: long(name)) for name in "abc"]
    try:
        assert submit(lambda: "quick").result(20) == "quick"
        assert eventually(lambda: running == {"a"}, 5)
    finally:
        finish.set()
    assert [answer.result(20) for answer in answers] == list("abc")


def word_document(body):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b'<w:document xmlns:w="w">%b</w:document>' % body)
    return file.getvalue()


@pytest.mark.parametrize(
    "content", [word_document(b"<w:p/>" * 10**7), b"<html>" + b"<p>" * 5 * 10**6], ids=["docx", "html"]
)
def test_millions_of_elements_are_refused(content):
    with pytest.raises(RitornelloError, match="elements") as caught:
        Ritornello().align([File(content=content)])
    assert caught.value.code == Code.TOO_LARGE


class Countdown(calls.Call):
    """A call whose deadline passes at its hundredth checkpoint."""

    checkpoints = 0

    def ending(self):
        self.checkpoints += 1
        return RitornelloError("out of time", Code.DEADLINE_EXCEEDED) if self.checkpoints > 100 else None


@pytest.mark.parametrize(
    "content",
    [
        word_document(b"<w:p/>" * 200_000),
        b"<html>" + b"<p></p>" * 200_000,
        b"# A\n\n" + b"*a " * 200_000,
        b"1\n\n" * 200_000,
    ],
    ids=["docx", "html", "markdown", "plain"],
)
def test_every_reader_of_prose_stops_at_the_deadline(content):
    token = calls.current.set(Countdown())
    try:
        with pytest.raises(RitornelloError, match="out of time"):
            read_document("", content)
    finally:
        calls.current.reset(token)
