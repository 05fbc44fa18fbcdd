"""The work that a user asks for, under all the names known for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ritornello.alignment.collection.names import composers, mentions
from ritornello.alignment.collection.names.mentions import Mention
from ritornello.alignment.collection.words import STOP_WORDS, WORD, sounds

Title = tuple[str, ...]
"""The sounds of its words, without the small ones."""

CATALOGUE = Path(__file__).with_name("works.txt")
FACTS = ("kind", "forces", "number", "key", "catalogue")
NOT_OF_A_TITLE = frozenset(
    sounds("theme symphonic tone orchestra orchestral solo major minor after opera ballet act movement st saint")
)
COMPOSER_FIRST = re.compile(r"(.{2,40}?)(?::|\s[-–—]\s|['’]s\s)(.+)")
COMPOSER_LAST = re.compile(r"(.+)(?<!theme),? by (.{2,40})", re.I)
MOVEMENT = re.compile(r"\b(?:first|second|third|fourth|last|slow|\d\w\w) (?:movement|mvt)\b", re.I)
PARTING = re.compile(r"""[()\[\]"“”:;]""")
SERIES = re.compile(r"^(?:op|k|d|bwv|hwv|rv|woo|hob)")
SERIES_NUMBER = re.compile(r"\b(?:no|nr)\b|#|\d", re.I)
DISTINCTIVE = 9
"""A word of this many sounds, such as Zarathustra, stands for the whole title."""


@dataclass(frozen=True)
class Work:
    composer: str
    facts: Mention
    titles: frozenset[Title] = frozenset()
    shared_key: bool = False
    """Whether the composer wrote another work of this kind in this key."""
    shared_title: bool = False
    """Whether the title is that of a series, as with the Hungarian Rhapsodies."""

    def agreement(self, mention: Mention) -> int:
        """Above 0 if the mention is of this work, below 0 if of another, and 0 if it could be of either."""
        ours = self.facts
        if any(
            mine and theirs and mine != theirs
            for mine, theirs in ((ours.kind, mention.kind), (ours.forces, mention.forces))
        ):
            return -2
        votes = _vote(ours.catalogue, mention.catalogue) * 2
        if ours.kind and mention.kind:
            # "Sonata No. 3" is for the piano, unless it says otherwise.
            numbered_apart = ours.kind in ("sonata", "concerto") and ours.forces not in ("", "piano", mention.forces)
            votes += min(_vote(ours.number, mention.number), 0 if numbered_apart else 1)
            votes += min(_vote(ours.key, mention.key), 0 if self.shared_key else 1)
            if not ours.number and not self.titles and votes >= 0:
                votes += bool(ours.forces and mention.forces) or not any(ours[1:5])
        return votes

    def with_facts(self, other: Mention) -> "Work":
        facts = {field: getattr(self.facts, field) or getattr(other, field) for field in FACTS}
        return replace(self, facts=Mention(**facts))

    def with_titles(self, titles: frozenset[Title]) -> "Work":
        return replace(self, titles=self.titles | titles)


def readings(name: str) -> Iterator[Work]:
    """The ways to take a name, likeliest first: in "Farrenc Nonet" nothing marks the composer."""
    name = " ".join(MOVEMENT.sub(" ", name).split()).strip(", ")
    for composer, rest in _splits(name):
        work = _looked_up(_parse(composer, rest))
        if work.composer:
            identified = bool(work.titles or work.facts.kind or work.facts.catalogue)
        else:
            identified = bool(work.titles) and not any(work.facts[2:5])
        if identified:
            yield work


def titles_in(text: str) -> frozenset[Title]:
    parts = PARTING.split(mentions.without_facts(text))
    titles = {tuple(word for word in sounds(part) if word not in NOT_OF_A_TITLE) for part in parts}
    return frozenset(titles - {()})


def short_forms(titles: frozenset[Title]) -> frozenset[Title]:
    longest = {(max(title, key=len),) for title in titles if len(title) > 1}
    return titles | {title for title in longest if len(title[0]) >= DISTINCTIVE}


