"""The one kind of network that the aligner is made of."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Head:
    """An ensemble, side by side in the same matrices. Each member is a linear model plus one small hidden layer."""

    mean: np.ndarray
    scale: np.ndarray
    inner: np.ndarray
    """From the inputs straight to the outputs, and then to the hidden units."""
    bias: np.ndarray
    outer: np.ndarray
    """By member, hidden unit and output."""

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        """The members' mean, by row and output."""
        return self.forward(self.standard(inputs))[0].mean(axis=2)

    def standard(self, inputs: np.ndarray) -> np.ndarray:
        return (inputs.astype(np.float32, copy=False) - self.mean) / self.scale

    def forward(self, standard: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The outputs by row, output and member, and the hidden units by member, row and unit."""
        members, units, outputs = self.outer.shape
        sums = standard @ self.inner + self.bias
        direct = sums[:, : outputs * members].reshape(len(sums), outputs, members)
        hidden = np.maximum(sums[:, outputs * members :], 0).reshape(len(sums), members, units).transpose(1, 0, 2)
        return direct + (hidden @ self.outer).transpose(1, 2, 0), hidden
