"""The forms, each as the parts that it may have and the order in which they come."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ritornello.music.sections import THEME_LABELS


class Kind(NamedTuple):
    """A part of one form."""

    label: str
    theme: str
    share: float
    """Its usual length, as a share of the movement without its repeats. 0 for that of a theme with variations."""


class Node(NamedTuple):
    kind: str
    after: tuple[int, ...]
    """The nodes that it may follow. START is the beginning, and one may follow itself."""
    last: bool
    starts: np.ndarray | None = None
    """Where it may begin, if that is known."""


START = -1
THEME_SHARES = dict(zip(THEME_LABELS, (0.1, 0.07, 0.14, 0.05), strict=True))
KINDS = {
    "sonata.introduction": Kind("introduction", "", 0.07),
    **{f"sonata.{theme}": Kind("exposition", theme, share) for theme, share in THEME_SHARES.items()},
    "sonata.development": Kind("development", "", 0.2),
    **{f"sonata.{theme} again": Kind("recapitulation", theme, share) for theme, share in THEME_SHARES.items()},
    "sonata.coda": Kind("coda", "", 0.1),
    "ternary.introduction": Kind("introduction", "", 0.05),
    "ternary.opening": Kind("opening", "", 0.35),
    "ternary.middle": Kind("middle", "", 0.3),
    "ternary.return": Kind("return", "", 0.3),
    "ternary.coda": Kind("coda", "", 0.08),
    "ternary.trio": Kind("middle", "", 0.45),
    "rondo.introduction": Kind("introduction", "", 0.05),
    "rondo.opening": Kind("opening", "", 0.13),
    "rondo.middle": Kind("middle", "", 0.19),
    "rondo.return": Kind("return", "", 0.13),
    "rondo.coda": Kind("coda", "", 0.13),
    "variations.theme": Kind("theme", "", 0),
    "variations.variation": Kind("variation", "", 0),
    "variations.coda": Kind("coda", "", 0.15),
    "binary.opening": Kind("opening", "", 0.42),
    "binary.middle": Kind("middle", "", 0.58),
    "none.opening": Kind("opening", "", 1),
}
# A part with ? may be absent, one with + may come again at once, and the movement may end after one with a full stop.
ORDERS = (
    "sonata: introduction?, first theme, transition?, second theme, closing?, development?, first theme again, "
    "transition again?, second theme again, closing again?, coda?",
    "ternary: introduction?, opening, middle, return, coda?",
    "ternary: opening, trio",  # Many files leave the da capo unmarked.
    "rondo: introduction?, opening, middle, return, middle, return., middle., return., middle, return, coda?",
    "variations: theme, variation, variation+, coda?",
    "binary: opening, middle",
    "none: opening",
)


def chain(form: str, parts: Sequence[str], starts: Sequence[np.ndarray | None] = ()) -> list[Node]:
    """From parts written as in ORDERS. Only a coda follows a full stop out of turn."""
    nodes, before, endings = list[Node](), [START], list[int]()
    for at, part in enumerate(parts):
        after = {*before, *[at] * part.endswith("+"), *(endings if part.startswith("coda") else [])}
        nodes.append(Node(f"{form}.{part.rstrip('?+.')}", tuple(sorted(after)), False, starts[at] if starts else None))
        before = [*before, at] if part.endswith("?") else [at]
        endings += [at] * part.endswith(".")
    return [node._replace(last=at in (*before, *endings)) for at, node in enumerate(nodes)]


CHAINS = [(form, chain(form, parts.split(", "))) for form, parts in (order.split(": ") for order in ORDERS)]
