"""Makes the client that the settings ask for. Imports are late, so that a process loads only what it uses."""

from typing import Any, cast

from ritornello.gateway.clients import AlignmentClient, GatewayClient, SegmentationClient
from ritornello.gateway.gateway import Gateway
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.settings import Settings, load
from ritornello.runtime.stores import open_cache

SEGMENTATION_CACHE_MB, ALIGNMENT_CACHE_MB = 16, 128


def connect(server: str | None, api_key: str | None, model: object, *, at_terminal: bool = False) -> GatewayClient:
    """A running gateway, or one in this process. What is not given is read from the environment."""
    settings = load({"server": server, "api_key": api_key, "models": model})
    if model and (settings.server or settings.segmentation_address or settings.alignment_address):
        raise RitornelloError("a server uses its own models; give a server or a model, not both", Code.INVALID_OPTION)
    if at_terminal:
        from ritornello.runtime.stores.disk import Disk

        Disk(settings.cache_folder, settings.cache_seconds).drop_expired()
    return remote_gateway(settings) if settings.server else gateway(settings, at_terminal=at_terminal)


def gateway(settings: Settings, *, at_terminal: bool = False) -> Gateway:
    """At a terminal, what the alignment service works out is also kept on disk for the next command."""
    return Gateway(lambda: segmentation(settings), lambda: alignment(settings, on_disk=at_terminal), settings.models)


def segmentation(settings: Settings) -> SegmentationClient:
    if settings.segmentation_address:
        return _service("SegmentationService", settings.segmentation_address, settings)
    from ritornello.segmentation.service import SegmentationService

    return SegmentationService(open_cache(settings, SEGMENTATION_CACHE_MB), settings)


def alignment(settings: Settings, *, on_disk: bool = False) -> AlignmentClient:
    if settings.alignment_address:
        return _service("AlignmentService", settings.alignment_address, settings)
    from ritornello.alignment.service import AlignmentService

    return AlignmentService(open_cache(settings, ALIGNMENT_CACHE_MB, on_disk=on_disk), settings)


def remote_gateway(settings: Settings) -> GatewayClient:
    """The gateway at `settings.server`. An address with no scheme may be its HTTP port or its gRPC port."""
    scheme, _, address = settings.server.rstrip("/").rpartition("://")
    headers = {"authorization": f"Bearer {settings.api_key}"} if settings.api_key else {}
    if scheme not in ("grpc", "grpcs"):
        from ritornello.gateway.clients.over_http import HttpClient

        client = HttpClient(f"{scheme or 'http'}://{address}", settings.tls_ca, settings.timeout_seconds, headers)
        if scheme or client.answers():
            return cast(GatewayClient, client)
    from ritornello.gateway.clients.over_grpc import GrpcClient
    from ritornello.runtime.channels import Peer

    address = address.rpartition("@")[2]
    name, tls = f"the gateway at {address}", scheme == "grpcs"
    peer = Peer(address, name, settings.timeout_seconds, tls=tls, ca=settings.tls_ca, metadata=list(headers.items()))
    return cast(GatewayClient, GrpcClient(descriptor("GatewayService"), peer))


def descriptor(service: str) -> Any:
    from ritornello.v1 import gateway_pb2

    return gateway_pb2.DESCRIPTOR.pool.FindServiceByName(f"{gateway_pb2.DESCRIPTOR.package}.{service}")


def _service(name: str, address: str, settings: Settings) -> Any:
    from ritornello.gateway.clients.over_grpc import GrpcClient
    from ritornello.runtime.channels import Peer

    called, ca = f"the {name.removesuffix('Service').lower()} service", settings.tls_ca
    peer = Peer(address, called, settings.timeout_seconds, tls=bool(ca), ca=ca, replicas=True)
    return GrpcClient(descriptor(name), peer)
