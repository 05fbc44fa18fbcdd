"""Sums over all the ways to lay a form's parts on a movement: a semi-Markov conditional random field.

A part scores for the edge at which it begins, for each unit in it and for its length. As the last depends on the length
alone, each step of the sums is a convolution.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ritornello.segmentation.classical.grammar import START, Node

GREATEST = 300.0
"""No sum of scores passes this, whose exponential still leaves room in a double."""
EDGE_WORTH = 3.0
"""A sure boundary in its right place is worth mislabelling this many hundredths of the movement."""


class Scores(NamedTuple):
    """Of one kind of part."""

    begins: np.ndarray
    covers: np.ndarray
    lasts: np.ndarray
    """By length, from 1."""


class Reading(NamedTuple):
    """Within one chain. The arrays are chances, by node, and laid out as in `Scores`."""

    nodes: Sequence[Node]
    log_total: float
    begins: np.ndarray
    covers: np.ndarray
    lasts: np.ndarray


def read(nodes: Sequence[Node], scores: Mapping[str, Scores], *, with_lengths: bool = False) -> Reading:
    count = len(scores[nodes[0].kind].begins)
    factors = [_factors(node, scores[node.kind], loops=at in node.after) for at, node in enumerate(nodes)]
    reached, opened = np.zeros((2, len(nodes) + 1, count + 1))
    reached[START, 0] = 1
    for at, (node, (opening, closing, lengths)) in enumerate(zip(nodes, factors, strict=True)):
        inflow = reached[[before for before in node.after if before != at]].sum(axis=0)
        opened[at], reached[at] = _spread(inflow, opening, lengths, closing, loops=at in node.after)
    total = sum(reached[at, -1] for at, node in enumerate(nodes) if node.last)
    onward, begins, ends, lasts = np.zeros((4, len(nodes) + 1, count + 1))
    for at, node in reversed(list(enumerate(nodes))) if total else []:
        opening, closing, lengths = factors[at]
        onward[at, -1] += node.last / total
        closed, begun = (
            each[::-1]
            for each in _spread(onward[at, ::-1], closing[::-1], lengths, opening[::-1], loops=at in node.after)
        )
        onward[[before for before in node.after if before != at]] += begun
        begins[at], ends[at] = opened[at] * begun / np.maximum(opening, 1e-300), reached[at] * closed / closing
        if with_lengths:
            lasts[at] = lengths * np.correlate(closed, opened[at], "full")[count:]
    covers = np.cumsum(begins - ends, axis=1).clip(0, 1)
    return Reading(nodes, np.log(total) if total else -np.inf, begins[:-1, :-1], covers[:-1, :-1], lasts[:-1, 1:])


def best_parts(reading: Reading, covers: np.ndarray) -> list[tuple[int, int]]:
    """The first unit and the node of each part, for the most units and boundaries right.

    `covers` is the gain for each node at each unit.
    """
    nodes, count = reading.nodes, covers.shape[1]
    allowed = np.array([[0 if before in node.after else -np.inf for before in range(len(nodes))] for node in nodes])
    entering = EDGE_WORTH * count / 100 * (reading.begins - 0.2) - 1e9 * (reading.begins < 1e-200)
    best = np.where([START in node.after for node in nodes], covers[:, 0], -np.inf)
    came_from = []
    for unit in range(1, count):
        options = best + allowed + entering[:, unit, None]
        came_from.append(np.where(options.max(axis=1) > best, options.argmax(axis=1), -1))
        best = np.maximum(options.max(axis=1), best) + covers[:, unit]
    node, parts = int(np.where([node.last for node in nodes], best, -np.inf).argmax()), []
    for unit, before in zip(range(count - 1, 0, -1), reversed(came_from), strict=True):
        if before[node] >= 0:
            parts.append((unit, node))
            node = int(before[node])
    return [(0, node), *reversed(parts)]


def _factors(node: Node, scores: Scores, *, loops: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For beginning at each edge, for ending at each, and for each length from 0."""
    so_far = np.append(0, np.cumsum(scores.covers)).clip(-GREATEST / 4, GREATEST / 4)
    begins = scores.begins * min(1, GREATEST / (scores.begins.clip(0).sum() + 1e-9)) if loops else scores.begins
    opening = np.append(np.exp(begins - so_far[:-1]) * (1 if node.starts is None else node.starts), 0)
    return opening, np.exp(so_far), np.append(0, np.exp(scores.lasts.clip(-GREATEST / 10)))


def _spread(
    inflow: np.ndarray, opening: np.ndarray, lengths: np.ndarray, closing: np.ndarray, *, loops: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The weight of all the ways to begin a part at each edge, and of all the ways to end it at each."""
    opened = inflow * opening
    if not loops:
        return opened, closing * np.convolve(opened, lengths)[: len(inflow)]
    closed, backwards = np.zeros_like(opened), lengths[::-1].copy()
    for edge in range(1, len(inflow)):
        closed[edge] = weight = closing[edge] * opened[:edge].dot(backwards[-edge - 1 : -1])
        opened[edge] += weight * opening[edge]
    return opened, closed
