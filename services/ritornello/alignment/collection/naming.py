"""Which sentences and headings of a source name the work, and which name another."""

import re
from dataclasses import dataclass, field

from ritornello.alignment.collection.index import LONGEST_SENTENCE, Index
from ritornello.alignment.collection.names import mentions
from ritornello.alignment.collection.names.mentions import Mention
from ritornello.alignment.collection.names.work import NOT_OF_A_TITLE, Work, short_forms
from ritornello.alignment.collection.operas import CURTAIN_RAISERS, Stage
from ritornello.alignment.collection.ownership import Ownership
from ritornello.alignment.collection.words import STOP_WORDS, WORD, sound

Spans = dict[int, list[tuple[int, int]]]

FULL, WEAK = 1.0, 0.5
QUOTED_OR_DEFINITE = re.compile(r"""(?:["“‘]|\b(?:the|his)\s|['’]s\s)$""", re.I)
BRACKETED = re.compile(r"""["”]? \([^)]{1,60}\)""")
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


def find(index: Index, work: Work, ownership: Ownership, *, headings_only: bool = False) -> Names:
    names = Names()
    titled = _titled(index, work, headings_only)
    for at, mention in index.mentions:
        a_movement = mention.kind in mentions.ALSO_MOVEMENTS and mention.kind != work.facts.kind
        if (headings_only and not index.levels[at]) or (a_movement and not mention.catalogue):
            continue
        near = any(mention.start - NEAR < end and start < mention.end + NEAR for start, end in titled.get(at, ()))
        votes = _votes(work, mention, near)
        if near and (votes < 0 or mention.passing):
            del titled[at]
        if votes > 0 and (mention.owner or ownership.share(at) > _share_needed(votes, mention, near)):
            if not mention.passing:
                names.ours[at], names.facts[at] = FULL, mention
        elif votes > 0 or (votes < 0 and (mention.specific or index.levels[at])):
            names.others.add(at)
            if mention.leading and (mention.start < 40 or index.opening[at] == at):
                names.stops.add(at)
        elif mention.kind == work.facts.kind or {mention.kind, work.facts.kind} <= CURTAIN_RAISERS:
            names.generic.add(at)
    if titled:
        _add_titles(names, index, work, ownership, titled)
    return names


def _votes(work: Work, mention: Mention, beside_title: bool) -> int:
    """As `Work.agreement`, with what the title and the owner add."""
    if mention.owner and work.composer not in ("", mention.owner) and (mention.owner,) not in work.titles:
        return -2
    ours, votes = work.facts, work.agreement(mention)
    if beside_title:
        # Old editions number works otherwise, and one author's overture is another's prelude.
        forgiven = votes >= -1 or {mention.kind, ours.kind} <= {*CURTAIN_RAISERS, "fantasia"}
        return max(votes, 0) + (3 if mention.kind == ours.kind != "" else 1) if forgiven else votes
    if mention.titled and votes < 2 and not (votes > 0 and (mention.number if ours.number else mention.key)):
        return -1
    unknown_to_us = (mention.catalogue and not ours.catalogue) or (mention.number and not ours.number)
    return -1 if unknown_to_us and not votes else votes


def _share_needed(votes: int, mention: Mention, beside_title: bool) -> float:
    """The more facts agree, the less it matters whose names stand around them. Everyone has an Op. 31."""
    if not mention.kind and not beside_title and mention.catalogue.startswith("op"):
        return 0.7
    return 0.5 if votes < 2 else 0.4 if votes < 3 else 0.2


def _titled(index: Index, work: Work, headings_only: bool) -> Spans:
    """Where in each sentence a title of the work stands."""
    spans: Spans = {}
    for title in sorted(short_forms(work.titles)):
        found = index.having(title)
        for at in (found[index.levels[found] > 0] if headings_only else found).tolist():
            text = index.text(at)[:LONGEST_SENTENCE]
            words = [word for word in WORD.finditer(text) if word[0].lower() not in STOP_WORDS]
            words = [word for word in words if sound(word[0]) not in NOT_OF_A_TITLE]
            heard = tuple(sound(word[0]) for word in words)
            for start, word in enumerate(words):
                if heard[start : start + len(title)] == title and not word[0].islower():
                    begin, end = word.start(), words[start + len(title) - 1].end()
                    end = aside.end() if (aside := BRACKETED.match(text, end)) else end
                    around = text if index.levels[at] else text[max(begin - 12, 0) : end + 30]
                    if not work.shared_title or mentions.in_title(around).number == work.facts.number:
                        spans.setdefault(at, []).append((begin, end))
    return spans


def _add_titles(names: Names, index: Index, work: Work, ownership: Ownership, titled: Spans) -> None:
    """Take in the titles that stand with no kind of work beside them."""
    stage = Stage(index, names.others) if work.facts.kind in CURTAIN_RAISERS else None
    opera = []
    for at, [(start, end), *_] in sorted(titled.items()):
        text, heading = index.text(at), index.levels[at] > 0
        owner = mentions.owner(text, start, end)
        if at in names.ours or (work.composer and (owner != work.composer if owner else ownership.share(at) <= 0.4)):
            continue
        if stage and (not heading or end - start < len(text) / 2 or stage.is_opera(at)):
            opera.append(at)
        elif heading:
            if at not in names.others and (not work.facts.kind or end - start > len(text) / 4):
                names.ours[at] = FULL
        elif not work.facts.kind or QUOTED_OR_DEFINITE.search(text[max(start - 5, 0) : start]):
            # A bare word is as often the hero of the piece as the piece.
            marked = owner or text.endswith(('"', "“"), 0, start) or " " in text[start:end] or start < 5
            names.ours[at] = FULL if marked and not text.startswith(("'s", "’s"), end) else WEAK
            names.facts[at] = Mention(start=start, end=end)
    if stage:
        names.stops |= stage.curtains()
        for at in stage.overtures(opera, names.generic) if opera else ():
            if ownership.share(at) > 0.4:
                names.ours[at] = WEAK if index.levels[at] else FULL
