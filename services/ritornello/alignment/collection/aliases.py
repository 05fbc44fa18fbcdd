"""Further names for a work, from the headings under which the sources discuss it."""

import re
from collections import Counter
from collections.abc import Sequence

from ritornello.alignment.collection import naming
from ritornello.alignment.collection.index import Index
from ritornello.alignment.collection.names import composers
from ritornello.alignment.collection.names.mentions import Mention
from ritornello.alignment.collection.names.work import FACTS, Title, Work, titles_in
from ritornello.alignment.collection.ownership import Ownership

ALIAS = re.compile(r"""["“]([^"”]{3,60})["”]|[(\[]([^)\]"“]{2,40} [^)\]]{2,40})[)\]]""")
NO_ALIAS = re.compile(r"\b(?:after|freely|no|op|for|from|by|with|version|arranged|revised|continued)\b|\d", re.I)


def learn(work: Work, sources: Sequence[tuple[Index, Ownership]]) -> Work:
    """A heading "Symphony No. 3 in E flat, Op. 55 (“Eroica”)" teaches the key, the opus and the nickname."""
    if not any(work.facts[1:5]) and not work.titles:
        return work
    stated: list[Mention] = []
    titles: set[Title] = set()
    for index, ownership in sources:
        names = naming.find(index, work, ownership, headings_only=True)
        rivals = names.others.intersection(index.headings.tolist())
        for at in names.ours:
            alone = not {at - 1, at, at + 1} & rivals
            if ownership.share(at) > 0.6 and alone and index.leads_to_prose(at):
                stated.append(names.facts.get(at, Mention()))
                titles |= _nicknames(index.text(at), work)
    learnt = {}
    for fact in FACTS:
        telling = fact == "catalogue" or not work.titles
        alike = [mention for mention in stated if telling or mention.kind == work.facts.kind != ""]
        votes = Counter(value for mention in alike if (value := getattr(mention, fact)))
        if votes and max(votes.values()) >= 2 / 3 * (votes.total() if telling else len(alike)):
            learnt[fact] = votes.most_common(1)[0][0]
    surnames = {*composers.known(), work.composer}
    return work.with_facts(Mention(**learnt)).with_titles(frozenset(filter(surnames.isdisjoint, titles)))


def _nicknames(heading: str, work: Work) -> set[Title]:
    """What a heading quotes or brackets, unless it says so much that this may be a poet, a part or another work."""
    if len(titles_in(heading) - work.titles - {(work.composer,)}) > 1:
        return set()
    aliases = [quoted or bracketed for quoted, bracketed in ALIAS.findall(heading)]
    titles = {title for alias in aliases if not NO_ALIAS.search(alias) for title in titles_in(alias)}
    return {title for title in titles if len("".join(title)) > 3}
