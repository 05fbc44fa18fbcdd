"""The ways in which a sentence names a movement, and the numbers that they may stand for. What they weigh is learnt."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ritornello.music.movements import CARDINALS, DANCE, ORDINALS, SLOW, TITLE, number_of

MOST = 15
LONGEST = 400
"""A movement that is named later in a sentence is not its subject."""
LONGEST_TITLE = 40
NUMERAL = r"(X{0,1}(?:IX|IV|VI{0,3}|I{1,3})|X|1[0-5]|[1-9])"
CUE = re.compile(
    rf"\b(?:(?P<ordinal>{'|'.join(ORDINALS[:MOST])}|[1-9](?:st|nd|rd|th))"
    rf"(?: and (?:last|final))?(?:,? (?:or )?(?:slow|{TITLE}))?[ -](?:movement|mvmt|mvt|movt|mov\b|piece|number)"
    rf"|(?:movement|mvm?t\.?|movt?\.?) ?(?P<number>(?-i:{NUMERAL})|{'|'.join(CARDINALS[:6])})"
    r"|(?P<first>(?:first|opening) allegro|opening movement"
    r"|(?:symphony|sonata|concerto|quartet|suite|work) (?:opens|begins|starts))"
    r"|(?P<last>(?:last|final|closing|concluding) (?:movement|allegro|presto|rondo|piece|number)|finale)"
    r"|(?:(?<=the )|^)(?P<elided>first|second|third|fourth|fifth)(?=[,:]| (?:the|we|is|has|opens|begins)\b)"
    rf"|(?P<slow>(?:slow|middle|central) movement)|(?P<name>{TITLE}))\b",
    re.I,
)
NUMBERED = re.compile(rf"""["“'(\[]*(?:(?i:no\.?|part|track) )?{NUMERAL}(?:[.):;](?: |--|—)| [-–—(]|\.?$)\s*""")
LISTED = re.compile(rf"\b{NUMERAL}\. (\D.*?)(?=\s{NUMERAL}\. |$)")
TITLE_WORD = re.compile(rf"\b(?:{TITLE})\b", re.I)
COUNT = re.compile(r"\b(two|three|four|five|six|seven)[ -](?:\w+ )?(?:movements?|pictures|tableaux)\b")
GENRES = ("symphon", "concerto", "sonata", "quartet", "suite", "piano", "soloist", "orchestra", "mozart", "rondo")
COMMON = (2, 3, 4, 5)
SIGNS = len(GENRES) + 4 + 6 * len(COMMON)
KINDS = ("ordinal", "number", "first", "last", "elided", "slow", "slow name", "dance", "other name", "roman", "arabic")


class Naming(NamedTuple):
    kind: str
    start: int
    end: int
    word: str


class Plan(NamedTuple):
    """What the texts about one work say of its movements as a whole."""

    stated: dict[str, int]
    """The movement that a name, such as "andante" or "last", stands for."""
    signs: list[float]
    """Of how many movements there are, and in which order."""

    def numbers(self, naming: Naming) -> tuple[int, int]:
        """The one that it says outright, and the one that some text gives it. 0 for none."""
        found = 1 if naming.kind == "first" else number_of(naming.word), self.stated.get(_name(naming), 0)
        return found if max(found) <= MOST else (0, 0)


def namings(text: str) -> list[Naming]:
    found = []
    if numbered := NUMBERED.match(text):
        found.append(Naming("arabic" if numbered[1].isdecimal() else "roman", 0, numbered.end(), numbered[1]))
    for cue in CUE.finditer(text, 0, LONGEST):
        kind, word = next((kind, word.lower()) for kind, word in cue.groupdict().items() if word)
        if kind == "name":
            kind = "last" if word == "finale" else _kind_of_name(word)
        found.append(Naming(kind, cue.start(), cue.end(), word))
    return found


def titled(text: str) -> int:
    """The number of the movement that a heading names outright, as "II. Andante" and "Third movement" do; or 0."""
    found = namings(text[:LONGEST_TITLE])
    if found and found[0].kind in ("ordinal", "number") and found[0].start < 4:
        number = number_of(found[0].word)
    else:
        number = next((number for number, _ in _titles(text, found) if found[0].kind == "roman"), 0)
    return number if number <= MOST else 0


def headed(heading: str) -> int:
    """The same, where it may follow the name of the work, as in "Sonata in C: II. Andante"."""
    clauses = re.split(r"[,:(] ?| [-–—] ", heading[:LONGEST])
    numbers = set(map(titled, clauses)) - {0}
    return numbers.pop() if len(numbers) == 1 else 0


def read_plan(texts: Sequence[str], named: Sequence[list[Naming]]) -> Plan:
    """From lists of movements, and from sentences such as "The second movement is a scherzo"."""
    titles = [title for text, found in zip(texts, named, strict=True) for title in _titles(text, found)]
    pairs = Counter((_name(each), number) for number, title in titles for each in namings(title)[:2])
    stated = {name: number for (name, number), _ in reversed(pairs.most_common()) if name}
    whole = " ".join(texts).lower()
    counts = Counter(map(number_of, COUNT.findall(whole)))
    kinds = Counter(naming.kind for found in named for naming in found)
    ordinals = Counter(number_of(each.word) for found in named for each in found if each.kind in ("ordinal", "number"))
    titled = Counter(number for number, _ in titles)
    amounts = [*map(whole.count, GENRES), *(kinds[kind] for kind in ("dance", "last", "slow", "slow name"))]
    amounts += [each[number] for each in (counts, ordinals, titled) for number in COMMON]
    places = [stated.get(name) == number for name in ("last", "slow", "dance") for number in COMMON]
    return Plan(stated, [*(math.log1p(min(amount, 8)) for amount in amounts), *map(float, places)])


def _kind_of_name(word: str) -> str:
    return "slow name" if re.fullmatch(SLOW, word) else "dance" if re.fullmatch(DANCE, word) else "other name"


def _name(naming: Naming) -> str:
    return naming.kind if naming.kind in ("last", "slow", "dance") else naming.word * naming.kind.endswith("name")


def _titles(text: str, found: list[Naming]) -> Iterator[tuple[int, str]]:
    """The numbers that a sentence gives to titles."""
    if found and found[0].kind in ("roman", "arabic"):
        listed = [each[:2] for each in LISTED.findall(text[:LONGEST])] or [(found[0].word, text[found[0].end :])]
        for number, title in listed:
            if TITLE_WORD.search(" ".join(title.split()[:3])):
                yield number_of(number), title[:60]
    elif found and found[0].kind in ("ordinal", "number") and found[0].start < 70:
        title = text[found[0].end : found[0].end + 45]
        yield number_of(found[0].word), re.split(r"\b(?:and|but|to|of|than|follow\w*)\b|;", title)[0]
