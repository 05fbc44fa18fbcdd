import contextlib
import threading

import pytest

from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.limits import MB
from ritornello.runtime.serving.dispatch import Dispatcher
from ritornello.runtime.settings import Settings


def refusal(dispatcher, operation, size):
    with pytest.raises(RitornelloError) as raised, dispatcher.admitted(operation, size):
        pass
    return raised.value


def test_a_full_queue_sheds_only_its_own_kind_of_call():
    dispatcher, release = Dispatcher(Settings(queue=1), workers=1), threading.Event()
    with dispatcher.admitted("segment", MB) as large, dispatcher.admitted("segment", MB):
        large.submit(release.wait)
        assert refusal(dispatcher, "segment", MB).code == Code.OVERLOADED
        for operation, size in [("segment", 100), ("align", MB)]:
            with dispatcher.admitted(operation, size) as lane:
                assert lane.submit(lambda: "answered").result(30) == "answered"
        release.set()
    with dispatcher.admitted("segment", MB):
        pass


def test_waiting_requests_are_bounded_in_bytes():
    dispatcher = Dispatcher(Settings(), workers=1)
    with contextlib.ExitStack() as held:
        for _ in range(2):
            held.enter_context(dispatcher.admitted("collect", 150 * MB))
        assert "bytes of requests" in refusal(dispatcher, "collect", 60 * MB).message


def test_an_unforeseen_fault_shows_nothing_of_itself():
    dispatcher = Dispatcher(Settings(), workers=1)
    with pytest.raises(RitornelloError) as raised, dispatcher.serving(dispatcher.new_call("r1", None), "http", "align"):
        raise KeyError("a user's sentence")
    assert raised.value.code == Code.INTERNAL
    assert "r1" in raised.value.message
    assert "sentence" not in raised.value.message


def test_a_panic_is_an_internal_fault():
    class Panic(BaseException):
        pass

    def work():
        raise Panic

    with pytest.raises(RitornelloError, match="Panic"), Dispatcher(Settings(), 1).admitted("align", 1) as lane:
        lane.submit(work).result()


def test_work_whose_deadline_has_passed_is_not_begun():
    dispatcher, begun = Dispatcher(Settings(), workers=1), []
    with (
        pytest.raises(RitornelloError, match="deadline"),
        dispatcher.serving(dispatcher.new_call("", 0), "grpc", "align"),
        dispatcher.admitted("align", 1) as lane,
    ):
        lane.submit(lambda: begun.append(True)).result()
    assert not begun
