"""Write a network as safetensors and as ONNX. Both hold the same weights, rounded to 16 bits to halve their size."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from safetensors.torch import save

from ritornello.runtime.onnx import open_session
from ritornello.segmentation.networks.modules import WEIGHTS
from ritornello.segmentation.networks.serving import GRAPH


def export(module: torch.nn.Module, columns: int, folder: Path) -> None:
    weights = {name: tensor.cpu().half() for name, tensor in module.state_dict().items()}
    module.cpu().eval().load_state_dict(weights)
    (folder / WEIGHTS).write_bytes(save(weights))

    traced = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module,
            (torch.zeros(1, 40, columns), torch.tensor([40])),
            traced,  # type: ignore[arg-type]
            input_names=["rows", "lengths"],
            output_names=["scores"],
            dynamic_axes={"rows": {1: "steps"}, "scores": {1: "steps"}},
            dynamo=False,
        )
    (folder / GRAPH).write_bytes(_halved(_simplified(traced.getvalue(), folder)).SerializeToString())


def _simplified(graph: bytes, folder: Path) -> onnx.ModelProto:
    """With its constants folded now, and not each time that it loads."""
    open_session(graph, small=True, optimised_copy=folder / GRAPH)
    return onnx.load(folder / GRAPH)


def _halved(model: onnx.ModelProto) -> onnx.ModelProto:
    for tensor in model.graph.initializer:
        values, name = onnx.numpy_helper.to_array(tensor), tensor.name
        if values.dtype == np.float32 and values.size > 1000:
            tensor.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
    return model
