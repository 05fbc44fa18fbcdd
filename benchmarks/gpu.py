"""Check TorchServe's predictor against ONNX Runtime, and time it: `python benchmarks/gpu.py [--device cpu]`.

Needs no data: the songs are made from a seed, of the length of real ones.
"""

import argparse
import random
import sys
import time
from collections.abc import Callable, Sequence

import numpy as np
import torch

from ritornello.segmentation import methods
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.readers import chart_from_rows
from ritornello.segmentation.torchserve.handler import Predictor

CHORDS = ["C", "Dm", "Em", "F", "G", "G7", "Am", "Bb", "D7", "E7"]


class Recorder:
    """A network that keeps the rows it was given."""

    def __init__(self, predictor: Predictor) -> None:
        self.predictor, self.songs = predictor, list[np.ndarray]()

    def predict(self, songs: Sequence[np.ndarray]) -> list:
        self.songs += songs
        return self.predictor.predict(songs)


def song(draw: random.Random) -> Chart:
    parts = [draw.choices(CHORDS, k=draw.choice([8, 12, 16])) for _ in range(4)]
    chords = [chord for _ in range(draw.randint(8, 16)) for chord in draw.choice(parts)]
    return chart_from_rows([(2.0 * bar, 2.0 * bar + 2, chord) for bar, chord in enumerate(chords)])


def rate(work: Callable[[], Sequence[object]]) -> float:
    """Results come back to the host, so the device has finished when `work` returns."""
    work()
    began = time.perf_counter()
    return len(work()) / (time.perf_counter() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda", type=torch.device)
    parser.add_argument("--songs", default=4096, type=int)
    options = parser.parse_args()
    if options.device.type == "cuda" and not torch.cuda.is_available():
        sys.exit("torch finds no CUDA device")
    draw = random.Random(0)
    charts = [song(draw) for _ in range(options.songs)]
    predictor = Predictor(methods.SHIPPED / methods.DEFAULT, options.device)
    recorder = Recorder(predictor)
    found = methods.load(methods.DEFAULT, network=recorder).segment(charts)
    expected = methods.load(methods.DEFAULT).segment(charts)
    different = sum(
        [s[:4] for s in ours] != [s[:4] for s in theirs] for ours, theirs in zip(found, expected, strict=True)
    )
    print(f"{different} of {len(charts)} songs have other sections on {options.device} than under ONNX Runtime")
    print(f"{rate(lambda: predictor.predict(recorder.songs)):.0f} songs a second through the network")
    method = methods.load(methods.DEFAULT, network=predictor)
    print(f"{rate(lambda: method.segment(charts)):.0f} songs a second from chords to sections, in one process")
    sys.exit(bool(different))


if __name__ == "__main__":
    main()
