"""Calling another gRPC server: balanced over its replicas, with the caller's deadline, cancellation and request id."""

import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import grpc
from google.protobuf.message import Message
from grpc_status import rpc_status

from ritornello.runtime import calls, messages
from ritornello.runtime.contract import REQUEST_ID
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.v1 import common_pb2

# Every unary call is a pure function of its request, so one that met no working server may be sent again.
RETRIES = {
    "maxAttempts": 4,
    "initialBackoff": "0.02s",
    "maxBackoff": "0.2s",
    "backoffMultiplier": 2,
    "retryableStatusCodes": ["UNAVAILABLE"],
}
CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "methodConfig": [{"name": [{}], "retryPolicy": RETRIES}],
    "retryThrottling": {"maxTokens": 100, "tokenRatio": 0.5},
}
OPTIONS = {
    "grpc.max_receive_message_length": -1,
    "grpc.per_rpc_retry_buffer_size": 16 << 20,
    # A server closes an aged connection as soon as it has written the last answer. A ping or a window update that
    # reached it then would reset the connection, and lose the end of that answer.
    "grpc.http2.bdp_probe": 0,
    "grpc.http2.lookahead_bytes": 64 << 20,
    "grpc.use_local_subchannel_pool": 1,
    "grpc.enable_http_proxy": 0,
    "grpc.service_config_disable_resolution": 1,
    "grpc.dns_min_time_between_resolutions_ms": 1000,
    "grpc.initial_reconnect_backoff_ms": 200,
    "grpc.max_reconnect_backoff_ms": 1000,
    "grpc.min_reconnect_backoff_ms": 3000,  # In spite of its name, the time that connecting may take.
}
# A frozen replica keeps its connections open; only an unanswered ping shows it.
OWN_SERVERS = {
    "grpc.keepalive_time_ms": 5000,
    "grpc.keepalive_timeout_ms": 10000,
    "grpc.http2.ping_timeout_ms": 10000,
    "grpc.http2.max_pings_without_data": 0,
}
CODES = {
    grpc.StatusCode.DEADLINE_EXCEEDED: (Code.DEADLINE_EXCEEDED, "did not answer before the deadline"),
    grpc.StatusCode.CANCELLED: (Code.UNAVAILABLE, "stopped before it answered; try again"),
    grpc.StatusCode.RESOURCE_EXHAUSTED: (Code.OVERLOADED, "is too busy; try again soon"),
}


M = TypeVar("M", bound=Message)
RENEW_SECONDS = 3.0
"""After failing to look a name up, a channel waits ever longer to try again, up to minutes. A new one tries at once."""


class Peer:
    """A gRPC server to call. `name` is for errors; `timeout` holds if the present call allows as much."""

    def __init__(
        self,
        address: str,
        name: str,
        timeout: float,
        *,
        tls: bool = False,
        ca: Path | None = None,
        replicas: bool = False,
        metadata: Sequence[tuple[str, str]] = (),
    ) -> None:
        """With `replicas`, the address is a service of ours: only those of its servers that are ready get calls."""
        self.name, self._address, self._timeout, self._metadata = name, address, timeout, metadata
        config = CONFIG | ({"healthCheckConfig": {"serviceName": ""}} if replicas else {})
        options = OPTIONS | (OWN_SERVERS if replicas else {})
        self._options = [*options.items(), ("grpc.service_config", json.dumps(config))]
        self._credentials = grpc.ssl_channel_credentials(ca.read_bytes() if ca else None) if tls else None
        self._trusted_until = 0.0
        self._renew()

    def call(self, path: str, request: bytes, response: type[M]) -> M:
        calls.checkpoint()
        call = calls.current.get() or calls.Call()
        method = self._channel.unary_unary(path, response_deserializer=response.FromString)
        headers = (*self._metadata, (REQUEST_ID, call.request_id))
        answer = method.future(request, timeout=min(self._timeout, call.remaining()), metadata=headers)
        call.on_cancel.append(answer.cancel)
        try:
            result: M = answer.result()
        except grpc.FutureCancelledError:
            raise RitornelloError("the call was cancelled", Code.CANCELLED) from None
        except grpc.RpcError:
            if answer.code() == grpc.StatusCode.UNAVAILABLE and time.monotonic() > self._trusted_until:
                self._renew()
            raise _error(answer, self.name) from None
        finally:
            call.on_cancel.remove(answer.cancel)
        self._trusted_until = time.monotonic() + RENEW_SECONDS
        return result

    def _renew(self) -> None:
        """The old channel closes when its last call has ended."""
        self._trusted_until = time.monotonic() + RENEW_SECONDS
        if self._credentials:
            self._channel: Any = grpc.secure_channel(self._address, self._credentials, self._options)
        else:
            self._channel = grpc.insecure_channel(self._address, self._options)


def _error(failed: grpc.Call, peer: str) -> RitornelloError:
    status, problem = rpc_status.from_call(failed), common_pb2.Problem()
    if status and any(detail.Unpack(problem) for detail in status.details):
        return messages.error(problem)
    code, fault = CODES.get(failed.code(), (Code.UNAVAILABLE, "is not running or not ready; try again soon"))
    return RitornelloError(f"{peer} {fault}", code)
