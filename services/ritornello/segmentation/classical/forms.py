"""Weighs the signs for every form and every laying out of its parts, and chooses among them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from ritornello.music.sections import CLASSICAL_FORMS
from ritornello.runtime.models import read_manifest
from ritornello.segmentation.classical import lattice
from ritornello.segmentation.classical.grammar import CHAINS, KINDS, Node, chain
from ritornello.segmentation.classical.lattice import Reading, Scores
from ritornello.segmentation.classical.signs import TENTHS, Signs, as_arrays

NAME, ARRAYS = "forms", "weights.safetensors"
VIEWS = ("notes", "chords")
TEMPER = 0.8
"""Pieces of evidence for a form overlap, so their sum overstates it."""


class Inputs(NamedTuple):
    at_edges: np.ndarray
    along: np.ndarray
    lengths: np.ndarray
    """By kind of part and length: how far that is from the usual, and the square of that."""
    whole: np.ndarray


class Weights(NamedTuple):
    """A row for each kind of part, or in `whole` for each form."""

    at_edges: np.ndarray
    along: np.ndarray
    lengths: np.ndarray
    whole: np.ndarray

    def scores(self, inputs: Inputs) -> dict[str, Scores]:
        lasts = (inputs.lengths @ self.lengths[..., None])[..., 0]
        return dict(
            zip(KINDS, map(Scores, self.at_edges @ inputs.at_edges.T, self.along @ inputs.along.T, lasts), strict=True)
        )

    def readings(self, inputs: Inputs, *, with_lengths: bool = False) -> list[Reading]:
        """One for each of CHAINS."""
        scores, priors = self.scores(inputs), dict(zip(CLASSICAL_FORMS, self.whole @ inputs.whole, strict=True))
        found = ((form, lattice.read(nodes, scores, with_lengths=with_lengths)) for form, nodes in CHAINS)
        return [reading._replace(log_total=reading.log_total + priors[form]) for form, reading in found]


class FormModel(NamedTuple):
    names: Mapping[str, Sequence[str]]
    """Of the signs that it weighs: `at_edges`, `along` and `whole`. A sign that it does not know weighs nothing."""
    weights: Weights

    def inputs(self, signs: Signs) -> Inputs:
        count = len(signs.at_edges["edge"])
        at_edges = as_arrays(signs.at_edges, self.names["at_edges"], count)
        at_edges[0] = np.equal(self.names["at_edges"], "edge")
        along = as_arrays(signs.along, self.names["along"], count) * TENTHS / count
        usual = np.array([kind.share * count or signs.period for kind in KINDS.values()])
        odd = np.log(np.arange(1, count + 1) / usual[:, None])
        lengths = np.stack(
            [odd, np.hypot(2 * odd, 1) - 1, np.exp(-np.abs(30 * odd)) * (usual == signs.period)[:, None]], axis=-1
        )
        return Inputs(at_edges, along, lengths, np.array([signs.whole.get(name, 0) for name in self.names["whole"]]))


def load(folder: Path) -> tuple[dict[str, FormModel], str]:
    """A model for each of VIEWS, and their fingerprint."""
    manifest, arrays = read_manifest(folder, NAME), load_file(folder / ARRAYS)
    weights = {view: Weights(*(arrays[f"{view}.{table}"] for table in Weights._fields)) for view in VIEWS}
    return {view: FormModel(manifest.parameters[view], weights[view]) for view in VIEWS}, manifest.fingerprint


def view_of(signs: Signs) -> str:
    return VIEWS["notes" not in signs.whole]


class Known(NamedTuple):
    """A stretch whose label is known."""

    first: int
    label: str
    themes: Sequence[str] = ()
    """Those that it may be made of; none for any."""


def known(form: str, parts: Sequence[Known], count: int, slack: int = 0) -> list[Node]:
    names: list[str] = []
    starts: list[np.ndarray | None] = []
    units = np.arange(count)
    for (first, label, themes), stop in zip(parts, [*(part.first for part in parts[1:]), count], strict=True):
        fitting = (
            name for name, kind in KINDS.items() if kind.label == label and kind.theme in (themes or [kind.theme])
        )
        kinds = [name.removeprefix(f"{form}.") for name in fitting if name.startswith(form)]
        if form == "ternary" and label == "middle":
            kinds = kinds[-1:] if stop == count else kinds[:1]
        names += [kind + "?" * (at % 2) for at, kind in enumerate(kinds)]
        starts += [
            np.abs(units - first) <= slack * bool(first),
            *[(units > first) & (units < stop)] * (len(kinds) - 1),
        ][: len(kinds)]
    return chain(form, names, starts)
