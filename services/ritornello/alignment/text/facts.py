"""Reads what a sentence states about the music: bars, times, keys, themes, sections, instruments and markings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from ritornello.alignment.text import terms
from ritornello.alignment.text.look_backs import own_places
from ritornello.alignment.text.words import fold, words
from ritornello.music.keys import ACCIDENTAL, read_key
from ritornello.music.movements import CARDINALS, ORDINALS, number_of
from ritornello.music.sections import CLASSICAL_NAMES, SONG_NAMES, plain_names

T = TypeVar("T")


class Fact(NamedTuple):
    kind: str
    value: str

    def __str__(self) -> str:
        if self.kind == "time":
            return "{}:{:02}".format(*divmod(int(self.value), 60))
        patterns = {"bars": "bars {}" if "-" in self.value else "bar {}", "variation": "variation {}"}
        return (patterns | {"theme": "{} theme"}).get(self.kind, "{}").format(self.value)


_ORDINAL = rf"{'|'.join(ORDINALS)}|\d{{1,3}}(?:st|nd|rd|th)"
_CARDINAL = "|".join(CARDINALS)
_PARTS = terms.with_plurals(plain_names(CLASSICAL_NAMES))
_TERMS = {spelling: Fact("part", label) for spelling, label in _PARTS.items()} | {
    spelling: Fact(kind, value)
    for kind, table in terms.TERMS.items()
    for spelling, value in terms.spellings(table).items()
}
_THEMES = terms.spellings(terms.THEMES)
_THEME_NOUNS = terms.spellings(terms.THEME_NOUNS)
_SECTIONS = terms.with_plurals(plain_names(SONG_NAMES))

_TO = r"(?: ?[-–—]{1,2} ?| to | through | until )"
_BARS = re.compile(
    rf"\b(?:(?:bars?|measures?) |(?:mm|bb|ms|m|b)\. ?(?!\d{{4}})|mm )(\d{{1,4}}|{_CARDINAL})\b(?![:/]\d)"
    rf"(?:({_TO}| and )(?:bar |measure |m\. ?)?(\d{{1,4}}|{_CARDINAL})\b)?"
    rf"|(?<![\w-])({_ORDINAL}) (?:bar|measure)\b(?! of (?!the (?:movement|piece|song|work)))"
    r"|\((?!12-16)(\d{2,3})[-–](\d{2,3})\)"
)
_LENGTH = re.compile(
    rf"\b(?:last|final|closing|first|opening|next|for|after) (?:\d{{1,3}}(?:[-–]\d{{1,3}})?|{_CARDINAL}|few) "
    r"(?:bars|measures)\b"
)
"""A count of bars, which neither is a bar's number nor leads up to one: "in the last 3 bars two chords end it"."""
_LISTED_BARS = re.compile(
    r"(?!(?:[2369]-[48]|12-8|12-16)\b)(\d{1,3}) ?[-–] ?(\d{1,3})[:.)]? (?!min|bars|measures|years|time)"
)
"""As a point in someone's notes starts: "60-65 C minor"."""
_TIME = re.compile(rf"(?<![\d:])(?:(\d):)?(\d\d?)[:'′]([0-5]\d)\b(?! ?[ap]\.?m\b)(?:{_TO}\d\d?:\d\d)?")
_METRE = re.compile(r"(?<![\d/–-])([2-79]|12)[-/]([248]|16)(?![\d/-])")
_VARIATION = re.compile(rf"\bvar(?:iation |\. ?)(?:no\. ?)?(\d\d?|[ivx]{{1,4}}|{_CARDINAL})\b|\b({_ORDINAL}) variation")
_SECTION = re.compile(
    rf"\b(?:({_ORDINAL}|last|final|closing|opening) (?:(?!and |then )[a-z]+ )??"
    r"|(male|full|female|mixed|\w+(?= hook)(?<!the)) )?"
    rf"({'|'.join(sorted(_SECTIONS, key=len, reverse=True)).replace(' ', '[- ]')})\b"
    rf"(?: (\d|{_CARDINAL})\b(?![-:/]| (?:bars?|more|times?|last)\b)| (passage|theme|and orchestra|of|music|from)\b)?"
)
_KEY = re.compile(
    r"(\b(?:[Ii]n|into|to|key of|towards?|through|reaches) |\()?(?<![\w'’-])([A-G]|[b-g](?=[- ](?:flat|sharp|m[ai])))"
    rf"({ACCIDENTAL})?([- ][Mm](?:aj|in)(?:or\b|\b\.?)|m\b)?(?![\w'’#]|\.\w|-\w)"
    r"( (?:second|third|sixth|seventh|section|string)\b)?"
)
_ADJECTIVE = re.compile(r" (?!(?:is|was|now|then|returns|follows|and|to)\b)")
"""What follows "A major" when that is no key, as in "A major climax"."""
_DEGREE = re.compile(
    r"\b(?:(?:in|to|into|towards?|reaches|of) the (tonic|dominant|subdominant)\b(?! (?:seventh|chord|pedal|note))"
    r"|(tonic|dominant|subdominant|home) key|(relative m(?:aj|in)or))"
)


