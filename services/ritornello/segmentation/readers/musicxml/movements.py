"""Where one movement ends and the next begins. MusicXML has no mark for it, so it is read from the page."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ritornello.music.movements import DANCE, OTHER_FORM, OTHER_TEMPO, SLOW
from ritornello.segmentation.readers.notation.score import NEGLIGIBLE, Measure, Score

FORM = f"{DANCE}|{OTHER_FORM}|roman[zc][ea]"
TITLE = rf"(?:(?:Molto|Poco|Un poco|Sehr|Tempo di) )?(?:(?P<form>{FORM})|{SLOW}|{OTHER_TEMPO})"
NUMBERED = rf"(?:[IVX]{{1,4}}|\d)[.:) ] *(?:{TITLE}|(?:Movement|Satz)\b)|\d(?:nd|rd|th) Mov|Movement (?:\d|[IVX]+\b)"
CONTINUATION = rf"Trio|Minore|Maggiore|Alternativo|Coda|Var|Double|(?:{FORM})\w* (?:II|2)\b"
SHORTEST = 12
SHORTEST_UNMARKED = 64
"""Fewer bars than this before a new tempo and metre are a slow introduction."""


@dataclass(slots=True)
class Marks:
    """What stands at the start of a bar."""

    bar_line: str = ""
    """The style of the one before it."""
    timed: bool = False
    words: list[str] = field(default_factory=list)

    def saying(self, pattern: str) -> re.Match[str] | None:
        return next(filter(None, (re.match(pattern, words, re.I) for words in self.words)), None)

    @property
    def title(self) -> str:
        return found.string if (found := self.saying(NUMBERED) or self.saying(TITLE)) else ""


def find_starts(score: Score, marks: Mapping[int, Marks]) -> list[int]:
    """The first measure of each movement."""
    measures, starts = score.measures, [0]
    ringing = {
        note.measure
        for note in score.notes
        if note.measure + 1 in marks and note.offset + note.duration > measures[note.measure].metre.length - NEGLIGIBLE
    }
    for index in sorted(marks.keys() & range(1, len(measures))):
        rested = index - starts[-1] >= SHORTEST_UNMARKED and index - 1 not in ringing and bool(score.notes)
        # A title that is printed above the page may hang on any of the first bars.
        drawn = marks[index].bar_line or marks[index].timed or measures[index - 1].closes
        shortest = 2 if drawn or measures[index].number <= 1 else SHORTEST
        if index - starts[-1] >= shortest and _begins(measures[index - 1], measures[index], marks[index], rested):
            starts.append(index)
    return starts


def _begins(last: Measure, first: Measure, marks: Marks, rested: bool) -> bool:
    if first.ending or first.coda or marks.saying(CONTINUATION):
        return False
    if marks.saying(NUMBERED):
        return True
    title = marks.saying(TITLE)
    if first.number <= 1 < last.number:
        return marks.bar_line == "light-heavy" or marks.timed or bool(title)
    if not title or last.fine:
        return False
    fresh = first.metre != last.metre or (marks.timed and rested)
    if last.closes or last.jump:
        return fresh or bool(title["form"])
    # Converters lose the final bar line. A double bar is a change within a movement.
    return marks.bar_line == "light-heavy" or (not marks.bar_line and fresh and rested)
