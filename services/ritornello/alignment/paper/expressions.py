"""Passage expressions: the nouns that point to a stretch of the music."""

import json
from collections.abc import Sequence
from pathlib import Path

from ritornello.alignment.options import SHIPPED
from ritornello.runtime.models import locate, read_manifest

NAME = "expressions"
KIND = "passage-expressions"
LISTS_FILE = "expressions.json"


def load(models: Path | None = None) -> dict[str, list[str]]:
    """The list that each filter gave, in the order found."""
    folder = locate(NAME, SHIPPED, models)
    read_manifest(folder, KIND)
    return json.loads((folder / LISTS_FILE).read_bytes())


def find(words: Sequence[str], expressions: frozenset[str]) -> list[str]:
    """The expressions among the words, a plural counting as its singular."""
    singulars = (word if word in expressions else word.removesuffix("s") for word in words)
    return [word for word in dict.fromkeys(singulars) if word in expressions]


def merge(found: Sequence[Sequence[str]]) -> list[range]:
    """Units of sentences: one without an expression joins the one before, and leading ones join the first with one."""
    starts = [index for index, expressions in enumerate(found) if expressions] or list(range(len(found)))
    return [range(start, end) for start, end in zip([0, *starts[1:]], [*starts[1:], len(found)], strict=True)]
