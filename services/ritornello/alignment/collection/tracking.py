"""How likely each sentence is to be about the work, from the heading above it and the works named before it."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ritornello.alignment.collection import sections
from ritornello.alignment.collection.index import Index
from ritornello.alignment.collection.naming import Names
from ritornello.alignment.collection.ownership import Ownership
from ritornello.alignment.collection.words import sounds
from ritornello.alignment.readers.layout import MINOR_HEADING

DATED = re.compile(r"\b1[789]\d\d\b")
"""Such a heading starts another letter or review."""
ENTRY = re.compile(r"^[A-Z][^.]{0,90}\(1[5-9]\d\d\)")
"""A paragraph that starts with a title and its year turns to that work."""
MOVEMENT = sounds("movement")
REACH = 15_000
"""How many characters after it was last named a work may still be the subject, with no heading to say so."""
FEATURES = (
    "bias",
    "distance from the name",
    "headings since",
    "other works since",
    "other composers since",
    "named as a paragraph opens",
    "under the heading of another work",
    "other works beside the name",
    "its share of the names nearby",
    "named again before any other",
    "its kind or its movements named since",
    "the composer's share",
    "describes since the name",
)


class Candidates(NamedTuple):
    headed: np.ndarray
    """The sentences under a heading that names the work."""
    trailing: np.ndarray
    """The others that follow its name closely enough."""
    features: np.ndarray
    """FEATURES for each of those."""


def candidates(index: Index, names: Names, ownership: Ownership, reach: int) -> Candidates:
    count = len(index)
    everything = np.arange(count)

    def column(values: Mapping[int, float]) -> np.ndarray:
        filled = np.zeros(count)
        filled[list(values)] = list(values.values())
        return filled

    def marked(places: Iterable[int]) -> np.ndarray:
        return column(dict.fromkeys(places, 1))

    def between(values: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        sums = np.concatenate([[0], np.cumsum(values)])
        return sums[np.clip(end, 0, count)] - sums[np.clip(start, 0, count)]

    sure, others = column(names.ours), marked(names.others)
    headed = sections.of_the_work(index, names, ownership)
    last = np.maximum.accumulate(np.where(sure > 0, everything, -1))
    at = np.flatnonzero(~headed & (last >= 0) & (index.offsets[:-1] - index.offsets[last] < reach))
    openings = at[(index.opening[at] == at) & (sure[at] == 0)].tolist()
    dated = [place for place in openings if (DATED if index.levels[place] else ENTRY).search(index.text(place))]
    stops = marked([*names.stops, *dated]) + (index.levels > 0) * others
    at = at[~headed[last[at]] & (between(stops, last[at] + 1, at + 1) == 0)]
    name = last[at]

    def since(values: np.ndarray) -> np.ndarray:
        return np.log1p(between(values, name + 1, at + 1))

    named = np.append(np.flatnonzero(sure + others), count - 1)
    nearby = between(sure, at - 30, at + 31)
    columns = [
        np.ones(len(at)),
        np.log1p((index.offsets[at] - index.offsets[name]) / 1000),
        since((index.levels > 0) & (index.levels < MINOR_HEADING)),
        since(others),
        since(marked(ownership.others.tolist())),
        name - index.opening[name] < 2,
        sections.of_other_works(index, names)[at],
        np.log1p(between(others, name - 2, name + 1)),
        nearby / (nearby + between(others, at - 30, at + 31) + 1),
        sure[named[np.minimum(named.searchsorted(at, "right"), len(named) - 1)]],
        since(marked([*names.generic, *index.having(MOVEMENT).tolist()])),
        column({place: ownership.share(place) for place in names.ours})[name],
        between(index.describes, name, at + 3) / (at + 3 - name),
    ]
    return Candidates(np.flatnonzero(headed), at, np.column_stack(columns))
