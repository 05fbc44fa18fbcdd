"""The networks, as torch modules and under ONNX Runtime."""
