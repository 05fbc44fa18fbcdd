"""An LSTM both ways, over padded songs."""

import torch
from torch import Tensor, nn

from ritornello.segmentation.networks.likeness import take


class BiLSTM(nn.Module):
    """Reverses each song within its own length: unlike packing, that exports to ONNX and is quick on a CPU."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.ahead, self.back = (nn.LSTM(inputs, outputs // 2, batch_first=True) for _ in range(2))

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        order = (lengths[:, None] - 1 - torch.arange(rows.shape[1], device=rows.device)).clamp(min=0)
        return torch.cat([self.ahead(rows)[0], take(self.back(take(rows, order))[0], order)], 2)
