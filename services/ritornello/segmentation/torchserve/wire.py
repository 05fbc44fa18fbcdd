"""Songs between the client and the handler, as safetensors. TorchServe reports no error for one item, so they do."""

from collections.abc import Sequence

import numpy as np
from safetensors.numpy import load, save


def pack(songs: Sequence[np.ndarray | str]) -> bytes:
    """Each song is its rows, or what went wrong with it."""
    tensors = (np.frombuffer(song.encode(), np.uint8) if isinstance(song, str) else song for song in songs)
    return save({str(index): np.ascontiguousarray(tensor) for index, tensor in enumerate(tensors)})


def unpack(payload: bytes) -> list[np.ndarray | str]:
    tensors = load(payload)
    songs = (tensors[str(index)] for index in range(len(tensors)))
    return [song.tobytes().decode() if song.dtype == np.uint8 else song for song in songs]
