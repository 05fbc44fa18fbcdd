"""Subject, verb and object by a shallow parse, with nouns and verbs told apart by how the corpus itself uses them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ritornello.alignment.text.words import STOP_WORDS, fold, stem

PERSONAL_PRONOUNS = ("i", "we", "you", "he", "she")
_CLOSED_CLASSES = {
    "D": "the a an this these its his her their another each",
    "P": "in into by with to on upon from of over through for at against",
    "R": " ".join(PERSONAL_PRONOUNS),
    "X": "is are was were be been has have had will may then now again soon also first once not",
}
_TAGS = {word: tag for tag, members in _CLOSED_CLASSES.items() for word in members.split()}
_BEFORE_A_VERB = frozenset({*PERSONAL_PRONOUNS, "it", "they", "which", "who", "is", "are", "was", "be", "then"})
_AFTER_A_NOUN = frozenset({"of", "in", "is", "was", "are", "which", "for", "with", "by", "to", ",", ".", ";"})
_IRREGULAR = ("heard", "given", "taken", "sung", "built", "brought", "led")
_TOKEN = re.compile(r"[a-z]+|[,.;:!?()]")
# N is a noun, V a verb, B either, and J any other word with a meaning of its own.
_CLAUSE = re.compile(
    r"(?=(?:(?<!P)D[JNV]{0,3}(?P<subject>[NB])(?:PD?J{0,2}[NB])?|(?P<pronoun>R))"
    r"X{0,3}(?P<verb>[VB])X?(?:PD?|D)[JNVB]{0,3}(?P<object>[NB]))"
)
USUAL = 0.1
"""The share of its uses in which a word must stand where a noun does, or a verb, to count as one."""


class Triple(NamedTuple):
    subject: str
    verb: str
    """As the text has it; compare by `stem`."""
    object: str


class Parser:
    def __init__(self, paragraphs: Sequence[str]) -> None:
        self._counts: Counter[str] = Counter()
        as_noun: Counter[str] = Counter()
        as_verb: Counter[str] = Counter()
        for tokens in map(_tokens, paragraphs):
            self._counts.update(tokens)
            for earlier, before, word, after in zip(["", *tokens], tokens, tokens[1:], tokens[2:], strict=False):
                as_noun[word] += after in _AFTER_A_NOUN and "D" in (_TAGS.get(before), _TAGS.get(earlier))
                as_verb[word] += before in _BEFORE_A_VERB
        inflected = {stem(word) for word in self._counts if word.endswith("ing")} | set(map(stem, _IRREGULAR))
        self._tags = {
            word: "JNVB"[
                (as_noun[word] >= 1.5 * USUAL * count and not word.endswith("ed"))
                + 2 * (as_verb[word] >= USUAL * count and stem(word) in inflected)
            ]
            for word, count in self._counts.items()
            if word.isalpha() and len(word) > 2 and word not in STOP_WORDS
        }
        self._tags |= {word: "X" for word in self._tags if word.endswith("ly")} | _TAGS

    def triples(self, paragraph: str) -> Iterator[Triple]:
        tokens = _tokens(paragraph)
        for clause in _CLAUSE.finditer("".join(self._tags.get(token, ".") for token in tokens)):
            subject = tokens[max(clause.start("subject"), clause.start("pronoun"))]
            verb, target = tokens[clause.start("verb")], tokens[clause.start("object")]
            yield Triple(self._singular(subject), verb, self._singular(target))

    def _singular(self, noun: str) -> str:
        return noun[:-1] if noun.endswith("s") and self._counts[noun[:-1]] * 10 >= self._counts[noun] else noun


def _tokens(paragraph: str) -> list[str]:
    return _TOKEN.findall(fold(paragraph).lower())
