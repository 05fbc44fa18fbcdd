"""Signs that two texts are about the same music at all. Any two accounts begin, go on and end alike."""

from collections import Counter

import numpy as np

from ritornello.alignment.collection.names.composers import named_in
from ritornello.alignment.embeddings.vectors import unit
from ritornello.alignment.findings import Text
from ritornello.alignment.head import sigmoid
from ritornello.alignment.linking.profile import GROUPS, STATED, Profile, Profiler
from ritornello.alignment.linking.rounds import Verdict
from ritornello.alignment.linking.signals import LONGEST

RARE = 0.6


def subjects(text: Text) -> tuple[list[str], list[str]]:
    """The composers and the keys that a text names, the commonest first, and among equals the earliest."""
    readings = [reading for sentence in text for reading in (*sentence.headings, sentence)]
    composers = Counter(name for reading in readings for name in named_in(reading.text))
    keys = Counter(
        value for reading in readings for kind, value in reading.facts if kind == "key" and value[0].isupper()
    )
    return [name for name, _ in composers.most_common()], [key for key, _ in keys.most_common()]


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


def agreement(ours: tuple[list[str], list[str]], theirs: tuple[list[str], list[str]]) -> list[float]:
    """For composers and for keys: whether each text has the other's chief one, and whether neither has."""
    found = []
    for mine, yours in zip(ours, theirs, strict=True):
        known = (mine[0] in yours) + (yours[0] in mine) if mine and yours else -1
        found += [float(known == 2), float(known == 0)]
    return found
