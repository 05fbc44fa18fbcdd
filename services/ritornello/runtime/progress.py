"""How far each call that this process serves has got, for whoever knows its request id."""

import contextlib
from collections.abc import Iterator

from ritornello.runtime.calls import Call
from ritornello.v1.common_pb2 import Progress, ProgressRequest

_LATEST: dict[str, tuple[str, int, int]] = {}


@contextlib.contextmanager
def kept(call: Call) -> Iterator[None]:
    call.progress = lambda *latest: _LATEST.update({call.request_id: latest})
    try:
        yield
    finally:
        call.progress = lambda *_: None
        _LATEST.pop(call.request_id, None)


def get(request: ProgressRequest) -> Progress:
    work, done, total = _LATEST.get(request.request_id, ("", 0, 0))
    return Progress(work=work, done=done, total=total)
