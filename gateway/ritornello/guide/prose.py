"""What the authors say in so many words: the style, the form, and the places that they name."""

import re
from collections import Counter
from collections.abc import Iterable

from ritornello.guide.records import Sentence

STYLE_WORDS = {
    "song": r"verse|chorus|choruse|prechorus|intro|outro|riff|hook|groove|vocal|lyric|guitar|synth|band|album|track"
    r"|fade|backing|drummer|song",
    "classical": r"exposition|development|recapitulation|movement|sonata|symphony|concerto|quartet|overture|subject"
    r"|theme|allegro|andante|adagio|scherzo|minuet|finale|orchestra|violin|woodwind|oboe|tonic|dominant|cadence|fugue",
}
FORM_WORDS = {
    "sonata": r"sonata[- ](?:form|allegro)|exposition|recapitulation|recap|development(?= section| begins| opens)",
    "rondo": r"rondo|rondeau|(?:first|second|third) episode",
    "variations": r"and (?:\w+ )?variation|set of variation|variation (?:\d+|[ivx]+)|(?:first|second|third) variation",
    "ternary": r"ternary|trio|da capo|middle section|a-?b-?a",
    "binary": r"binary",
    "none": r"fugue|through-composed",
}
CLEARLY = 3
"""So many times the words of the other style, and so many at least, outweigh the music."""
ELSEWHERE = re.compile(
    r"(?i)\b(?:as|than|like|unlike|from|since|after|before|until|till|to|into|of|with|cf|see|heard|earlier)\b"
    r"[^.;,]{0,20}?(?:\b(?:bars?|measures?|mm?|bb?)\b\.? ?\d|\d:\d\d|\b(?:verse|chorus|bridge|intro|outro|solo)\b)"
)
STARTS = (
    r"(?i)\b(?:{name})\b(?: section| proper)?\W{{1,4}}(?:(?:which|then|now|finally|itself) )?"
    r"(?:(?:begins|starts|opens|arrives|enters|returns|follows|comes|runs|is reached)\b[^.;]{{0,25}}?)?"
    r"(?:(?:at|in|from) )?"
    r"(?:bars?|measures?|mm?|bb?)\b\.? ?{bar}\b"
    r"|\b(?:bars?|measures?|mm?|bb?)\b\.? ?{bar}\b[-–\d]*\W{{1,4}}"
    r"(?:the )?(?:{name})\b(?: section)?(?! ends| closes|['’]s)"
)
"""As in "The development begins at bar 29", "Coda (bars 70–73)" and "b. 42: recapitulation"."""
KIN = {
    "exposition": "opening", "development": "middle", "recapitulation": "return",
    "opening": "exposition", "middle": "development", "return": "recapitulation",
    "chorus": "refrain", "refrain": "chorus", "instrumental": "interlude", "interlude": "instrumental",
    "intro": "introduction", "introduction": "intro", "outro": "coda", "coda": "outro",
}  # fmt: skip
"""What the music's form may call a part, if it does not call it by its name."""


def style_of(texts: Iterable[str]) -> tuple[str, bool]:
    """The style whose vocabulary the authors use more, and whether they do so clearly."""
    (style, most), (_, fewest) = _counts(STYLE_WORDS, texts).most_common()
    return style, most >= CLEARLY * max(fewest, 1)


def form_of(texts: Iterable[str]) -> str:
    """The classical form that the authors speak of most, or nothing."""
    (form, most), (_, next_most), *_ = _counts(FORM_WORDS, texts).most_common()
    return form if most > next_most else ""


def bars_of(sentence: Sentence) -> list[tuple[int, int]]:
    found = (re.fullmatch(r"([0-9]{1,6})(?:-([0-9]{1,6}))?", value) for value in sentence.states("bars"))
    return [(int(match[1]), max(int(match[1]), int(match[2] or 0))) for match in found if match]


def starts_of(name: str, sentence: Sentence) -> list[int]:
    """The bars at which it says that something begins. `name` is a pattern."""
    bars = [bar for bar, _ in bars_of(sentence)[:2] if re.search(name, sentence.text, re.I)]
    return [bar for bar in bars if re.search(STARTS.format(name=name, bar=bar), sentence.text)]


def times_of(sentence: Sentence) -> list[int]:
    return [int(match[0]) for value in sentence.states("time") if (match := re.match(r"[0-9]{1,6}", value))]


def refers_elsewhere(sentence: Sentence) -> bool:
    """Whether a place that it names may be one that it looks back or ahead to, as in "the tune from bar 3"."""
    return bool(ELSEWHERE.search(sentence.text))


def _counts(words: dict[str, str], texts: Iterable[str]) -> Counter[str]:
    text = " ".join(texts).lower()
    return Counter({name: len(re.findall(rf"\b(?:{pattern})s?\b", text)) for name, pattern in words.items()})
