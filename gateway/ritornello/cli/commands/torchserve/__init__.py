"""Host the segmenter's network on TorchServe."""
