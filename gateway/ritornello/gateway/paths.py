"""Where each call of the gateway is, over HTTP. All are POST."""

from ritornello.runtime import contract
from ritornello.v1 import gateway_pb2

SERVICE = gateway_pb2.DESCRIPTOR.services_by_name["GatewayService"]
RPCS = contract.rpcs(SERVICE)
PATHS = {
    "segment": "/v1/segment",
    "segment_batch": "/v1/segment/batch",
    "align": "/v1/align",
    "align_batch": "/v1/align/batch",
    "collect": "/v1/collect",
    "make_guide": "/v1/guide",
    "embed_chords": "/v1/embed/chords",
    "embed_text": "/v1/embed/text",
    "list_expressions": "/v1/expressions",
    "list_methods": "/v1/methods",
    "get_progress": "/v1/progress",
}
PROTOBUF = "application/x-protobuf"
PROBLEM = "application/problem+json"
