"""The things that a sentence mentions, by which it can be told to agree or differ with another."""

import itertools
from collections.abc import Hashable

from ritornello.alignment.text import cues, terms
from ritornello.alignment.text.reading import Reading
from ritornello.alignment.text.words import STOP_WORDS

STATED = ("instrument", "tempo", "key", "theme", "part")
"""The kinds of fact in which two sentences can also disagree."""
GROUPS = (*STATED, "device", "family", "cue", "phrase", "stem")
GROUP = {name: group for group, name in enumerate(GROUPS)}
GROUP |= {"metre": GROUP["tempo"], "dynamic": GROUP["device"]}
_FAMILY = {name.replace("_", " "): family for family, names in terms.FAMILIES.items() for name in names.split()}
_SHARED_CUES = {cues.COLUMNS[name] for name in ("beginning", "returning", "ending")}

Mention = tuple[int, Hashable]
"""A group, and a thing of that group."""


def mentions_of(sentence: Reading) -> set[Mention]:
    found: set[Mention] = {(GROUP["stem"], root) for root in sentence.stems}
    found.update((GROUP[kind], value) for kind, value in sentence.facts if kind in GROUP)
    found.update((GROUP["family"], _FAMILY[value]) for _, value in sentence.facts if value in _FAMILY)
    found.update((GROUP["cue"], cue) for cue in _SHARED_CUES.intersection(sentence.cues))
    found.update((GROUP["phrase"], pair) for pair in itertools.pairwise(sentence.words) if STOP_WORDS.isdisjoint(pair))
    return found
