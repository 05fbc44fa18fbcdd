"""How far a heading holds, in books whose levels of heading are known only from the space above them."""

import re
from collections.abc import Collection, Mapping

import numpy as np

from ritornello.alignment.collection.index import Index
from ritornello.alignment.collection.naming import FULL, Names
from ritornello.alignment.collection.ownership import Ownership
from ritornello.alignment.movements.names import CUE, NUMBERED
from ritornello.alignment.readers.layout import MINOR_HEADING

SUBHEADING = re.compile(
    r"\W*(?:fig(?:ure)?|ex(?:ample)?|table|tabular|analysis|structure|form|musical|movements?|overview|synopsis"
    r"|description|background|history|composition|instrumentation|programme|program|notes?|about|listen\w*|what|guide"
    r"|introduction|exposition|development|recapitulation|coda|part|variation|theme|dedicated"
    r"|(?:the )?(?:music|story|work)\W*$)\b",
    re.I,
)
NEW_CHAPTER = re.compile(r"\W*(?:chapter|footnotes|index|appendix|(?:\w+\. )?(?:general )?summary|suggestions)\b", re.I)
OPENING = 800
"""A note that names a work within this many characters of its start, before any other, may be all about it."""


def of_the_work(index: Index, names: Names, ownership: Ownership) -> np.ndarray:
    """Which sentences stand under a heading that names the work, and under none that names something else."""
    titles = {at: int(index.levels[at]) for at, sure in names.ours.items() if sure == FULL and index.levels[at]}
    chapters = {
        at for at in np.intersect1d(ownership.chapters, ownership.others).tolist() if index.levels[at] < MINOR_HEADING
    }
    listed = names.others.intersection(index.headings.tolist())
    titles = {at: level for at, level in titles.items() if level < MINOR_HEADING or not {at - 1, at + 1} & listed}
    # Under a mere caption, a paragraph that starts with another work ends the section.
    turns = {at for at in names.stops - names.ours.keys() if index.opening[at] == at}
    return _under(index, titles | _unstyled_titles(index, names), names.others | chapters, turns)


def of_other_works(index: Index, names: Names) -> np.ndarray:
    rivals = (at for at in names.others - names.ours.keys() if 0 < index.levels[at] < MINOR_HEADING)
    return _under(index, {at: int(index.levels[at]) for at in rivals}, names.ours)


def _under(index: Index, titles: Mapping[int, int], rivals: Collection[int], turns: Collection[int] = ()) -> np.ndarray:
    """`titles` gives the level of each heading whose section is wanted."""
    inside = np.zeros(len(index), bool)
    levels = dict(zip(index.headings.tolist(), index.levels[index.headings].tolist(), strict=True)) | dict(titles)
    headings = sorted({*levels, *turns})
    title, digression = -1, 0
    for at, end in zip(headings, [*headings[1:], len(index)], strict=False):
        level = levels.get(at, 0)
        if not level:
            title = -1 if title >= 0 and levels[title] == MINOR_HEADING else title
        elif at in titles:
            title, digression = title if title >= 0 and level > levels[title] else at, 0
        elif title >= 0:
            text = index.text(at)
            another = at in rivals or NEW_CHAPTER.match(text)
            if level <= levels[title] and (another or not _belongs(index, title, at)):
                title = -1
            elif another and (at not in rivals or not NUMBERED.match(text)):
                digression = min(digression or level, level)
            elif level <= min(digression, MINOR_HEADING - 1):
                digression = 0
        if title >= 0 and not digression:
            inside[at:end] = True
    return inside


def _belongs(index: Index, title: int, at: int) -> bool:
    """Whether a heading that ranks with the work's title, as far as the layout shows, is still under it."""
    above, text = index.text(title), index.text(at)
    if CUE.search(text) or SUBHEADING.match(text):
        return True
    if NUMBERED.match(text):
        return not NUMBERED.match(above)
    subtitle = at - title < 8 and index.levels[title:at].all()
    return bool(subtitle or (index.levels[at] == MINOR_HEADING and above.isupper() and not text.isupper()))


def _unstyled_titles(index: Index, names: Names) -> dict[int, int]:
    """The sentences that do a heading's job, with their levels: a name on a line, and the start of a note."""
    titles = {}
    for at, mention in names.facts.items():
        if names.ours.get(at) == FULL and not index.levels[at] and not {at - 1, at, at + 1} & names.others:
            first, end = index.paragraphs.searchsorted([index.paragraphs[at], index.paragraphs[at] + 1])
            alone = index.offsets[end] - index.offsets[first] < min(80, 2 * (mention.end - mention.start))
            if alone and index.leads_to_prose(at):
                titles[at] = 2
    start, rivals = min(names.ours), names.stops - names.ours.keys()
    if (
        index.offsets[start] < OPENING
        and not index.levels[start]
        and not rivals
        and start <= min(names.others, default=start)
    ):
        titles[int(index.opening[start])] = 1
    return titles
