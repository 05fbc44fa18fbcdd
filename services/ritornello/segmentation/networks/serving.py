"""Find a trained network and run it, on songs of any length."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from ritornello.runtime import cores
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.models import Manifest, locate, read_manifest
from ritornello.runtime.onnx import open_session

SHIPPED = Path(__file__).parents[1] / "models"
GRAPH = "network.onnx"
WINDOW, MARGIN = 384, 64
"""The most rows that a network sees at once, and how many at a cut end serve only as context."""
_WINDOWS_A_CALL = 64


class Network(Protocol):
    def predict(self, songs: Sequence[np.ndarray]) -> list[np.ndarray]:
        """A float32 row out for each row in."""


class OnnxNetwork:
    def __init__(self, folder: Path) -> None:
        self._session = open_session(folder / GRAPH, small=True)
        self._inputs = [each.name for each in self._session.get_inputs()]

    def predict(self, songs: Sequence[np.ndarray]) -> list[np.ndarray]:
        return cores.each(self._run, songs)

    def _run(self, rows: np.ndarray) -> np.ndarray:
        given = {"rows": rows[None], "lengths": np.array([len(rows)])}
        return self._session.run(None, {name: given[name] for name in self._inputs})[0][0]


def open_model(name: str, models: Path | None, network: Network | None) -> tuple[Manifest, Network]:
    folder = locate(name, SHIPPED, models)
    if not folder.is_dir():
        remedy = f"run `ritornello train segmenter SONGS --method {name} -o FOLDER`, then give --model FOLDER"
        raise RitornelloError(f"there is no model for the method {name}; {remedy}", Code.MODEL_MISSING)
    return read_manifest(folder, "segmenter"), network or OnnxNetwork(folder)


def predict(
    network: Network, lengths: Sequence[int], rows: Callable[[int, slice], np.ndarray], size: int = WINDOW
) -> list[np.ndarray]:
    """The output for each song, given `rows(song, steps)`. A long one goes through in overlapping windows."""
    views = [(song, *window) for song, length in enumerate(lengths) for window in windows(length, size)]
    pieces: list[list[np.ndarray]] = [[] for _ in lengths]
    for first in range(0, len(views), _WINDOWS_A_CALL):
        batch = views[first : first + _WINDOWS_A_CALL]
        outputs = network.predict([rows(song, seen) for song, seen, _ in batch])
        for (song, _, kept), output in zip(batch, outputs, strict=True):
            pieces[song].append(output[kept])
    return [np.concatenate(song) for song in pieces]


def windows(length: int, size: int = WINDOW) -> list[tuple[slice, slice]]:
    """The steps that each window sees, and the part of its output that is kept."""
    found, done = [], 0
    while done < length:
        start = max(min(done - MARGIN, length - size), 0)
        stop = min(start + size, length)
        kept = stop if stop == length else stop - MARGIN
        found.append((slice(start, stop), slice(done - start, kept - start)))
        done = kept
    return found
