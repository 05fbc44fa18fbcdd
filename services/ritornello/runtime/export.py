"""From a network in torch to a graph for ONNX Runtime. For training only."""

import io
import logging
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from safetensors.torch import save

from ritornello.runtime.onnx import open_session, silence_telemetry


def rounded_weights(module: torch.nn.Module) -> bytes:
    """As safetensors, in 16 bits to halve their size. The module is rounded too, so that its graph will agree."""
    weights = {name: tensor.cpu().half() for name, tensor in module.state_dict().items()}
    module.cpu().load_state_dict(weights)
    return save(weights)


def traced(
    module: torch.nn.Module,
    inputs: Mapping[str, torch.Tensor],
    varying: Mapping[str, list[int]],
    outputs: Sequence[str],
) -> onnx.ModelProto:
    """`varying` gives the axes whose length is free."""
    graph = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.cpu().eval(),
            tuple(inputs.values()),
            graph,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=varying,
            dynamo=False,
        )
    model = onnx.load_from_string(graph.getvalue())
    for output in model.graph.output:
        for axis in output.type.tensor_type.shape.dim:
            axis.Clear()
    return model


def quantise(model: onnx.ModelProto, file: Path) -> None:
    """With seven bits for each weight, since eight can overflow on processors without VNNI."""
    silence_telemetry()
    from onnxruntime.quantization import quantize_dynamic

    with tempfile.TemporaryDirectory() as folder:
        onnx.save(model, Path(folder, "whole.onnx"))
        logging.disable(logging.WARNING)  # It advises a step that is for convolutions.
        try:
            quantize_dynamic(Path(folder, "whole.onnx"), file, per_channel=True, reduce_range=True)
        finally:
            logging.disable(logging.NOTSET)


def compact(model: onnx.ModelProto) -> bytes:
    """With its constants folded now, and not each time that it loads, and its weights in 16 bits."""
    with tempfile.TemporaryDirectory() as folder:
        open_session(model.SerializeToString(), small=True, optimised_copy=Path(folder, "folded.onnx"))
        model = onnx.load(Path(folder, "folded.onnx"))
    for tensor in model.graph.initializer:
        values, name = onnx.numpy_helper.to_array(tensor), tensor.name
        if values.dtype == np.float32 and values.size > 1000:
            tensor.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
    return bytes(model.SerializeToString())
