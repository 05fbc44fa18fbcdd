"""The loop that fits any of the networks."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ritornello.segmentation.training.run import Run

BATCH = 8
Example = Sequence[np.ndarray]
"""Arrays with an entry for each step, the rows first."""


def fit(
    module: nn.Module,
    epoch: Callable[[float], Sequence[Example]],
    loss: Callable[..., Tensor],
    run: Run,
    *,
    epochs: int,
    rate: float,
    description: str,
) -> None:
    """`epoch(share of the training done)` gives the examples, and `loss(module, lengths, *arrays)` judges a batch.

    The module ends with a moving average of its weights.
    """
    random, device, epochs = np.random.default_rng(run.seed), next(module.parameters()).device, run.epochs or epochs
    matrices = [weights for weights in module.parameters() if weights.ndim == 2 and min(weights.shape) > 20]
    others = [weights for weights in module.parameters() if not any(weights is matrix for matrix in matrices)]
    optimizers = [
        torch.optim.Muon(matrices, rate, weight_decay=0.1, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, rate, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
    ]
    average = [weights.detach().clone() for weights in module.parameters()]
    module.train()
    for number in run.epochs_of(epochs, description):
        examples = epoch(number / epochs)
        steps = -(-len(examples) // BATCH)
        for step, batch in enumerate(_batches(examples, random), 1):
            done = (number + step / steps) / epochs
            loss(module, *(column.to(device) for column in batch)).backward()
            nn.utils.clip_grad_norm_(module.parameters(), 1, foreach=True)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = rate * min(done / 0.03, 1, max((1 - done) / 0.7, 0.02))
                optimizer.step()
                optimizer.zero_grad()
            with torch.no_grad():
                torch._foreach_lerp_(average, list(module.parameters()), min(10 / (steps * epochs), 1))
    with torch.no_grad():
        torch._foreach_copy_(list(module.parameters()), average)
    module.eval()


def step_weights(lengths: Tensor, steps: int) -> Tensor:
    """[B, T]: they add up to 1 for each song, and leave out the padding."""
    return (torch.arange(steps, device=lengths.device) < lengths[:, None]) / lengths[:, None]


def _batches(examples: Sequence[Example], random: np.random.Generator) -> Iterator[list[Tensor]]:
    """The lengths and the padded arrays of songs of about one length."""
    ordered = sorted(examples, key=lambda example: len(example[0]))
    for first in random.permutation(range(0, len(ordered), BATCH)):
        columns = [list(map(torch.tensor, column)) for column in zip(*ordered[first : first + BATCH], strict=True)]
        lengths = torch.tensor([len(rows) for rows in columns[0]])
        yield [lengths, *(nn.utils.rnn.pad_sequence(column, batch_first=True) for column in columns)]
