"""The peer's handler: the same reading, features, network and decoding, a song a request, inside stock TorchServe."""

from pathlib import Path
from typing import Any

import torch

from ritornello.segmentation import methods
from ritornello.segmentation.readers import read_charts
from ritornello.segmentation.torchserve.handler import Predictor


class StockHandler:
    def initialize(self, context: Any) -> None:
        predictor = Predictor(Path(methods.SHIPPED, methods.DEFAULT), torch.device("cpu"))
        self.method = methods.load(methods.DEFAULT, network=predictor)

    def handle(self, batch: list[dict[str, Any]], context: Any) -> list[dict[str, Any]]:
        (chart,) = read_charts(batch[0]["body"]["file"]["text"].encode())
        sections = [section._asdict() for section in self.method.segment([chart])[0]]
        return [{"chords": [chord._asdict() for chord in chart.chords], "sections": sections}]
