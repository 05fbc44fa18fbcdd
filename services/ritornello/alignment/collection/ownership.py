"""Whose music a source is talking of, from the headings above and from the names around."""

import re

import numpy as np

from ritornello.alignment.collection.index import Index, key
from ritornello.alignment.collection.names import composers
from ritornello.alignment.collection.names.mentions import in_title
from ritornello.alignment.collection.names.work import Work
from ritornello.alignment.collection.words import sounds

BORROWED = re.compile(r"\b(?:themes?|after|homage|tribute|memory|the wolf)\b", re.I)
"""The composer in "Variations on a Theme by Haydn" is not the subject."""
NO_PERSON = re.compile(r"\d|\b(?:[ivx]+|chapter|part|\w*notes|\w*works|music|\w+(?:ies|tas|tos|ures))\b", re.I)
AROUND = 40_000
"""Names further away than this many characters count only as part of the whole source."""


FADING, CHAPTER_FADING = (4_000, 2_000), 150_000
"""The characters over which a name's weight fades: behind a sentence and ahead of it, and in a chapter's heading.
A heading looks ahead, so for one the first two change places."""
# What a composer's name weighs, against 1 in the next sentence.
IN_THE_SENTENCE, IN_THE_WHOLE_SOURCE = 2, 3
IN_THE_CHAPTER_HEADING, IN_THIS_HEADING, IN_A_STRANGERS_CHAPTER = 4, 8, 12


class Ownership:
    def __init__(self, index: Index, work: Work) -> None:
        composer = work.composer
        self._index, self._composer = index, composer
        # The wolf that Peter catches is no composer.
        real = ~np.isin(index.composer_keys, [key(word) for title in work.titles for word in title if word != composer])
        keys, places = index.composer_keys[real], index.composer_places[real]
        if composer and composer not in composers.known():
            found = np.setdiff1d(index.having([composer]), places[keys == key(composer)])
            keys, places = np.append(keys, np.full(len(found), key(composer))), np.append(places, found)
        order = np.argsort(places, kind="stable")
        names, self._names = np.unique(keys[order], return_inverse=True)
        self._places = places[order]
        self._offsets = index.offsets[self._places]
        self._ours = names == key(composer)
        self._overall = np.bincount(self._names) / max(len(keys), 1)
        self._filed_under = composer in sounds(re.split(r"[/\\]", index.name)[-1])
        self._shares: dict[int, float] = {}
        self.named = bool(not composer or self._ours.any() or self._filed_under or not len(keys))
        """Whether the source can be about this composer at all."""
        self.others = self._places[~self._ours[self._names]]
        """The sentences that name another composer."""
        headed = np.unique(places[index.levels[places] > 0]).tolist() if self.named else []
        self.chapters = np.array([at for at in headed if not BORROWED.search(index.text(at))], np.int64)
        """The headings that name a composer."""

    def share(self, at: int) -> float:
        """From 0, where another composer is the subject, to 1; one half if no composer is."""
        if at not in self._shares:
            self._shares[at] = self._share(at) if self._composer else 1.0
        return self._shares[at]

    def _share(self, at: int) -> float:
        here = self._index.offsets[at]
        near = slice(*self._offsets.searchsorted([here - AROUND, here + AROUND]))
        distance = here - self._offsets[near]
        behind, ahead = reversed(FADING) if self._index.levels[at] else FADING
        weights = np.exp(-np.abs(distance) / np.where(distance >= 0, behind, ahead))
        weights[distance == 0] *= IN_THE_SENTENCE
        totals = np.bincount(self._names[near], weights, len(self._ours)) + IN_THE_WHOLE_SOURCE * self._overall
        stranger = 0
        if chapter := self.chapters.searchsorted(at, "right"):
            heading = self.chapters[chapter - 1]
            stranger = IN_A_STRANGERS_CHAPTER * self._is_followed_by_a_stranger(heading, at)
            named = self._names[slice(*self._places.searchsorted([heading, heading + 1]))]
            faded = np.exp((self._index.offsets[heading] - here) / CHAPTER_FADING)
            totals[named] += (IN_THIS_HEADING if heading == at else IN_THE_CHAPTER_HEADING) * faded
        ours, rival = totals[self._ours].sum() + self._filed_under, totals[~self._ours].max(initial=stranger)
        return float(ours / (ours + rival)) if ours + rival else 0.5

    def _is_followed_by_a_stranger(self, chapter: int, at: int) -> bool:
        """Whether the work's heading ranks below a later one that is like the composer's, but for a name not listed."""
        index = self._index
        between = index.headings[slice(*index.headings.searchsorted([chapter + 1, at + 1]))]
        peers = between[index.levels[between] <= index.levels[chapter]]
        if not len(peers) or peers[-1] == between[-1]:
            return False
        return all(_is_a_bare_name(index.text(heading)) for heading in (chapter, peers[-1]))


def _is_a_bare_name(heading: str) -> bool:
    words = heading.split()
    return (
        1 <= len(words) == len(sounds(heading)) <= 3
        and not NO_PERSON.search(heading)
        and not in_title(heading).says_anything
    )
