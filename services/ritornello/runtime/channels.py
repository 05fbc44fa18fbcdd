"""Calling another gRPC server: balanced over its replicas, with the caller's deadline, cancellation and request id."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import grpc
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


def open_channel(address: str, *, tls: bool = False, ca: Path | None = None, replicas: bool = False) -> grpc.Channel:
    """With `replicas`, the address is a service of ours: only those of its servers that are ready get calls."""
    config = CONFIG | ({"healthCheckConfig": {"serviceName": ""}} if replicas else {})
    options = [*(OPTIONS | (OWN_SERVERS if replicas else {})).items(), ("grpc.service_config", json.dumps(config))]
    if tls:
        return grpc.secure_channel(address, grpc.ssl_channel_credentials(ca.read_bytes() if ca else None), options)
    return grpc.insecure_channel(address, options)


def invoke(
    method: grpc.UnaryUnaryMultiCallable,
    request: Any,
    peer: str,
    timeout: float,
    metadata: Sequence[tuple[str, str]] = (),
) -> Any:
    """Make one call. `peer` names the server in errors; `timeout` holds if the present call allows as much."""
    calls.checkpoint()
    call = calls.current.get() or calls.Call()
    headers = (*metadata, (REQUEST_ID, call.request_id))
    answer = method.future(request, timeout=min(timeout, call.remaining()), metadata=headers)
    call.on_cancel.append(answer.cancel)
    try:
        return answer.result()
    except grpc.FutureCancelledError:
        raise RitornelloError("the call was cancelled", Code.CANCELLED) from None
    except grpc.RpcError:
        raise _error(answer, peer) from None
    finally:
        call.on_cancel.remove(answer.cancel)


def _error(failed: grpc.Call, peer: str) -> RitornelloError:
    status, problem = rpc_status.from_call(failed), common_pb2.Problem()
    if status and any(detail.Unpack(problem) for detail in status.details):
        return messages.error(problem)
    code, fault = CODES.get(failed.code(), (Code.UNAVAILABLE, "is not running or not ready; try again soon"))
    return RitornelloError(f"{peer} {fault}", code)
