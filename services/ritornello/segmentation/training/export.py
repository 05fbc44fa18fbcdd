"""Write a network as safetensors and as ONNX, with the same weights."""

from pathlib import Path

import torch

from ritornello.runtime.export import compact, rounded_weights, traced
from ritornello.segmentation.networks.modules import WEIGHTS, ReturnsLSTM
from ritornello.segmentation.networks.serving import GRAPH


def export(module: torch.nn.Module, columns: int, folder: Path) -> None:
    (folder / WEIGHTS).write_bytes(rounded_weights(module))
    inputs = {"rows": torch.zeros(1, 40, columns)}
    if not isinstance(module, ReturnsLSTM):
        inputs["lengths"] = torch.tensor([40])
    (folder / GRAPH).write_bytes(compact(traced(module, inputs, {"rows": [1]}, ["scores"])))
