"""A recording, and what has been worked out from it so far."""

from functools import cached_property

import numpy as np

from ritornello.runtime import calls
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.sound import FORMATS, container_of, is_recording
from ritornello.segmentation.audio.chroma import Chroma, chroma_of, read_chroma
from ritornello.segmentation.audio.decoding import RATE, decode

SHORTEST = 3.0
"""In seconds."""


class Recording:
    def __init__(self, content: bytes | Chroma) -> None:
        if isinstance(content, Chroma):
            self.format, self.chroma = "chroma", content
            return
        if not is_recording(content):
            raise RitornelloError(f"this is no recording; give {FORMATS}, or Sonic Annotator's chroma as CSV")
        self._content = content
        self.format = container_of(content).replace("mov", "m4a") or "chroma"

    @cached_property
    def samples(self) -> np.ndarray | None:
        """None where there is only chroma."""
        if self.format == "chroma":
            return None
        _require_length(len(samples := decode(self._content)) / RATE)
        return samples

    @cached_property
    def chroma(self) -> Chroma:
        samples = self.samples
        calls.progress("Listening", 0, 1)
        found = read_chroma(self._content) if samples is None else chroma_of(samples)
        _require_length(found.seconds)
        return found


def _require_length(seconds: float) -> None:
    if seconds < SHORTEST:
        raise RitornelloError(f"this recording is too short; give at least {SHORTEST:g} seconds")
