"""Lines that name a section: `[Verse 2]`, `Intro: C G`, `Repeat chorus x2`, `Solo (same as verse)`."""

import re
from typing import NamedTuple

from ritornello.music.sections import SONG_NAMES, pattern_of
from ritornello.segmentation.readers.sheets.tokens import TIMES, IsChord, chord_line, times_in

ANY = "|".join(map(pattern_of, SONG_NAMES.values()))
MAIN = r"(?=pre|post|chorus|verse|refr|bridge|intro|outro|solo|coro|estribillo|strophe|couplet|interlude)"
AGAIN = r"repeat|back to|go to|to|then|and|one more|play|sing|rpt\.?|repetir|repete|wiederhol(?:e|ung)"
AGAIN_AFTER = r"(?i:\b(?:wiederhol(?:en|t|ung)|wdh|repeated)\b)"
FILLER = r"an?|the|start of|final|last|first|second|third|\d(?:st|nd|rd|th|\.)|half|double|quiet|soft|short|full|alt\.?"
NUMBER = r"\d\d?[a-d]?(?! ?(?:[x×]|times|bars))|(?-i:I{1,3}|IV|VI?)|one|two|three|four|five"
NAME = (
    rf"(?i)(?:(?P<again>(?:(?:{AGAIN}):? ){{1,3}})|)(?P<name>(?:(?:(?:{FILLER}) ){{1,3}}{MAIN}|(?(again){MAIN}))"
    rf"(?:(?:part|section|teil|verse|chorus|theme|(?:riff|solo|intro)(?= .:)) (?-i:[A-D])\d?(?=$|:| \(| x)"
    r"|(?:part|section|teil)(?= \d)|[a-d][- ](?:part|section|teil)"
    rf"|(?:{ANY})(?:(?: ?/ ?| )(?:{ANY})(?![^\W\d_]))?)(?: ?#?(?:{NUMBER}))?)(?![\w'’])"
)
LIKE = r"(?i)\b(?:as|like|over|of|see|on) (?:the |in )?(.{1,30})|\b(\w+(?: \d)?) (?:chords|progression)|= ?(.{1,30})"
LETTER_MARK = r"[A-H](?:[1-4]|['′]{1,2})?"
ORNAMENTS = " \t-–—=*#_~>/"


class Cue(NamedTuple):
    name: str
    times: int = 1
    again: bool = False
    """It only recalls: what follows is another stanza."""
    like: str = ""
    """The section whose chords it has."""
    rest: str = ""
    """The chords or words after it on its line."""
    segno: bool = False
    then: str = ""
    """A direction such as D.C. below a stanza that has no chords of its own to carry it."""


def read_cues(line: str, is_chord: IsChord) -> list[Cue]:
    """The sections that a line names, if the names are known ones."""
    text = line.lstrip(ORNAMENTS).rstrip(" \t=*_~").replace("**", "")
    if enclosed := re.match(r"[\[(<{]\s*+([^\[\]<>{}]{1,80}?)\s*(?:[\]>}]|\)(?!\]))(?<!\(\))[:*]?(.*)", text):
        inside, after = enclosed.groups()
        cues = _in_a_row(inside) or _named(inside, is_chord, enclosed=text[0] != "(")
        return [*cues[:-1], _followed(cues[-1], f"{cues[-1].rest} {after}", is_chord)] if cues else []
    return _in_a_row(text) or _named(text, is_chord, enclosed=False)


def marked_cue(name: str, rest: str, is_chord: IsChord) -> Cue:
    """The cue for any name that its place or its brackets mark as a heading."""
    return _followed(Cue(re.sub(rf" \(?{TIMES}\)?$", "", name.strip()), times_in(name)), rest, is_chord)


def read_order(text: str) -> list[Cue]:
    """The sections of a running order such as "Verse 1, Chorus x2", "V1 C V2 C" or "AABA"."""
    if re.fullmatch(r"(?:[A-H][1-4']?){2,}", text):
        text = " ".join(re.findall(r"[A-H][1-4']?", text))
    text = re.sub(r"(?<=[A-Z\d])(?=x\d)", " ", text)
    separator = r"[,;|>→]|[-–] " if re.search(r"[,;|>→]|[-–] ", text) else rf"-(?![Cc]ho)|\s(?!\d|\(?{TIMES})"
    return [marked_cue(part.strip(" -"), "", bool) for part in re.split(separator, text) if part.strip(" -")]


def _named(text: str, is_chord: IsChord, enclosed: bool) -> list[Cue]:
    if not (named := re.match(NAME, text)):
        return []
    rest = text[named.end() :]
    cue = _followed(Cue(named["name"], again=bool(named["again"])), rest.lstrip(ORNAMENTS + ":.,;"), is_chord)
    if rest.lstrip().startswith(":") or not cue.rest or chord_line(cue.rest, is_chord):
        return [cue]
    return [cue._replace(rest="", times=times_in(rest))] if enclosed else []


def _in_a_row(text: str) -> list[Cue]:
    """Such as "Repeat verse 1 and chorus"."""
    parts = re.split(r", ?(?:then )?| (?:and|then|&|\+|-|–|->|>|→) ", text, maxsplit=40)
    cues = [_named(part, lambda _: False, enclosed=False) for part in parts] if len(parts) > 1 else [[]]
    if not all(cue and not cue[0].rest and re.match(f"(?i){MAIN}", cue[0].name) for cue in cues):
        return []
    return [cue._replace(again=True) for (cue,) in cues]


def _followed(cue: Cue, rest: str, is_chord: IsChord) -> Cue:
    """Sort what follows a name into how often, like what, and the rest."""
    rest = rest.strip().rstrip(":") if not rest.rstrip().endswith("|:") else rest.strip()
    if any(token.kind == "chord" for token in chord_line(rest, is_chord) or ()):
        if counted := re.match(rf"\(?{TIMES}\)?:?", rest):
            return cue._replace(times=times_in(counted[0]), rest=rest[counted.end() :])
        return cue._replace(rest=rest)
    if re.search(AGAIN_AFTER, rest):
        cue, rest = cue._replace(again=True), re.sub(AGAIN_AFTER, "", rest)
    like = re.search(LIKE, rest[:200])
    source = re.match(NAME, like[like.lastindex or 0]) if like else None
    words = re.sub(
        rf"\([^()]{{0,80}}\)|\[[^\[\]a-z]*[a-z ]{{4,80}}\]|{TIMES}|(?i:again|\d\d? bars|to fade|and fade)", "", rest
    )
    if source or not any(character.isalpha() for character in words):
        times = times_in(re.sub(r"(?i)repeat", "", rest))
        return cue._replace(times=max(cue.times, times), like=source["name"] if source else cue.like, rest="")
    return cue._replace(rest=rest)
