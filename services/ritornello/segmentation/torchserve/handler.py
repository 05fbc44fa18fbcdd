"""What TorchServe's worker runs. A request is any number of songs; all the songs of a batch share the device."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError

from ritornello.runtime import settings
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.models import read_manifest
from ritornello.segmentation.networks.modules import load_module
from ritornello.segmentation.torchserve import wire
from ritornello.segmentation.torchserve.server import DEVICES, HIDDEN_DEVICES

# Memory goes with the pairs of steps in a padded batch. A CPU is quickest while they fit in its cache.
PAIRS = {"cpu": 100_000, "cuda": 16_000_000}

Song = np.ndarray | str


class Predictor:
    """A model folder's network on a device."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        # Sections must not depend on the device, and cuDNN would otherwise drop to ten bits of mantissa.
        torch.backends.cudnn.allow_tf32 = False
        torch.set_num_threads(1)  # TorchServe has workers for using more cores.
        self.fingerprint = read_manifest(folder, "segmenter").fingerprint
        self._device, self._module = device, load_module(folder).to(device)

    def predict(self, songs: Sequence[Song]) -> list[Song]:
        outputs: list[Song] = ["not rows of finite 32-bit numbers"] * len(songs)
        good = {index: song for index, song in enumerate(songs) if not isinstance(song, str) and _well_formed(song)}
        for batch in self._batches(good):
            for index, output in zip(batch, self._run([good[index] for index in batch]), strict=True):
                outputs[index] = output
        return outputs

    def _batches(self, songs: Mapping[int, np.ndarray]) -> Iterator[list[int]]:
        """Songs of like length together, so that little is padding."""
        waiting = sorted(songs, key=lambda index: -len(songs[index]))
        while waiting:
            count = max(PAIRS[self._device.type] // len(songs[waiting[0]]) ** 2, 1)
            yield waiting[:count]
            del waiting[:count]

    @torch.inference_mode()
    def _run(self, songs: Sequence[np.ndarray]) -> list[Song]:
        try:
            lengths = [len(song) for song in songs]
            rows = np.zeros((len(songs), max(lengths), songs[0].shape[1]), np.float32)
            for padded, song in zip(rows, songs, strict=True):
                padded[: len(song)] = song.reshape(len(song), rows.shape[2])
            outputs = self._module(torch.from_numpy(rows).to(self._device), torch.tensor(lengths, device=self._device))
            return [output[:length] for output, length in zip(outputs.cpu().numpy(), lengths, strict=True)]
        except (RuntimeError, ValueError, IndexError) as error:
            if len(songs) == 1:
                return [f"the network failed on it ({type(error).__name__})"]
            return [self._run([song])[0] for song in songs]


class Handler:
    def initialize(self, context: Any) -> None:
        if HIDDEN_DEVICES in os.environ:
            os.environ[DEVICES] = os.environ[HIDDEN_DEVICES]
        properties = context.system_properties
        try:
            self._predictor = Predictor(Path(properties["model_dir"]), _device(properties.get("gpu_id") or 0))
        except Exception as fault:
            # Of a worker that fails to start, TorchServe logs only what it wrote to standard error.
            cause = " ".join(str(fault).split())
            print(f"the network cannot be loaded: {type(fault).__name__}: {cause}", file=sys.stderr, flush=True)
            raise

    def handle(self, batch: Sequence[Mapping[str, bytes]], context: Any) -> list[bytes]:
        requests = [self._songs(request) for request in batch]
        outputs = iter(self._predictor.predict([song for songs in requests for song in songs]))
        return [wire.pack([next(outputs) for _ in songs]) for songs in requests]

    def _songs(self, request: Mapping[str, bytes]) -> list[Song]:
        """No songs at all answer a request that is unreadable, or meant for another model."""
        try:
            meant = bytes(request["fingerprint"]) == self._predictor.fingerprint.encode()
            return wire.unpack(bytes(request["songs"])) if meant else []
        except (SafetensorError, KeyError, TypeError, ValueError):
            return []


def _device(number: int) -> torch.device:
    if not torch.cuda.is_available():
        if settings.load().require_gpu:
            raise settings.refusal("require_gpu", "is set, but torch finds no CUDA device")
        return torch.device("cpu")
    device = torch.device("cuda", number % max(torch.cuda.device_count(), 1))
    try:
        torch.ones(1, device=device).add(1).item()
    except Exception as fault:
        advice = "torch's CUDA 13 build needs compute capability 7.5 or more, and driver 580 or later"
        raise RitornelloError(f"{device} cannot be used ({fault}); {advice}", Code.UNAVAILABLE) from None
    return device


def _well_formed(song: np.ndarray) -> bool:
    return song.dtype == np.float32 and song.ndim == 2 and song.size > 0 and bool(np.isfinite(song).all())
