"""An opera's overture, which books seldom name in full: in the chapter on the opera it is just "the overture"."""

import re
from collections.abc import Collection

import numpy as np

from ritornello.alignment.collection.index import Index
from ritornello.alignment.collection.words import sounds

CURTAIN_RAISERS = frozenset(["overture", "prelude"])
STAGE_WORDS = sounds("act opera libretto curtain drama")
ITS_OWN = re.compile(r"\b(?:the|this) (?:\w+ )?(?:overture|prelude|vorspiel)\b", re.I)
LATER_ACT = re.compile(r"(?:prelude|vorspiel)[^.]{0,30}\b(?:(?:second|third|last) act|act (?:II|III|2|3))\b", re.I)
CURTAIN = re.compile(r"^Act\b|\bcurtain(?:,| rises| goes| is)|(?:act|opera) (?:opens|begins)|^The (?:\w+ ){1,4}act\b")
PART_OF_A_CHAPTER = re.compile(r"\W*(?:[IVX]+\b|(?:the )?(?:overture|prelude|vorspiel|characters|cast|act)\b)", re.I)


class Stage:
    """What a source says of acts and curtains. `rivals` are the sentences that name other works."""

    def __init__(self, index: Index, rivals: Collection[int]) -> None:
        self._index = index
        self._words = np.sort(np.concatenate([index.having([word]) for word in STAGE_WORDS]))
        headings = index.headings.tolist()
        new = {at for at in headings if index.levels[at] <= 2 and not PART_OF_A_CHAPTER.match(index.text(at))}
        self._ends = {
            rank: np.array(
                [*(at for at in headings if at in rivals or (at in new and index.levels[at] <= rank)), len(index)]
            )
            for rank in (1, 2)
        }

    def curtains(self) -> set[int]:
        """The sentences at which the overture is over."""
        texts = ((at, self._index.text(at)) for at in self._words.tolist())
        return {at for at, text in texts if CURTAIN.search(text) or LATER_ACT.search(text)}

    def is_opera(self, heading: int) -> bool:
        first, end = self._words.searchsorted([heading, self._end(heading)])
        return bool(end - first > 3)

    def overtures(self, titles: list[int], generic: Collection[int]) -> list[int]:
        """Which of the sentences that say "overture" mean that of the opera named in the sentences `titles`."""
        index, places = self._index, np.array(titles)
        chapter = np.zeros(len(index), bool)
        for heading in places[index.levels[places] > 0].tolist():
            if not chapter[heading]:
                chapter[heading : self._end(heading)] = True
        has_chapter, found = chapter.any(), []
        for at in sorted(generic):
            closest = places[max(places.searchsorted(at) - 20, 0) :][:40]
            distance = (index.offsets[at] - index.offsets[closest]) / 1000
            near = (
                at in closest if has_chapter else np.exp(-np.abs(distance) / np.where(distance >= 0, 3, 1)).sum() > 0.7
            )
            text = index.text(at)
            if (chapter[at] or near) and (index.levels[at] or ITS_OWN.search(text)) and not LATER_ACT.search(text):
                found.append(at)
        return found

    def _end(self, heading: int) -> int:
        ends = self._ends[min(int(self._index.levels[heading]), 2)]
        return int(ends[ends.searchsorted(heading, "right")])
