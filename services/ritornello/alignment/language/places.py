"""Facts that name a place in the music outright, and whether two of them name the same one."""

from collections.abc import Iterable

from ritornello.alignment.language.facts import Fact, span

KINDS = ("bars", "time", "section", "variation")
SLACK = {"bars": 0, "time": 5}


def same(one: Fact, other: Fact) -> bool:
    """Ranges must overlap, and "the chorus" may be any chorus."""
    if one.kind != other.kind:
        return False
    if one.kind in SLACK:
        (start, end), (other_start, other_end) = span(one), span(other)
        return max(start, other_start) - min(end, other_end) <= SLACK[one.kind]
    (name, _, which), (other_name, _, other_which) = one.value.partition(" "), other.value.partition(" ")
    return name == other_name and (which == other_which or not which or not other_which)


def among(fact: Fact, others: Iterable[Fact]) -> bool:
    return any(same(fact, other) for other in others)
