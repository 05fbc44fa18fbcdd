"""Facts that name a place in the music outright, and whether two of them name the same one."""

from collections.abc import Sequence

from ritornello.alignment.text.facts import Fact, span
from ritornello.alignment.text.reading import Reading

KINDS = ("bars", "time", "section", "variation")
MOST = 4
STRETCH = {"bars": 4, "time": 10}
"""How far a passage usually reaches beyond the bar or the second that is named."""
RECURRING = ("verse", "prechorus", "chorus", "refrain")


def of(sentence: Reading) -> list[Fact]:
    """The places that a sentence names, or else the heading just above it."""
    for reading in (sentence, *sentence.headings[-1:]):
        if found := [fact for fact in reading.facts if fact.kind in KINDS]:
            return found[:MOST]
    return []


def start(sentence: Reading, kind: str) -> int | None:
    """The first bar or second that a sentence names, or else the heading just above it."""
    named = (fact for reading in (sentence, *sentence.headings[-1:]) for fact in reading.facts if fact.kind == kind)
    return next((span(fact)[0] for fact in named), None)


def agreement(ours: Sequence[Fact], theirs: Sequence[Fact]) -> float:
    """From 1 for the same place to -1 for different ones; 0 when there is nothing to compare."""
    return max((_agreement(one, other) for one in ours for other in theirs if one.kind == other.kind), default=0)


def _agreement(one: Fact, other: Fact) -> float:
    if one.kind in STRETCH:
        (start, end), (other_start, other_end) = span(one), span(other)
        gap = max(start, other_start) - min(end, other_end)
        if gap > 0 and one.kind == "bars" and min((start, end), (other_start, other_end))[1] > min(start, other_start):
            return -1  # The earlier one says where it ends.
        return 1 if gap <= 0 else max(1 - 1.5 * gap / STRETCH[one.kind], -1)
    (name, _, which), (other_name, _, other_which) = one.value.partition(" "), other.value.partition(" ")
    if name != other_name:
        return -1
    if which == other_which and (which or name not in RECURRING):
        return 1
    if which and other_which and ("last" not in (which, other_which) or "1" in (which, other_which)):
        return -1
    return 0.4  # "The chorus" may be any chorus, and the last one may be the third.
