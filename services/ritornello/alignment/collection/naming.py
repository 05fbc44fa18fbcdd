"""Which sentences and headings of a source name the work, and which name another."""

import re
from dataclasses import dataclass, field

import numpy as np

from ritornello.alignment.collection.index import LONGEST_SENTENCE, Index
from ritornello.alignment.collection.names import mentions
from ritornello.alignment.collection.names.mentions import Mention
from ritornello.alignment.collection.names.work import NOT_OF_A_TITLE, Work, short_forms
from ritornello.alignment.collection.ownership import Ownership
from ritornello.alignment.collection.words import STOP_WORDS, WORD, sound, sounds

FULL, WEAK = 1.0, 0.5
CURTAIN_RAISERS = ("overture", "prelude")
STAGE_WORDS = sounds("act opera libretto curtain drama")
QUOTED_OR_DEFINITE = re.compile(r"""(?:["“‘]|\b(?:the|his)\s|['’]s\s)$""", re.I)
ITS_OWN = re.compile(r"\b(?:the|this) (?:\w+ )?(?:overture|prelude|vorspiel)\b", re.I)
LATER_ACT = re.compile(r"(?:prelude|vorspiel)[^.]{0,30}\b(?:(?:second|third|last) act|act (?:II|III|2|3))\b", re.I)
CURTAIN = re.compile(r"^Act\b|\bcurtain(?:,| rises| goes| is)|(?:act|opera) (?:opens|begins)|^The (?:\w+ ){1,4}act\b")
COMPARING = re.compile(
    r"\b(?:like|unlike|as|than|recalls?|resembl\w+|compar\w+|reminds?|suggests?|after|before|since)\b", re.I
)
PART_OF_A_CHAPTER = re.compile(r"\W*(?:[IVX]+\b|(?:the )?(?:overture|prelude|vorspiel|characters|cast|act)\b)", re.I)
IN_PASSING = re.compile(r"\b(?:like|unlike|than|as in|as with|after|before|since)(?: \w+){0,4} \W?$", re.I)
NEAR = 25
"""How many characters may stand between a title and the kind of work, for both to be one name."""


@dataclass
class Names:
    """By the number of the sentence."""

    ours: dict[int, float] = field(default_factory=dict)
    """How surely the work is named there."""
    facts: dict[int, Mention] = field(default_factory=dict)
    """What is said of it there, and where in the sentence."""
    others: set[int] = field(default_factory=set)
    generic: set[int] = field(default_factory=set)
    """Such as "the symphony"."""
    stops: set[int] = field(default_factory=set)
    """Where the text turns to another work, or the curtain rises after the overture asked for."""

    def add_other(self, at: int, mention: Mention, index: Index) -> None:
        self.others.add(at)
        early = mention.start < (120 if index.opening[at] == at else 40)
        if early and not COMPARING.search(index.text(at), 0, mention.start):
            self.stops.add(at)


def find(index: Index, work: Work, ownership: Ownership, *, headings_only: bool = False) -> Names:
    names = Names()
    titled = _titled(index, work, headings_only)
    for at, mention in index.mentions:
        if headings_only and not index.levels[at]:
            continue
        votes = work.agreement(mention)
        if mention.kind in mentions.ALSO_MOVEMENTS and mention.kind != work.facts.kind and not mention.catalogue:
            continue
        near = at in titled and any(
            mention.start - NEAR < end and start < mention.end + NEAR for start, end in titled[at]
        )
        if near and (votes >= -1 or {mention.kind, work.facts.kind} <= {*CURTAIN_RAISERS, "fantasia"}):
            votes = max(votes, 0) + (3 if mention.kind == work.facts.kind != "" else 1)
        elif near:
            del titled[at]
        elif mention.titled and votes < 2 and not (votes and work.facts.number and mention.number):
            votes = -1
        if mention.owner and work.composer not in ("", mention.owner) and (mention.owner,) not in work.titles:
            names.add_other(at, mention, index)
        elif votes > 0 and IN_PASSING.search(index.text(at), max(mention.start - 40, 0), mention.start):
            continue
        elif votes > 0 and (mention.owner or ownership.share(at) > _share_needed(votes)):
            names.ours[at], names.facts[at] = FULL, mention
        elif votes > 0 or (votes < 0 and (mention.specific or index.levels[at])) or (mention.catalogue and not work.facts.catalogue) or (mention.number and not work.facts.number):
            names.add_other(at, mention, index)
        elif mention.kind == work.facts.kind or {mention.kind, work.facts.kind} <= set(CURTAIN_RAISERS):
            names.generic.add(at)
    if work.facts.kind in CURTAIN_RAISERS:
        acts = np.concatenate([index.having([word]) for word in sounds("act curtain opera")]).tolist()
        names.stops |= {at for at in acts if CURTAIN.search(index.text(at))}
    if staged := _add_titles(names, index, work, ownership, titled):
        _add_curtain_raisers(names, index, ownership, staged)
    return names