def read_facts(text: str) -> tuple[Fact, ...]:
    """Each fact once; those of one kind come in the order of the sentence."""
    plain = " ".join(fold(text).split())
    lower, tokens = plain.lower(), words(plain)
    present = set(tokens)
    numbered = any(map(str.isdigit, lower))
    facts = [*_keys(plain), *_themes(tokens), *look_up(tokens, _TERMS)]
    if numbered or not present.isdisjoint(("bar", "bars", "measure", "measures")):
        facts += _places(lower)
    if not present.isdisjoint(("tonic", "dominant", "subdominant", "home", "relative")):
        facts += [Fact("key", "".join(found).replace("home", "tonic")) for found in _DEGREE.findall(lower)]
    if not present.isdisjoint(("variation", "var")):
        numbers = (number_of(after or before) for after, before in _VARIATION.findall(lower))
        facts += [Fact("variation", str(number)) for number in numbers if number]
    if any(look_up(tokens, _SECTIONS)) or ("middle" in present and numbered):
        facts += _sections(lower)
    return tuple(dict.fromkeys(facts))


def look_up(tokens: Sequence[str], table: Mapping[str, T]) -> Iterator[T]:
    """What the table has for the words, a pair of words coming before either of them."""
    taken = False
    for word, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if taken:
            taken = False
        elif (pair := f"{word} {following}") in table:
            taken = True
            yield table[pair]
        elif word in table:
            yield table[word]


def span(fact: Fact) -> tuple[int, int]:
    """The first and last bar of a `bars` fact, or the second of a `time` twice."""
    first, _, last = fact.value.partition("-")
    return int(first), int(last or first)


def _places(text: str) -> Iterator[Fact]:
    text = _LENGTH.sub("a while", text)
    for found in own_places(_BARS, text):
        first, joint, last, ordinal, bare_first, bare_last = found.groups("")
        first, last = first or ordinal or bare_first, last or bare_last
        start, end = number_of(first), number_of(last)
        if end < start and first.isdigit() and last.isdigit():  # As in "126-27".
            end = int(first[: -len(last)] + last)
        if joint == " and " and end > start + 1:
            yield from (Fact("bars", str(start)), Fact("bars", str(end)))
        elif start:
            yield Fact("bars", f"{start}-{end}" if end > start else str(start))
    if (listed := _LISTED_BARS.match(text)) and int(listed[1]) < int(listed[2]):
        yield Fact("bars", f"{int(listed[1])}-{int(listed[2])}")
    for hours, minutes, seconds in (found.groups("") for found in own_places(_TIME, text)):
        yield Fact("time", str(int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)))
    for beats, unit in _METRE.findall(_BARS.sub("", text)):
        yield Fact("metre", f"{beats}/{unit}")


def _keys(text: str) -> Iterator[Fact]:
    for found in _KEY.finditer(text):
        lead, letter, sign, mode, other_thing = found.groups("")
        is_article = letter == "A" and found.start(2) <= 1 and _ADJECTIVE.match(text, found.end())
        is_key = len(mode) > 1 or (lead and (lead != "(" or len(sign) > 1))
        if is_key and not other_thing and not is_article:
            yield Fact("key", str(read_key(letter + sign + mode.rstrip("."), bare="")))


def _themes(tokens: Sequence[str]) -> Iterator[Fact]:
    for at, word in enumerate(tokens):
        if word in _THEME_NOUNS:
            # "Second principal theme" is the second, and "first movement theme" is no first theme.
            before = tokens[max(at - 2, 0) : at]
            named = [_THEMES[token] for token in before if token in _THEMES]
            if named and before[-1] not in ("movement", "the", "a", "of", "and", "this", "its", "s"):
                yield Fact("theme", named[0])
        elif word in ("transition", "codetta") or (
            word == "passage" and at and _THEMES.get(tokens[at - 1]) == "transition"
        ):
            yield Fact("theme", "closing" if word == "codetta" else "transition")


def _sections(text: str) -> Iterator[Fact]:
    for before, choir, name, after, other_thing in _SECTION.findall(text):
        if choir or (other_thing and not (before and other_thing in ("of", "from"))):
            continue
        which = {"last": "last", "final": "last", "closing": "last", "opening": 1}.get(before)
        which = which or number_of(before or after) or ""
        yield Fact("section", f"{_SECTIONS[name.replace('-', ' ')]} {which}".strip())
