"""Annotated pieces with their recordings."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ritornello.runtime.errors import Place, RitornelloError
from ritornello.runtime.sound import is_recording
from ritornello.segmentation.audio.chroma import STEP, Chroma
from ritornello.segmentation.audio.recording import Recording
from ritornello.segmentation.evaluation.corpus import Piece

PACKING = 14
"""In a .npz file, the array `chroma` has a byte for each value: its square root times this."""


class Recorded(NamedTuple):
    piece: Piece
    chroma: Chroma


def with_recordings(pieces: Sequence[Piece], folder: Path) -> list[Recorded]:
    """Those timed pieces for which the folder has sound or chroma of the same name."""
    files: dict[str, list[Path]] = {}
    for file in sorted(filter(Path.is_file, folder.rglob("[!.]*"))):
        for name in {file.relative_to(folder).with_suffix("").as_posix(), file.stem, file.parent.name}:
            files.setdefault(name, []).append(file)
    timed = (piece for piece in pieces if piece.chart.unit == "seconds")
    found = [Recorded(piece, own) for piece in timed if (own := next(_chroma_in(files.get(piece.name, [])), None))]
    if not found:
        message = "no recording here has the name of an annotated piece whose chords are timed in seconds"
        raise RitornelloError(message, place=Place(str(folder)))
    return found


def _chroma_in(files: Sequence[Path]) -> Iterator[Chroma]:
    for file in files:
        try:
            if file.suffix == ".npz" and "chroma" in (arrays := np.load(file)):
                rows = np.square(arrays["chroma"] / np.float32(PACKING))
                yield Chroma(rows, len(rows) * STEP)
            elif is_recording(content := file.read_bytes()):
                yield Recording(content).chroma
        except RitornelloError as error:
            raise error.within(str(file)) from None