def _share_needed(votes: int) -> float:
    """The more facts agree, the less it matters whose names stand around them."""
    return 0.5 if votes < 2 else 0.4 if votes < 3 else 0.2


def _titled(index: Index, work: Work, headings_only: bool) -> dict[int, list[tuple[int, int]]]:
    """Where in each sentence a title of the work stands."""
    spans: dict[int, list[tuple[int, int]]] = {}
    for title in sorted(short_forms(work.titles)):
        found = index.having(title)
        for at in (found[index.levels[found] > 0] if headings_only else found).tolist():
            text = index.text(at)[:LONGEST_SENTENCE]
            words = [word for word in WORD.finditer(text) if word[0].lower() not in STOP_WORDS]
            words = [word for word in words if sound(word[0]) not in NOT_OF_A_TITLE]
            heard = tuple(sound(word[0]) for word in words)
            for start, word in enumerate(words):
                if heard[start : start + len(title)] == title and not word[0].islower():
                    spans.setdefault(at, []).append((word.start(), words[start + len(title) - 1].end()))
    return spans


def _add_titles(
    names: Names, index: Index, work: Work, ownership: Ownership, titled: dict[int, list[tuple[int, int]]]
) -> list[int]:
    """Take in the titles that stand alone. Returns those that name the stage work whose overture is asked for."""
    staged = []
    for at, [(start, end), *_] in sorted(titled.items()):
        text, heading = index.text(at), index.levels[at] > 0
        owner = mentions.owner(text, start, end)
        if at in names.ours or (work.composer and (owner != work.composer if owner else ownership.share(at) <= 0.4)):
            continue
        if work.facts.kind in CURTAIN_RAISERS and (not heading or _is_staged(index, names, at)):
            staged.append(at)
        elif heading:
            if at not in names.others and (not work.facts.kind or end - start > len(text) / 4):
                names.ours[at] = FULL
        elif not work.facts.kind or QUOTED_OR_DEFINITE.search(text[max(start - 5, 0) : start]):
            # A bare word is as often the hero of the piece as the piece.
            marked = owner or text.endswith(('"', "“"), 0, start) or " " in text[start:end] or start < 5
            names.ours[at] = FULL if marked and not text.startswith(("'s", "’s"), end) else WEAK
            names.facts[at] = Mention(start=start, end=end)
    return staged


def _is_staged(index: Index, names: Names, heading: int) -> bool:
    found = np.concatenate([index.having([word]) for word in STAGE_WORDS])
    return bool(np.count_nonzero((found >= heading) & (found < _chapter_end(index, names, heading))) > 3)


def _chapter_end(index: Index, names: Names, heading: int) -> int:
    rank = min(index.levels[heading], 2)
    for at in index.headings[index.headings > heading].tolist():
        if at in names.others or (index.levels[at] <= rank and not PART_OF_A_CHAPTER.match(index.text(at))):
            return int(at)
    return len(index)


def _add_curtain_raisers(names: Names, index: Index, ownership: Ownership, staged: list[int]) -> None:
    """In the chapter on an opera, or close to its title, "the overture" is its own."""
    places = np.array(staged)
    chapter = np.zeros(len(index), bool)
    for heading in places[index.levels[places] > 0].tolist():
        chapter[heading : _chapter_end(index, names, heading)] = True
    for at in sorted(names.generic):
        distance = (index.offsets[at] - index.offsets[places]) / 1000
        near = np.exp(-np.abs(distance) / np.where(distance >= 0, 3, 1)).sum() > 0.7
        beside = index.paragraphs[at] in index.paragraphs[places]
        if (chapter[at] or (beside if chapter.any() else near)) and ownership.share(at) > 0.4:
            if LATER_ACT.search(text := index.text(at)):
                names.stops.add(at)
            elif index.levels[at] or ITS_OWN.search(text):
                names.ours[at] = WEAK if index.levels[at] else FULL
