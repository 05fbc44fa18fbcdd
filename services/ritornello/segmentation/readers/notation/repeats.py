"""The order in which written bars are played: repeats, endings, D.C., D.S., Fine and Coda."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from ritornello.runtime import limits

LONGEST_DIRECTION = 80
JUMP = r"\b(?:(?P<capo>d\. ?c\b|dc\b|da ?capo)|d\. ?s\b|ds\b|dal ?segno)"
TIMES = r"\(?(?:(?:play|repeat) )?(?:[x×] ?(\d{1,9})|(\d{1,9}) ?(?:[x×]|times))\)?"
NO_SEGNO = "a D.S. has no segno before it, so it goes back to the start"


@dataclass(slots=True)
class Signs:
    """What a written bar says about where to go next."""

    # At the start of the bar.
    opens: bool = False
    section: bool = False
    """A repeat that nothing opened goes back to here, as after a double bar."""
    ending: tuple[int, ...] = ()
    """The passes that take the ending which begins here. Its later bars are not marked."""
    segno: bool = False
    coda: bool = False

    # At the end of the bar.
    closes: bool = False
    times: int = 0
    """How often the repeat around this bar is played in all, where that is stated."""
    to_coda: bool = False
    fine: bool = False
    jump: str = ""
    """`capo` or `segno`."""
    until: str = ""
    """Where the jump ends, if it says so: `fine`, `coda`, or the number of an ending."""

    after_jump: bool = False
    """The repeat that closes here is taken after a jump too. On a jump, it says so of every repeat."""
    names: dict[str, str] = field(default_factory=dict)
    """Where there are several, which `segno` or `coda` this is, and which one its `jump` or `to_coda` leads to."""

    def direct(self, words: str, name: str = "") -> bool:
        """Take in a direction such as "D.S. al Coda", "Fine" or "3x". False if the words are none."""
        text = " ".join(words.lower().split()).strip(" .") if len(words) <= LONGEST_DIRECTION else ""
        if jump := re.search(JUMP, text):
            self.jump = "capo" if jump["capo"] else "segno"
            goal = re.search(r"coda|fine|\d(?=(?:st|nd|rd|th|\.)? ?end)", text)
            self.until = goal[0] if goal else self.until
            self.after_jump |= bool(re.search(r"\b(?:con|with|mit) (?:r[ei]p|wied)", text))
            self._name("jump", name)
        elif text.strip("().") in ("fine", "fin", "il fine"):
            self.fine = True
        elif re.match(r"(?:to|al|alla|da) ?(?:coda|𝄌)", text):
            self.to_coda = True
            self._name("to_coda", name)
        elif text.strip("𝄌 ") == "coda" or text == "𝄌":
            self.coda = True
            self._name("coda", name)
        elif text in ("segno", "𝄋"):
            self.segno = True
            self._name("segno", name)
        elif times := re.fullmatch(TIMES, text):
            self.times = int(times[1] or times[2])
        else:
            return False
        return True

    def _name(self, sign: str, name: str) -> None:
        if name:
            self.names = {**self.names, sign: name}

    def hand_back(self, previous: "Signs") -> None:
        """Give the signs that end a bar to the bar before, when they were written after its bar line."""
        for sign in ("closes", "times", "to_coda", "fine", "jump", "until"):
            if value := getattr(self, sign):
                setattr(previous, sign, value)
                setattr(self, sign, type(value)())


class _Passage(NamedTuple):
    body: range
    endings: tuple[range, ...] = ()
    times: int = 1


def passes(text: str) -> tuple[int, ...]:
    """The passes that the label of an ending names, such as "1, 2" or "1.-3."."""
    spans = re.findall(r"(\d\d?)\.?(?: ?[-–] ?(\d\d?))?", text[:LONGEST_DIRECTION])
    return tuple(number for first, last in spans for number in range(int(first), int(last or first) + 1))


def unfold(bars: Sequence[Signs]) -> list[int]:
    """The indices of the bars as they are played.

    After a D.C. or D.S., repeats are not taken again and the last ending is played. Whatever is written after the
    jump, be it a coda or another movement, follows that return.
    """
    limits.BARS.check(len(bars))
    passages = list(_passages(bars))
    repeated = _with_repeats(bars, passages)
    last_heard = {bar: position for position, bar in enumerate(repeated)}
    jumps = sorted((position, bar) for bar, position in last_heard.items() if bars[bar].jump)
    if not jumps:
        return repeated
    roads = _Roads(bars, passages)
    order: list[int] = []
    cursor = 0
    for position, bar in jumps:
        if position >= cursor:
            order += repeated[cursor : position + 1] + roads.replay(bar)
            limits.BARS.check(len(order))
            cursor = position + 1
    order += repeated[cursor:]
    limits.BARS.check(len(order))
    return order


def without_segno(bars: Sequence[Signs]) -> int | None:
    """The index of a D.S. that has no sign to go back to."""
    first = next((index for index, bar in enumerate(bars) if bar.segno or bar.jump == "segno"), None)
    return None if first is None or bars[first].segno else first


def _passages(bars: Sequence[Signs]) -> Iterator[_Passage]:
    """The whole piece as stretches that are played once, and stretches that are repeated."""
    done = start = index = 0
    opened = False
    while index < len(bars):
        bar = bars[index]
        if bar.opens or (bar.section and not opened and not bar.ending):
            start, opened = index, bar.opens
        endings = _endings(bars, index) if bar.ending else ()
        if not endings and not bar.closes:
            index += 1
            continue
        body = range(min(start, index), index if endings else index + 1)
        index = (endings[-1] if endings else body).stop
        stated = max(sign.times for sign in bars[body.start : index])
        named = max((max(bars[ending.start].ending) for ending in endings), default=0)
        yield _Passage(range(done, body.start))
        yield _Passage(body, endings, max(named, stated or 2))
        done = start = index
        opened = False
    yield _Passage(range(done, len(bars)))


def _endings(bars: Sequence[Signs], start: int) -> tuple[range, ...]:
    """The run of endings from `start`, or none if no repeat leads back from the first."""
    endings: list[range] = []
    taken: set[int] = set()
    while start < len(bars) and bars[start].ending and taken.isdisjoint(bars[start].ending):
        taken.update(bars[start].ending)
        stop = start + 1
        while stop < len(bars) and not (bars[stop - 1].closes or bars[stop].ending or bars[stop].opens):
            stop += 1
        inside = bars[start + 1 : stop]
        followed = stop < len(bars) and bool(bars[stop].ending) and taken.isdisjoint(bars[stop].ending)
        jumps = any(bar.jump for bar in bars[start:stop])
        if not endings and not (bars[stop - 1].closes or (followed and not jumps)):
            return ()
        if endings and (jumps or not followed):
            length = next((count for count, bar in enumerate(inside, 1) if bar.section), len(endings[0]))
            return (*endings, range(start, min(stop, start + length)))
        endings.append(range(start, stop))
        start = stop
    return tuple(endings)


def _with_repeats(bars: Sequence[Signs], passages: list[_Passage]) -> list[int]:
    order: list[int] = []
    for body, endings, times in passages:
        limits.BARS.check(times)
        named = {number: ending for ending in endings for number in bars[ending.start].ending}
        for turn in range(1, times + 1):
            order += body
            if endings and turn < times:
                order += named.get(turn, endings[0]) if times in named else endings[0]
            elif endings:
                order += named.get(turn, endings[-1] if len(endings) > 1 else ())
            limits.BARS.check(len(order))
    return order


class _Roads:
    """Where each D.C. or D.S. leads."""

    def __init__(self, bars: Sequence[Signs], passages: list[_Passage]) -> None:
        self._bars = bars
        self._segnos = [index for index, bar in enumerate(bars) if bar.segno]
        self._fines = [index for index, bar in enumerate(bars) if bar.fine]
        # A coda sign that comes before the jump is the place to leave from.
        self._exits = sorted(index - (not bar.to_coda) for index, bar in enumerate(bars) if bar.to_coda or bar.coda)
        self._endings = [index for index, bar in enumerate(bars) if bar.ending]
        self._sections = [index for index, bar in enumerate(bars) if bar.section or bar.opens]
        self._named = {(sign, name): index for index, bar in enumerate(bars) for sign, name in bar.names.items()}
        self._repeated = {passage.body.start: passage for passage in passages if passage.times > 1 and passage.body}
        early = [
            ending
            for _, endings, times in passages
            for ending in endings
            if max(bars[ending.start].ending) < times and (ending != endings[-1] or len(endings) == 1)
        ]
        self._skipped = {index: ending.start for ending in early for index in ending}
        self._once = [index for index in range(len(bars)) if index not in self._skipped]

    def replay(self, jump: int) -> list[int]:
        """The bars that are heard again after the jump at the end of that bar."""
        segnos = bisect_right(self._segnos, jump) if self._bars[jump].jump == "segno" else 0
        start = self._segnos[segnos - 1] if segnos else 0
        if (named := self._named.get(("segno", self._bars[jump].names.get("jump", "")), jump + 1)) <= jump:
            start = named
        stop = self._stop(start, jump)
        turning = max(start, self._skipped.get(stop, stop))
        heard = self._once[bisect_left(self._once, start) : bisect_left(self._once, turning)]
        heard += range(turning, stop + 1)
        again = (index for first in heard for index in (*self._earlier_passes(first, jump, stop), first))
        return list(islice(again, limits.BARS.most + 1))

    def _earlier_passes(self, first: int, jump: int, stop: int) -> list[int]:
        """All but the last pass of a repeat that starts at `first`, if it is taken after this jump."""
        if not (passage := self._repeated.get(first)) or passage.body.stop > stop + 1:
            return []
        closing = (passage.endings or [passage.body])[0][-1]
        if not (self._bars[closing].after_jump or self._bars[jump].after_jump):
            return []
        played = _with_repeats(self._bars, [passage])
        return played[: len(played) - 1 - played[::-1].index(first)]

    def _stop(self, start: int, jump: int) -> int:
        """The last bar that is heard again."""

        def first(places: list[int], lowest: int = start) -> int:
            found = bisect_left(places, lowest)
            return min(places[found], jump) if found < len(places) else jump

        until = self._bars[jump].until
        if until.isdigit() and (opening := first(self._endings)) < jump:
            at = bisect_left(self._endings, opening)
            nearby = self._endings[at : at + int(until)]
            ending = next((index for index in nearby if int(until) in self._bars[index].ending), jump)
            if ending >= jump:
                return opening - 1
            marked = min(first(self._fines, ending), first(self._exits, ending))
            return marked if marked < jump else max(ending, first(self._sections, ending + 1) - 1)
        fine, leaving = first(self._fines), first(self._exits)
        coda = self._bars[jump + 1].names.get("coda", "") if jump + 1 < len(self._bars) else ""
        if start <= (named := self._named.get(("to_coda", coda), -1)) < jump:
            leaving = named
        if until == "coda" and leaving < jump:
            return leaving
        return fine if until == "fine" and fine < jump else min(fine, leaving)
