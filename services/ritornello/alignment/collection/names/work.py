"""The work that a user asks for, under all the names known for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ritornello.alignment.collection.names import composers, mentions
from ritornello.alignment.collection.names.mentions import Mention
from ritornello.alignment.collection.words import STOP_WORDS, WORD, sound, sounds

Title = tuple[str, ...]
"""The sounds of its words, without the small ones."""

CATALOGUE = Path(__file__).with_name("works.txt")
IDENTIFYING = ("number", "key", "catalogue")
FACTS = ("kind", "forces", *IDENTIFYING)
NOT_OF_A_TITLE = frozenset(
    sounds("theme symphonic tone orchestra orchestral solo major minor after opera ballet act movement st saint")
)
COMPOSER_FIRST = re.compile(r"(.{2,40}?)(?::|\s[-–—]\s|['’]s\s)(.+)")
COMPOSER_LAST = re.compile(r"(.+),? by (.{2,40})", re.I)
PARTING = re.compile(r"""[()\[\]"“”:;]""")
TRAILING_NUMBER = re.compile(r"(?<![.\d])\s(\d{1,3})$")
DISTINCTIVE = 9
"""A word of this many sounds, such as Zarathustra, stands for the whole title."""


@dataclass(frozen=True)
class Work:
    composer: str
    facts: Mention
    titles: frozenset[Title] = frozenset()
    shared_key: bool = False
    """Whether the composer wrote another work of this kind in this key."""

    def agreement(self, mention: Mention) -> int:
        """Above 0 if the mention is of this work, below 0 if of another, and 0 if it could be of either."""
        ours = self.facts
        if any(mine and theirs and mine != theirs for mine, theirs in zip(ours[:2], mention[:2], strict=True)):
            return -2
        votes = _vote(ours.catalogue, mention.catalogue) * 2
        if ours.kind and mention.kind:
            votes += _vote(ours.number, mention.number)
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
    name = " ".join(name.split())
    for composer, rest in _splits(name):
        work = _parse(composer, rest)
        if work.titles or (work.composer and (work.facts.kind or work.facts.catalogue)) or work.facts.catalogue:
            yield _looked_up(work)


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
    if ours.rstrip("0123456789/:") != theirs.rstrip("0123456789/:") and ours[-1].isdigit():
        return 0
    return 1 if ours in (theirs, theirs.partition("/")[0]) else -1


def _splits(name: str) -> Iterator[tuple[str, str]]:
    words = list(WORD.finditer(name))
    known = [word for word in words if sound(word[0]) in composers.known() or sound(word[0][:-1]) in composers.known()]
    known = [word for word in known if sound(word[0]) in composers.known() or word[0].endswith("s")]
    first, last = COMPOSER_FIRST.fullmatch(name), COMPOSER_LAST.fullmatch(name)
    leading = [word for word in known if not any(mentions.in_title(name[: word.start()])[:5])]
    if first and not any(mentions.in_title(first[1])[:5]) and (not known or known[0].end() <= first.end(1)):
        yield first[1], first[2]
    elif last and not (leading and leading[0].start() < last.end(1) and not composers.named_in(last[2].title())[:1]):
        if leading and leading[0] is words[0]:
            yield leading[0][0], name[leading[0].end() :]
        yield last[2], last[1]
    elif known and known[0] is words[-1]:
        yield known[0][0], name[: known[0].start()].removesuffix("Saint-")
    elif known:
        end = known[1].end() if known[1:] and name[known[0].end() : known[1].start()] in "- " else known[0].end()
        given = known[0] in leading and words.index(known[0]) <= 3
        yield known[0][0], ("" if given else name[: known[0].start()]) + name[end:]
    if not known:
        yield "", name
        for word in words[:3]:
            if word[0].lower() not in STOP_WORDS and not any(mentions.in_title(name[: word.end()])[:5]):
                yield word[0], name[word.end() :]


def _parse(composer: str, rest: str) -> Work:
    surnames = sounds(composer.partition(",")[0])
    listed = [composers.known().get(name) or composers.known().get(name.removesuffix("s")) for name in surnames]
    rest = re.sub(r"\b[kd](?=\.? ?\d)", lambda letter: letter[0].upper(), rest)
    rest = rest if any(mentions.in_title(rest)[:5]) or sounds(rest)[1:] else TRAILING_NUMBER.sub(r" No. \1", rest)
    facts, titles = mentions.in_title(rest), titles_in(rest)
    if facts.number and not facts.kind and not titles and not facts.catalogue:
        facts = facts._replace(kind="symphony")
    if facts.kind == "poem":
        facts = Mention(catalogue=facts.catalogue)
    return Work(next(filter(None, listed), surnames[-1] if surnames else ""), facts._replace(owner=""), titles)


def _looked_up(work: Work) -> Work:
    """With what the catalogue adds, if just one of its works fits."""
    lines = (line.split(": ", 1) for line in CATALOGUE.read_text(encoding="utf-8").splitlines())
    listed = [
        _parse(composer, rest)
        for composer, rest in lines
        if work.composer in ("", sounds(composer)[-1], *sounds(composer))
    ]
    fitting = [entry for entry in listed if _fits(work, entry)]
    if work.facts.kind in ("sonata", "concerto") and len(fitting) > 1:
        fitting = [entry for entry in fitting if entry.facts.forces == "piano"]
    if len(fitting) != 1 or not (work.composer or work.titles or not work.facts.catalogue.startswith("op")):
        return work
    entry = fitting[0]
    work = replace(work, composer=entry.composer).with_facts(entry.facts).with_titles(entry.titles)
    alike = [other for other in listed if (other.facts[:2], other.facts.key) == (entry.facts[:2], entry.facts.key)]
    return replace(work, shared_key=sum(other.composer == entry.composer for other in alike) > 1)


def _fits(work: Work, entry: Work) -> bool:
    votes = entry.agreement(work.facts)
    titled = bool(short_forms(work.titles) & short_forms(entry.titles))
    return (titled and votes >= -1) or (votes > 0 and (not work.titles or bool(work.facts.number or votes > 1)))
