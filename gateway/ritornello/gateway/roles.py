"""What a server process can be: one service, or the gateway with or without the services inside it."""

import functools
from collections.abc import Callable
from typing import Any

from ritornello.gateway import assembly
from ritornello.runtime.models import manifests_in
from ritornello.runtime.serving import lifecycle, logs, processes, sockets
from ritornello.runtime.serving.dispatch import Dispatcher
from ritornello.runtime.serving.grpc_server import GrpcServer
from ritornello.runtime.serving.readiness import Readiness
from ritornello.runtime.settings import Settings, check_for_serving, refusal

PORTS = {"gateway": 8080, "segmentation": 50051, "alignment": 50052}
WAITING_WORKERS = 32
"""For a server that mostly waits on another. One that computes has a worker for each process, and one to spare."""


def serve(role: str, settings: Settings) -> None:
    check_for_serving(settings)
    count = 1 if role == "gateway" else settings.processes or processes.usable_cores()
    waits = role == "gateway" or (role == "segmentation" and settings.torchserve_address)
    dispatcher = Dispatcher(settings, WAITING_WORKERS if waits else count + 1)
    with processes.Spread(functools.partial(_service, role, settings), _travelling(settings), count) as service:
        if role in ("all", "gateway"):
            _serve_gateway(role, settings, service, dispatcher)
        else:
            _serve_service(role, settings, service, dispatcher)


def _service(role: str, settings: Settings) -> Any:
    """The first thing that each of a server's processes makes."""
    logs.configure(role, settings.log_level)
    if role in ("all", "gateway"):
        return assembly.gateway(settings)
    if getattr(settings, f"{role}_address"):
        raise refusal(f"{role}_address", "is for the gateway; a service listens on its host and port")
    return assembly.segmentation(settings) if role == "segmentation" else assembly.alignment(settings)


def _travelling(settings: Settings) -> Callable[[Any], bool]:
    """Which requests may go to a helper. A language model's replies are paid for, so they stay with the one cache that
    has them. And once a model has been trained again, a new helper would answer otherwise than the server does."""
    at_start = manifests_in(settings.models)

    def travels(request: Any) -> bool:
        methods = {each.method for each in getattr(request, "requests", [request])}
        return "language-model" not in methods and manifests_in(settings.models) == at_start

    return travels


def _serve_service(role: str, settings: Settings, service: Any, dispatcher: Dispatcher) -> None:
    server = GrpcServer(assembly.descriptor(f"{role.title()}Service"), service, dispatcher)
    port = settings.port or PORTS[role]
    banner = f"The {role} service speaks gRPC on {sockets.address(settings.host, port)}"
    lifecycle.run({server: port}, settings, Readiness({role: service.probe}), banner)


def _serve_gateway(role: str, settings: Settings, gateway: Any, dispatcher: Dispatcher) -> None:
    from ritornello.gateway.guard import Guard
    from ritornello.gateway.http_server import HttpServer

    for name in ("segmentation_address", "alignment_address"):
        if role == "gateway" and not getattr(settings, name):
            raise refusal(name, "must be set; `ritornello serve` alone runs the services in the same process")
    guard = Guard(settings)
    port = settings.port or PORTS["gateway"]
    grpc_port = settings.grpc_port or port + 1
    servers: dict[lifecycle.Server, int] = {
        HttpServer(gateway, dispatcher, guard): port,
        GrpcServer(assembly.descriptor("GatewayService"), gateway, dispatcher, guard.admit): grpc_port,
    }
    readiness = Readiness({"segmentation": gateway.segmentation().probe, "alignment": gateway.alignment().probe})
    url = f"{'https' if settings.tls_key else 'http'}://{sockets.address(settings.host, port)}"
    banner = f"Ritornello is at {url} (API docs at {url}/docs), and speaks gRPC on port {grpc_port}"
    lifecycle.run(servers, settings, readiness, banner)
