"""A sound file as samples, through FFmpeg's libraries."""

import io
from collections.abc import Iterator
from typing import Any, NoReturn

import av
import numpy as np

from ritornello.runtime import calls, limits
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.sound import FORMATS, container_of

RATE = 11_025
"""Notes and their useful overtones lie below half of this."""
BLOCK = 8 * RATE


def decode(content: bytes) -> np.ndarray:
    """In one channel, at RATE. A damaged stretch is passed over, as a player would."""
    limits.RECORDING_BYTES.check(len(content))
    file, blocks, size = io.BytesIO(content), [], 0
    try:
        with av.open(file, "r", format=container_of(content), io_open=_refuse, metadata_errors="ignore") as container:
            if not container.streams.audio:
                raise RitornelloError(f"this file has no sound in it; give {FORMATS}")
            limits.RECORDING_SECONDS.check((container.duration or 0) / av.time_base)
            for block in _blocks(container):
                blocks.append(block)
                limits.RECORDING_SECONDS.check((size := size + len(block)) / RATE)
                calls.progress("Reading the recording", min(100 * file.tell() // len(content), 99), 100)
                calls.checkpoint()
    except (av.FFmpegError, ValueError, OSError):
        blocks = []
    if not blocks:
        raise RitornelloError(f"this recording is damaged, or in a form that cannot be read; give {FORMATS}")
    return np.nan_to_num(np.concatenate(blocks), copy=False).clip(-8, 8)


def _blocks(container: Any) -> Iterator[np.ndarray]:
    resampler: Any = None
    setup = None
    for frame in _frames(container):
        # Files that were joined end to end may change their rate or their channels.
        if resampler is None or setup != (frame.sample_rate, frame.layout.nb_channels):
            yield from (block.to_ndarray()[0] for block in (resampler.resample(None) if resampler else []))
            resampler = av.AudioResampler("flt", "mono", RATE, BLOCK)
            setup = frame.sample_rate, frame.layout.nb_channels
        frame.pts = None
        for block in resampler.resample(frame):
            yield block.to_ndarray()[0]
    yield from (block.to_ndarray()[0] for block in (resampler.resample(None) if resampler else []))


def _frames(container: Any) -> Iterator[Any]:
    for packet in calls.checked(container.demux(container.streams.audio[0]), 2048):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            continue


def _refuse(*_: object) -> NoReturn:
    raise OSError("a recording may name no other file")
