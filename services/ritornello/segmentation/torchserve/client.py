"""The network of a method, called on TorchServe over gRPC."""

from collections.abc import Iterator, Sequence

import numpy as np

from ritornello.runtime.channels import Peer
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.limits import MB
from ritornello.runtime.models import locate, read_manifest
from ritornello.runtime.settings import Settings
from ritornello.segmentation.methods import SHIPPED
from ritornello.segmentation.torchserve import wire
from ritornello.v1.torchserve_pb2 import PredictionsRequest, PredictionsResponse

PREDICTIONS = "/org.pytorch.serve.grpc.inference.InferenceAPIsService/Predictions"
REQUEST_BYTES = 4 * MB


class TorchServeNetwork:
    def __init__(self, method: str, settings: Settings) -> None:
        self._model = method
        self._fingerprint = read_manifest(locate(method, SHIPPED, settings.models), "segmenter").fingerprint
        self._peer = Peer(settings.torchserve_address, "TorchServe", settings.timeout_seconds)

    def predict(self, songs: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [output for part in _parts(songs) for output in self._call(part)]

    def _call(self, songs: Sequence[np.ndarray]) -> Iterator[np.ndarray]:
        fields = {"songs": wire.pack(songs), "fingerprint": self._fingerprint.encode()}
        request = PredictionsRequest(model_name=self._model, input=fields).SerializeToString()
        outputs = wire.unpack(self._peer.call(PREDICTIONS, request, PredictionsResponse).prediction)
        if len(outputs) != len(songs):
            raise RitornelloError("TorchServe holds another model than this service; pack it again", Code.UNAVAILABLE)
        for output in outputs:
            if isinstance(output, str):
                raise RitornelloError(f"TorchServe refused this piece: {output}", Code.INTERNAL)
            yield output


def _parts(songs: Sequence[np.ndarray]) -> Iterator[Sequence[np.ndarray]]:
    first = size = 0
    for after, song in enumerate(songs, 1):
        size += song.nbytes
        if size >= REQUEST_BYTES or after == len(songs):
            yield songs[first:after]
            first, size = after, 0
