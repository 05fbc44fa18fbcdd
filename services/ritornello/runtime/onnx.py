"""The one way to ONNX Runtime, which reports to its maker unless it is told not to before it is imported."""

import os
from pathlib import Path
from typing import Any


def silence_telemetry() -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def open_session(graph: Path | bytes, *, small: bool = False, optimised_copy: Path | None = None) -> Any:
    """On one thread of the CPU. A `small` network gains nothing from the optimisations that make loading slow."""
    silence_telemetry()
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # For a program that imported it first.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every length of input.
    if small:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    if optimised_copy:
        options.optimized_model_filepath = str(optimised_copy)
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
