"""Words that say what to play next: `1st ending:`, `Repeat last line`, `Repeat from the top`."""

import re
from dataclasses import replace

from ritornello.music.movements import number_of
from ritornello.runtime import limits
from ritornello.segmentation.readers.sheets.song import Line, Song
from ritornello.segmentation.readers.sheets.tokens import TIMES, times_in

ENDING = r"(?i)[\s\[(*#]*([1-4](?:st|nd|rd|th|\.)|first|second|third) (?:ending|time bar)\b[\])*]*:?\**"
FROM_THE_TOP = (
    r"(?i)\W*(?:(?:repeat|again) from (?:the )?(?:top|start|beginning)|repeat (?:all|everything|(?:the )?whole song)"
    r"|(?:alles|von vorne?) wiederholen)\W*"
)
LAST_LINES = rf"(?i)\W*repeat (?:the )?last (?:(\w+) )?lines?\b\W{{0,9}}({TIMES})?\W*"
OTHER_REPEAT = (
    r"(?i)\W*repeat\b.{0,40}\b(?:lines?|bars?|chords?|part|section|from|first|last|above)\b|.*\bwiederholen\W*$"
)


def after_ending(song: Song, line: str) -> str:
    """What is left of the line once any numbered ending that it opens is taken in."""
    if not (ending := re.match(ENDING, line)):
        return line
    song.resume()
    song.ahead.ending = (number_of(ending[1]),)
    return line[ending.end() :]


def take_repeat(song: Song, number: int, line: str) -> bool:
    """Whether the line asks for a repeat that is understood."""
    if re.fullmatch(FROM_THE_TOP, line):
        song.direct("D.C.", alone=True)
        return True
    if (last := re.fullmatch(LAST_LINES, line)) and song.ends_in_chords:
        lines, count = song.stanzas[-1].lines, number_of(last[1] or "1")
        if 0 < count <= len(lines):
            again = lines[-count:]
            limits.CHORDS.check(count * (times := times_in(last[2] or "")))
            for _ in range(times):
                for each in again:
                    measures = [replace(measure, line=number) for measure in each.measures]
                    song.add(Line(number, measures, each.words), to=song.stanzas[-1])
            return True
    return False


def asks_for_repeat(words: str) -> bool:
    return bool(re.match(OTHER_REPEAT, words[:200]))
