"""From a function over messages to an HTTP endpoint, and from an error to a problem document."""

import asyncio
import http
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

import orjson
from google.protobuf.message import Message
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from ritornello import exports
from ritornello.gateway.http import bodies
from ritornello.gateway.paths import PROBLEM, PROTOBUF
from ritornello.runtime.calls import Call
from ritornello.runtime.contract import REQUEST_ID
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.partial import missing
from ritornello.runtime.serving import metrics
from ritornello.runtime.serving.dispatch import Dispatcher

M = TypeVar("M", bound=Message)
TIMEOUT, INCOMPLETE = "x-timeout", "x-incomplete"
ADVICE = {Code.OVERLOADED: {"retry-after": "1"}, Code.UNAUTHENTICATED: {"www-authenticate": "Bearer"}}


def operation(
    name: str, kind: type[M], answer: Callable[[M, str], Response]
) -> Callable[[Request], Awaitable[Response]]:
    """`answer` gets the request's message and the format asked for, and runs on a worker."""

    def work(request: Request, body: bytes | bodies.Form) -> Response:
        message = bodies.parse(kind, request, body)
        metrics.observe_batch(name, message)
        binary = request.headers.get("accept") == PROTOBUF
        return answer(message, bodies.asked_format(request, body) or (PROTOBUF if binary else ""))

    async def endpoint(request: Request) -> Response:
        dispatcher: Dispatcher = request.app.state.dispatcher
        call = dispatcher.new_call(request.headers.get(REQUEST_ID, ""), _timeout(request))
        try:
            with dispatcher.serving(call, "http", name):
                admit(request)
                async with asyncio.timeout(call.remaining()):
                    with dispatcher.holding() as hold:
                        body = await _received(request, call, hold)
                    with dispatcher.admitted(name, bodies.size_of(body)) as lane:
                        answering = asyncio.wrap_future(lane.submit(lambda: work(request, body)))
                        response = await _while_connected(request, call, answering)
        except RitornelloError as error:
            response = problem(error)
        response.headers[REQUEST_ID] = call.request_id
        return response

    return endpoint


def admit(request: Request) -> None:
    request.app.state.guard.admit(request.headers, request.client.host if request.client else "")


def exported(message: Message, format: str) -> Response:
    """A partial answer counts what it lacks in a header. As a file, which has no `partial`, it has a status too."""
    lacks = len(missing(message))
    headers = {INCOMPLETE: str(lacks)} if lacks else None
    if format == PROTOBUF:
        return Response(message.SerializeToString(), headers=headers, media_type=PROTOBUF)
    chosen = exports.format_for(type(message), format)
    status = http.HTTPStatus.MULTI_STATUS if lacks and chosen is not exports.JSON else http.HTTPStatus.OK
    return Response(chosen.write(message), status, headers, chosen.media_type)


def problem(error: RitornelloError, status: int = 0, headers: Mapping[str, str] | None = None) -> Response:
    """As RFC 9457 has it, with our `code` and `place` beside."""
    status = status or error.code.value.http
    document = {
        "type": "about:blank",
        "title": next((known.phrase for known in http.HTTPStatus if known == status), "Cancelled"),
        "status": status,
        "detail": error.message,
        "code": error.code.name.lower(),
        "place": error.place._asdict(),
    }
    return Response(orjson.dumps(document), status, headers or ADVICE.get(error.code), PROBLEM)


def _timeout(request: Request) -> float | None:
    try:
        seconds = float(request.headers.get(TIMEOUT, "inf"))
    except ValueError:
        seconds = 0
    if not seconds > 0:
        raise RitornelloError(f"the header {TIMEOUT} must be a number of seconds above 0", Code.INVALID_OPTION)
    return seconds


async def _received(request: Request, call: Call, hold: Callable[[int], None]) -> bytes | bodies.Form:
    try:
        return await bodies.receive(request, hold)
    except ClientDisconnect:
        call.cancel()
        raise


async def _while_connected(request: Request, call: Call, answering: Awaitable[Response]) -> Response:
    async def cancel_on_disconnect() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        call.cancel()

    watching = asyncio.create_task(cancel_on_disconnect())
    try:
        return await answering
    finally:
        watching.cancel()
