"""Any service of the contract as a gRPC server, with standard health and reflection."""

import contextlib
import functools
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NoReturn

import grpc
from google.protobuf import any_pb2
from google.protobuf.descriptor import ServiceDescriptor
from google.rpc import error_details_pb2, status_pb2
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from grpc_status import rpc_status

from ritornello.runtime import contract, limits, messages
from ritornello.runtime.calls import Call
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.serving import metrics, sockets, streams
from ritornello.runtime.serving.dispatch import Dispatcher, Lane
from ritornello.runtime.serving.readiness import Readiness
from ritornello.runtime.serving.watchdog import Watchdog
from ritornello.runtime.settings import Settings

LIVENESS = "liveness"
SERVING, NOT_SERVING = health_pb2.HealthCheckResponse.SERVING, health_pb2.HealthCheckResponse.NOT_SERVING

THREADS = 8192
"""Each call has one, even while it only waits for its sender. They are made as they are needed."""
Admit = Callable[[Mapping[str, Any], str], None]
"""Gets a call's headers and its peer's address, and raises to refuse it."""


class GrpcServer:
    def __init__(
        self,
        service: ServiceDescriptor,
        implementation: object,
        dispatcher: Dispatcher,
        admit: Admit = lambda headers, peer: None,
    ) -> None:
        self._service, self._implementation, self._dispatcher, self._admit = service, implementation, dispatcher, admit
        self._rpcs = contract.rpcs(service)
        self._unanswered: set[threading.Event] = set()

    def start(self, settings: Settings, port: int, readiness: Readiness) -> None:
        self._watchdog = Watchdog()
        self._server = grpc.server(ThreadPoolExecutor(THREADS, "grpc"), options=_options(settings))
        handlers = {rpc.path.rpartition("/")[2]: self._handler(rpc) for rpc in self._rpcs.values()}
        self._server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(self._service.full_name, handlers)])
        self._add_health(readiness)
        names = [self._service.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, self._server)
        sockets.listen(settings.host, port).close()  # gRPC itself does not say why it cannot bind.
        address = sockets.address(settings.host, port)
        if settings.tls_key and settings.tls_certificate:
            pair = (settings.tls_key.read_bytes(), settings.tls_certificate.read_bytes())
            self._server.add_secure_port(address, grpc.ssl_server_credentials([pair]))
        else:
            self._server.add_insecure_port(address)
        self._server.start()

    def stop(self, grace: float) -> None:
        """Answers go out first. gRPC then closes a connection once a ping, sent behind them, has come back. Told to
        stop earlier, it closes as soon as the last answer is written, and a slow reader loses the end."""
        deadline = time.monotonic() + grace
        for answered in self._unanswered.copy():
            answered.wait(deadline - time.monotonic())
        self._server.stop(max(deadline - time.monotonic(), 0)).wait()

    def _add_health(self, readiness: Readiness) -> None:
        servicer = health.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(servicer, self._server)
        servicer.set(LIVENESS, SERVING)

        def publish() -> None:
            for name in ("", self._service.full_name):
                servicer.set(name, SERVING if readiness.ready else NOT_SERVING)

        readiness.on_change.append(publish)
        publish()

    def _handler(self, rpc: contract.Rpc) -> grpc.RpcMethodHandler:
        # Requests stay bytes until they are admitted, so that a refusal costs no parsing.
        if rpc.streams:
            return grpc.stream_stream_rpc_method_handler(functools.partial(self._stream, rpc))
        # Taken as a stream of one, because gRPC would wait for ever for a unary request that is never sent.
        return grpc.stream_unary_rpc_method_handler(functools.partial(self._unary, rpc))

    def _unary(self, rpc: contract.Rpc, bodies: Iterator[bytes], context: grpc.ServicerContext) -> bytes:
        self._hold_stop(context)
        with self._serving(rpc, context) as call:
            with self._watchdog.until(call.deadline, context.cancel):
                body = next(bodies, b"")
            with self._dispatcher.admitted(rpc.name, len(body)) as lane:
                return self._run(rpc, contract.parse(rpc.request, body), lane, call).SerializeToString()

    def _hold_stop(self, context: grpc.ServicerContext) -> None:
        def release() -> None:
            self._unanswered.discard(answered)
            answered.set()

        self._unanswered.add(answered := threading.Event())
        if not context.add_callback(release):
            release()

    def _stream(self, rpc: contract.Rpc, bodies: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[bytes]:
        """Answers whatever has arrived as one batch, so a stream is as quick as batches and never waits to fill one."""
        batch_rpc, answered = self._rpcs[rpc.name.replace("_stream", "_batch")], 0
        with self._serving(rpc, context) as call:
            for arrived in streams.as_they_come(bodies, call):
                call.deadline = self._dispatcher.deadline(context.time_remaining())
                with self._dispatcher.admitted(rpc.name, sum(map(len, arrived))) as lane:
                    batch = batch_rpc.request(requests=[contract.parse(rpc.request, body) for body in arrived])
                    results = self._run(batch_rpc, batch, lane, call).results
                for result in results:
                    result.request += answered
                    with self._watchdog.until(self._dispatcher.deadline(None), context.cancel):
                        yield result.SerializeToString()
                answered += len(arrived)
                call.deadline = self._dispatcher.deadline(context.time_remaining())

    @contextlib.contextmanager
    def _serving(self, rpc: contract.Rpc, context: grpc.ServicerContext) -> Iterator[Call]:
        """An error, here or in the body, ends the call with its status."""
        headers = dict(context.invocation_metadata())
        call = self._dispatcher.new_call(str(headers.get(contract.REQUEST_ID, "")), context.time_remaining())
        context.set_trailing_metadata(((contract.REQUEST_ID, call.request_id),))
        context.add_callback(call.cancel)
        try:
            with self._dispatcher.serving(call, "grpc", rpc.name):
                self._admit(headers, context.peer().rpartition(":")[0])
                try:
                    yield call
                except grpc.RpcError:  # The sender has gone.
                    call.cancel()
                    raise
        except RitornelloError as error:
            _abort(context, error)

    def _run(self, rpc: contract.Rpc, request: Any, lane: Lane, call: Call) -> Any:
        metrics.observe_batch(rpc.name, request)
        answer = lane.submit(lambda: getattr(self._implementation, rpc.name)(request))
        call.on_cancel.append(answer.cancel)
        response = answer.result(call.remaining())
        call.on_cancel.remove(answer.cancel)
        return response


def _options(settings: Settings) -> list[tuple[str, int]]:
    return [
        ("grpc.so_reuseport", 0),
        # A little over the limit, so that the usual refusal is ours, which names it.
        ("grpc.max_receive_message_length", limits.REQUEST_BYTES.most + 16 * limits.MB),
        # A client looks its server's name up again only when a connection ends: this is how new replicas are found.
        ("grpc.max_connection_age_ms", int(settings.connection_seconds * 1000)),
        ("grpc.http2.min_ping_interval_without_data_ms", 1000),
        ("grpc.keepalive_permit_without_calls", 1),
        ("grpc.max_concurrent_streams", THREADS // 8),
    ]


def _abort(context: grpc.ServicerContext, error: RitornelloError) -> NoReturn:
    place = error.place._replace(file=_cut(error.place.file, 500))
    error = RitornelloError(_cut(error.message, 2000), error.code, place)
    details = [any_pb2.Any(), any_pb2.Any()]
    details[0].Pack(messages.problem(error))
    details[1].Pack(error_details_pb2.ErrorInfo(reason=error.code.name, domain="ritornello"))
    code = grpc.StatusCode[error.code.value.grpc]
    status = rpc_status.to_status(status_pb2.Status(code=code.value[0], message=_cut(str(error), 600), details=details))
    context.set_trailing_metadata((*(context.trailing_metadata() or ()), *status.trailing_metadata))
    context.abort(code, status.details)


def _cut(text: str, most_bytes: int) -> str:
    """An error travels in the trailers, of which clients take 8 kB."""
    return text.encode()[:most_bytes].decode(errors="ignore")
