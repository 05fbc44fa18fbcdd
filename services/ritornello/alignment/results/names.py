"""Finer names for the rows of a movement: a sonata's themes, a rondo's refrains and episodes, a set's variations."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from ritornello.alignment.results import parts
from ritornello.alignment.text.facts import Fact
from ritornello.music.sections import THEME_LABELS
from ritornello.runtime.numerics import viterbi

SURE = 0.35
"""The share that a theme or a cadenza must have of a row's chances."""
STATED = 2.0
"""What it adds to a name's chance, that a row's own words use it."""
CHANGE = 0.15
"""What it costs to go between refrain and episode."""
FRAME = (parts.SONATA[0], parts.SONATA[-1])
EPISODE = Fact("part", "middle")
WORDS = {Fact("section", "refrain"): "refrain", EPISODE: "episode"}


def name_rows(form: str, stages: Sequence[str], chances: np.ndarray, facts: Sequence[Sequence[Fact]]) -> list[str]:
    """`chances` has those of `parts.NAMES` for each row, and `facts` what its sentences and their headings state."""
    names = [""] * len(stages)
    body = [at for at, stage in enumerate(stages) if stage not in FRAME]
    if form == "sonata":
        for stage in ("exposition", "recapitulation"):
            rows = [at for at in body if stages[at] == stage]
            for at, name in zip(rows, _themes(chances[rows]), strict=True):
                names[at] = name
    elif form in ("rondo", "variations") and body:
        naming = _rondo if form == "rondo" else _variations
        for at, name in zip(body, naming(chances[body], [facts[at] for at in body]), strict=True):
            names[at] = name
    for name in ("trio", "cadenza") if form == "ternary" else ("cadenza",):
        for at in np.flatnonzero(_of(chances, name)[:, 0] > 1 - SURE).tolist():
            names[at] = name
    return names


def _of(chances: np.ndarray, *names: str) -> np.ndarray:
    return chances[:, [parts.NAMES.index(name) for name in names]]


def _themes(chances: np.ndarray) -> list[str]:
    gains = _of(chances, *THEME_LABELS)
    return [
        THEME_LABELS[theme] * bool(row[theme] > SURE) for row, theme in zip(gains, parts.in_order(gains), strict=True)
    ]


def _rondo(chances: np.ndarray, facts: Sequence[Sequence[Fact]]) -> list[str]:
    kinds = ("refrain", "episode")
    gains = _of(chances, *kinds) + _of(chances, "first theme", "second theme")
    for row, stated in zip(gains, facts, strict=True):
        said = Counter(WORDS.get(fact._replace(value=fact.value.partition(" ")[0])) for fact in stated)
        row += [STATED * said[kind] / (said[kinds[0]] + said[kinds[1]] or 1) for kind in kinds]
    names: list[str] = []
    episodes = 0
    for is_episode, run in groupby(viterbi(gains, CHANGE * (np.eye(2) - 1))):
        episodes += is_episode
        names += [f"episode {episodes}" if is_episode else "refrain" for _ in run]
    return names


def _variations(chances: np.ndarray, facts: Sequence[Sequence[Fact]]) -> list[str]:
    """A variation has the last number that an author gave. A look back at an earlier one changes nothing."""
    numbers = [[int(fact.value) for fact in stated if fact.kind == "variation"] for stated in facts]
    gains = _of(chances, "theme", "variation") + [(0, STATED * bool(own)) for own in numbers]
    names, number = [], 0
    for is_variation, own in zip(parts.in_order(gains), numbers, strict=True):
        number = min((each for each in own if each > number), default=number) if is_variation else 0
        names.append(f"variation {number or ''}".strip() if is_variation else "theme")
    return names
