"""Whom and what a whole text names, by which two texts are told to be about different music."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ritornello.alignment.collection.names.composers import named_in
from ritornello.alignment.text.reading import Reading

AGREEMENTS = 6
_NAME = re.compile(r"""(?<=[ "'(“‘])[A-ZÀ-Þ]\w{3,5}""")


class Subjects(NamedTuple):
    """What a text names. Composers and keys come the commonest first, and among equals the earliest."""

    composers: list[str]
    keys: list[str]
    names: set[str]
    """The first letters of the words that have a capital within a sentence."""


def of(text: Sequence[Reading]) -> Subjects:
    readings = [reading for sentence in text for reading in (*sentence.headings, sentence)]
    composers = Counter(name for reading in readings for name in named_in(reading.text))
    keys = Counter(
        value for reading in readings for kind, value in reading.facts if kind == "key" and value[0].isupper()
    )
    names = {name.lower() for sentence in text for name in _NAME.findall(sentence.text, 2)}
    return Subjects([name for name, _ in composers.most_common()], [key for key, _ in keys.most_common()], names)


def agreement(ours: Subjects, theirs: Subjects) -> list[float]:
    """How many names are shared and not, and whether each text has the other's chief composer or key, or neither."""
    shared = len(ours.names & theirs.names)
    found = np.log1p([shared, min(len(ours.names), len(theirs.names)) - shared]).tolist()
    for mine, yours in ((ours.composers, theirs.composers), (ours.keys, theirs.keys)):
        known = (mine[0] in yours) + (yours[0] in mine) if mine and yours else -1
        found += [float(known == 2), float(known == 0)]
    return found
