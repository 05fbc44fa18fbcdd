"""Places a timed account by its clock: a point such as "1:44 Development" starts its part, and sets the pace."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ritornello.guide.placing.cells import Cells, changes, opening
from ritornello.guide.placing.evidence import Said
from ritornello.guide.prose import times_of
from ritornello.guide.records import Ref
from ritornello.music.sections import CLASSICAL_NAMES, SONATA_LABELS, pattern_of

NAMES = "|".join(f"(?P<{label}>{pattern_of(CLASSICAL_NAMES[label])})" for label in SONATA_LABELS)
OPENER = re.compile(
    rf"(?i)[\W\d]*(?:at [\W\d]+)?(?:the )?(?P<before>repeat(?:ed| of)? (?:the )?)?(?:{NAMES})\b"
    r"(?! ends| closes| continues|['’]s)"
    r"(?P<after>\W{1,3}(?:(?:is|now|then|played|heard|starts|begins) ){0,3}(?:again|repeat|(?:second|2nd) time)"
    r"|[\W\d]*$)?"
)
"""A point that leads with the name of a part. What stands before or after it may say that this is the repeat."""
FEWEST_LISTED = 3
SLOWEST = 1.4
"""A part that takes so much longer for each bar than another has a tempo of its own, or a repeat that is not told."""


class Mark(NamedTuple):
    cell: int
    opens: bool
    """A part."""
    is_repeat: bool


class Leg(NamedTuple):
    """From the point that opens a part until the next such."""

    point: int
    seconds: int
    cell: int
    is_repeat: bool = False


def marks(account: list[Said], cells: Cells) -> dict[Ref, Mark]:
    """For the sentences that the clock can place. Music that has its own seconds needs none of this."""
    if cells.ruler.unit == "seconds":
        return {}
    return _of_a_song(account, cells) if cells.is_song else _of_a_movement(account, cells)


def _of_a_song(account: list[Said], cells: Cells) -> dict[Ref, Mark]:
    """Its names come round again, so they tell only when they are listed in the order of its sections."""
    named = [
        (names[0].partition(" ")[0], said.ref)
        for said in account
        if times_of(said.sentence) and (names := said.sentence.states("section"))
    ]
    listed = [next(run) for _, run in groupby(named, lambda each: each[0])]
    starts = np.flatnonzero(changes(cells.label))[: len(listed)].tolist()
    if len(listed) < FEWEST_LISTED or [name for name, _ in listed] != cells.label[starts].tolist():
        return {}
    return {ref: Mark(cell, True, False) for (_, ref), cell in zip(listed, starts, strict=True)}


def _of_a_movement(account: list[Said], cells: Cells) -> dict[Ref, Mark]:
    if not (legs := list(_legs(account, cells))):
        return {}
    paces = [_pace(leg, following, cells) for leg, following in pairwise(legs)]
    quickest = min(paces, default=0)
    found = {}
    for leg, stop, pace in zip(legs, [*(leg.point for leg in legs[1:]), len(account)], [*paces, quickest], strict=True):
        is_steady = pace and (leg.is_repeat or (len(paces) > 1 and pace < SLOWEST * quickest))
        for at in range(leg.point, stop):
            ref, sentence, *_ = account[at]
            if at == leg.point:
                seconds = leg.seconds
                found[ref] = Mark(leg.cell, True, leg.is_repeat)
            elif is_steady and (times_of(sentence) or leg.is_repeat):
                seconds = next(iter(times_of(sentence)), seconds)
                if leg.cell <= (cell := leg.cell + round((seconds - leg.seconds) / pace)) < cells.count:
                    found[ref] = Mark(cell, False, leg.is_repeat and cell < _end_of_part(leg.cell, cells))
    return found


def _legs(account: list[Said], cells: Cells) -> Iterator[Leg]:
    last, reached = Leg(-1, -1, -1), -1
    for at, (_, sentence, _, heading) in enumerate(account):
        if not (times := times_of(sentence)) or times[0] <= last.seconds:
            continue
        if not times[0]:
            yield (last := Leg(at, 0, 0))
        elif found := OPENER.match(heading) or OPENER.match(sentence.text):
            label = next(label for label in SONATA_LABELS if found[label])
            starts = np.flatnonzero(opening(cells.part(label)))
            if len(starts) != 1:
                continue
            is_later_theme = label != "development" and sentence.states("theme")[:1] not in ([], ["first"])
            cell, goes_back = int(starts[0]), (found["before"] or found["after"] is not None) and not last.is_repeat
            if (cell > last.cell or goes_back) and not is_later_theme:
                yield (last := Leg(at, times[0], cell, is_repeat=cell <= reached))
        reached = max(reached, last.cell)


def _pace(leg: Leg, following: Leg, cells: Cells) -> float:
    """Seconds for each cell."""
    end = following.cell if following.cell > leg.cell else _end_of_part(leg.cell, cells)
    return (following.seconds - leg.seconds) / (end - leg.cell)


def _end_of_part(cell: int, cells: Cells) -> int:
    return cell + int(np.append(cells.label[cell:] != cells.label[cell], True).argmax())
