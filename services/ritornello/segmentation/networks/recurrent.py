"""An LSTM both ways, over padded songs."""

import torch
from torch import Tensor, nn

from ritornello.segmentation.networks.likeness import take


class BiLSTM(nn.Module):
    """Reverses each song within its own length: unlike packing, that exports to ONNX and is quick on a CPU.

    Without `lengths` there is one song and no padding, and ONNX gets a single node.
    """

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.ahead, self.back = (nn.LSTM(inputs, outputs // 2, batch_first=True) for _ in range(2))

    def forward(self, rows: Tensor, lengths: Tensor | None) -> Tensor:
        if lengths is None:
            weights: list[Tensor] = [*self.ahead.parameters(), *self.back.parameters()]
            start = torch.zeros(2, 1, self.ahead.hidden_size)
            return torch.lstm(rows, (start, start), weights, True, 1, 0.0, False, True, True)[0]
        order = (lengths[:, None] - 1 - torch.arange(rows.shape[1], device=rows.device)).clamp(min=0)
        return torch.cat([self.ahead(rows)[0], take(self.back(take(rows, order))[0], order)], 2)
