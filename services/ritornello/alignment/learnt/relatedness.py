"""Signs that two texts are about the same music at all. Any two accounts begin, go on and end alike."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from ritornello.alignment.collection.names.composers import named_in
from ritornello.alignment.learnt.ensemble import Head
from ritornello.alignment.learnt.profile import GROUPS, STATED, Profile, Profiler
from ritornello.alignment.learnt.rounds import Verdict
from ritornello.alignment.learnt.signals import CENTRED, LONGEST, Signals
from ritornello.alignment.results.findings import Text
from ritornello.runtime.numerics import sigmoid, unit

RARE = 0.6
_NAME = re.compile(r"""(?<=[ "'(“‘])[A-ZÀ-Þ]\w{3,5}""")


class Subjects(NamedTuple):
    """What a text names. Composers and keys come the commonest first, and among equals the earliest."""

    composers: list[str]
    keys: list[str]
    names: set[str]
    """The first letters of the words that have a capital within a sentence."""


def subjects(text: Text) -> Subjects:
    readings = [reading for sentence in text for reading in (*sentence.headings, sentence)]
    composers = Counter(name for reading in readings for name in named_in(reading.text))
    keys = Counter(
        value for reading in readings for kind, value in reading.facts if kind == "key" and value[0].isupper()
    )
    names = {name.lower() for sentence in text for name in _NAME.findall(sentence.text, 2)}
    return Subjects([name for name, _ in composers.most_common()], [key for key, _ in keys.most_common()], names)


def signs(left: Profile, right: Profile, verdict: Verdict, profiler: Profiler) -> np.ndarray:
    cosines = left.embeddings @ right.embeddings.T
    ours, theirs = set().union(*left.mentions), set().union(*right.mentions)
    common = [(GROUPS[mention[0]], profiler.rarity(mention)) for mention in sorted(ours & theirs)]
    counts = Counter(group for group, _ in common)
    rarities = np.array([rarity for group, rarity in common if group == "stem"])
    sizes = [Counter(GROUPS[group] for group, _ in side) for side in (ours, theirs)]
    words = np.sqrt(sizes[0]["stem"] * sizes[1]["stem"]) + 5
    chances = sigmoid(verdict.odds)
    return np.array(
        [
            *np.log(np.minimum(cosines.shape, LONGEST)),
            np.log(min(words, 500)),
            sigmoid(np.append(left.aside, right.aside)).mean(),
            unit(left.embeddings.sum(axis=0)) @ unit(right.embeddings.sum(axis=0)),
            unit(left.gists.sum(axis=0)) @ unit(right.gists.sum(axis=0)),
            cosines.max(),
            cosines.max(axis=1).mean(),
            cosines.mean(),
            chances.max(),
            chances.max(axis=1).mean(),
            np.sqrt((rarities**2).sum() / words),
            np.log1p((rarities > RARE).sum()),
            np.log1p(counts["phrase"]),
            *(np.log1p(counts[kind]) for kind in STATED[:3]),
            *(np.log1p(min(size[kind] for size in sizes) - counts[kind]) for kind in STATED[:3]),
        ]
    )


def particulars(left: Profile, right: Profile, commonplace: Head) -> list[float]:
    """How alike two texts are without the directions in which all writing on music varies, such as its style."""
    centred = (commonplace.standard(side.embeddings) for side in (left, right))
    ours, theirs = (unit(side - side @ commonplace.inner @ commonplace.inner.T) for side in centred)
    cosines = ours @ theirs.T
    return [
        unit(ours.sum(axis=0)) @ unit(theirs.sum(axis=0)),
        cosines.max(),
        cosines.max(axis=1).mean(),
        cosines.mean(),
    ]


def along_path(signals: Signals, verdict: Verdict) -> np.ndarray:
    """How far the path's cells stand out from the others."""
    return np.tensordot(verdict.vote, signals.inputs[..., CENTRED]) / np.sqrt(verdict.vote.sum())


def agreement(ours: Subjects, theirs: Subjects) -> list[float]:
    """How many names are shared and not, and whether each text has the other's chief composer or key, or neither."""
    shared = len(ours.names & theirs.names)
    found = np.log1p([shared, min(len(ours.names), len(theirs.names)) - shared]).tolist()
    for mine, yours in ((ours.composers, theirs.composers), (ours.keys, theirs.keys)):
        known = (mine[0] in yours) + (yours[0] in mine) if mine and yours else -1
        found += [float(known == 2), float(known == 0)]
    return found
