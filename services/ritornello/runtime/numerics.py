"""Small functions on arrays, along the last axis."""

import numpy as np


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each vector at length one; a zero vector stays zero."""
    return vectors / (np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True)) + 1e-9)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logits / 2)) / 2


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def viterbi(gains: np.ndarray, moves: np.ndarray) -> list[int]:
    """The state at each step for the greatest total. `gains` is by step and state, `moves` by state and next state."""
    if not len(gains):
        return []
    totals = [gains[0]]
    for row in gains[1:]:
        totals.append((totals[-1][:, None] + moves).max(axis=0) + row)
    path = [int(totals.pop().argmax())]
    for total in reversed(totals):
        path.append(int((total + moves[:, path[-1]]).argmax()))
    return path[::-1]