def _vote(ours: str, theirs: str) -> int:
    """Op. 27 is neither for nor against Op. 27 No. 2, but "Op. 35, No. 2" may be the second sonata."""
    if not ours or not theirs or ours.startswith(theirs + "/"):
        return 0
    if SERIES.findall(ours) != SERIES.findall(theirs):
        return 0
    return 1 if ours in (theirs, theirs.partition("/")[0]) else -1


def _splits(name: str) -> Iterator[tuple[str, str]]:
    """The composer and the rest."""
    words = list(WORD.finditer(name))
    listed = [word for word in words if composers.listed(word[0])]
    # A composer who comes first has at most two given names, and no fact about the work, before him or her.
    leading = [word for word in words[:3] if not _has_facts(name[: word.start()])]
    first, last = COMPOSER_FIRST.fullmatch(name), COMPOSER_LAST.fullmatch(name)
    if first and not _has_facts(first[1]) and (not listed or listed[0].end() <= first.end(1)):
        yield first[1], first[2]
    elif last:
        yield last[2], last[1]
    elif listed and listed[0] in leading and listed[0] is not words[-1]:
        yield listed[0][0], re.sub(r"^-\w+|^ (?:korsak\w+|ii|jr)\b", "", name[listed[0].end() :], flags=re.I)
    elif listed:
        yield listed[-1][0], re.sub(r"(?i)saint.$|rimsky.$", "", name[: listed[-1].start()]) + name[listed[-1].end() :]
    else:
        yield "", name
        names = [
            word
            for word in leading
            if word[0].lower() not in STOP_WORDS and not _has_facts(word[0]) and len(word[0]) > 2
        ]
        numbered = mentions.in_title(name).tells_which
        yield from ((word[0], name[word.end() :]) for word in (names[-1:] if numbered else names[:1]))


def _has_facts(text: str) -> bool:
    return mentions.in_title(text).says_anything


def _parse(composer: str, rest: str) -> Work:
    surnames = [composers.listed(word) for word in WORD.findall(composer)] + [*sounds(composer.partition(",")[0])[-1:]]
    rest = re.sub(r"\b[kd](?=\.? ?\d)", lambda letter: letter[0].upper(), rest)
    rest = f"No. {rest.strip()}" if rest.strip().isdigit() else rest
    facts, titles = mentions.in_title(rest)._replace(owner=""), titles_in(rest)
    if facts.number and not facts.kind and not titles and not facts.catalogue:
        facts = facts._replace(kind="symphony")
    if facts.kind == "poem":
        facts = Mention(catalogue=facts.catalogue)
    series = bool(facts.number and titles_in(SERIES_NUMBER.split(rest)[0]) and SERIES_NUMBER.search(rest))
    return Work(next(filter(None, surnames), ""), facts, titles, shared_title=series)


def _looked_up(work: Work) -> Work:
    """With what the catalogue adds, if just one of its works fits."""
    lines = (line.split(": ", 1) for line in CATALOGUE.read_text(encoding="utf-8").splitlines())
    listed = [_parse(composer, rest) for composer, rest in lines if work.composer in ("", *sounds(composer))]
    fitting = [entry for entry in listed if _fits(work, entry)]
    if work.facts.kind in ("sonata", "concerto") and len(fitting) > 1:
        fitting = [entry for entry in fitting if entry.facts.forces == "piano"]
    if len(fitting) != 1 or not (work.composer or work.titles or not work.facts.catalogue.startswith("op")):
        return work
    entry = fitting[0]
    work = replace(work, composer=entry.composer).with_facts(entry.facts).with_titles(entry.titles)
    alike = [other for other in listed if (other.facts[:2], other.facts.key) == (entry.facts[:2], entry.facts.key)]
    shared_key = sum(other.composer == entry.composer for other in alike) > 1
    return replace(work, shared_key=shared_key, shared_title=entry.shared_title)


def _fits(work: Work, entry: Work) -> bool:
    votes = entry.agreement(work.facts)
    titled = bool(short_forms(work.titles) & short_forms(entry.titles))
    return (titled and votes >= -(not entry.shared_title)) or (
        votes > 0 and (not work.titles or bool(work.facts.number or votes > 1))
    )
