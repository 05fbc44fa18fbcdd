"""Signs that two texts are about the same music at all. Any two accounts begin, go on and end alike."""

from collections import Counter

import numpy as np

from ritornello.alignment.learnt.heads.ensemble import Head
from ritornello.alignment.learnt.heads.profile import Profile, Profiler
from ritornello.alignment.learnt.heads.rounds import Verdict
from ritornello.alignment.learnt.heads.signals import CENTRED, LONGEST, Signals
from ritornello.alignment.text.mentions import GROUPS, STATED
from ritornello.runtime.numerics import sigmoid, unit

RARE = 0.6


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
