"""A sound file as samples, through FFmpeg's libraries."""

import array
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
    file, samples = io.BytesIO(content), array.array("f")  # It grows in place, where joining blocks would copy them.
    try:
        with av.open(file, "r", format=container_of(content), io_open=_refuse) as container:
            if not container.streams.audio:
                raise RitornelloError(f"this file has no sound in it; give {FORMATS}")
            limits.RECORDING_SECONDS.check((container.duration or 0) / av.time_base)
            for block in _blocks(container):
                samples.frombytes(np.nan_to_num(block).clip(-8, 8).tobytes())
                limits.RECORDING_SECONDS.check(len(samples) / RATE)
                calls.progress("Reading the recording", min(100 * file.tell() // len(content), 99), 100)
                calls.checkpoint()
    except (av.FFmpegError, ValueError, OSError):
        del samples[:]
    if not samples:
        raise RitornelloError(f"this recording is damaged, or in a form that cannot be read; give {FORMATS}")
    return np.frombuffer(samples, np.float32)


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
