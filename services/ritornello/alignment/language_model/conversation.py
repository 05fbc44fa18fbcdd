"""The questions about one set of sources: all at once if they fit, and otherwise movement by movement."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import TypeVar

import numpy as np

from ritornello.alignment.language_model import questions
from ritornello.alignment.language_model.chat import Chat, TooLongError
from ritornello.alignment.language_model.questions import Movement, Question
from ritornello.alignment.readers.blocks import Sentence
from ritornello.alignment.results import parts, rows
from ritornello.alignment.results.findings import Account, Link, Ref, Text
from ritornello.alignment.results.rows import Arranged
from ritornello.runtime import calls, limits
from ritornello.runtime.cache import Cache
from ritornello.runtime.errors import Code, RitornelloError

T = TypeVar("T")
AT_ONCE = 60_000
"""The characters in one question: about 20,000 tokens, which leaves a context of 32,000 room for the answer."""
FEWEST_TO_HALVE = 20


class Conversation:
    def __init__(self, chat: Chat, cache: Cache) -> None:
        self._chat, self._cache = chat, cache
        self._sentences: dict[Ref, Sentence] = {}
        self._numbers: list[list[int]] = []
        self._found: dict[int, Movement] | None = None
        """The answer to the question about all sources at once, if that could be asked."""

    def divide(self, sources: Sequence[Sequence[Sentence]]) -> list[list[int]]:
        self._sentences = {Ref(at, n): each for at, source in enumerate(sources) for n, each in enumerate(source)}
        try:
            calls.progress("Asking the language model", 0, 1)
            self._found = self._ask(questions.moments(_within_reach(self._sentences)))
            numbers = _numbers_of(sources, self._found)
        except TooLongError:
            numbers = []
            for at, source in enumerate(sources):
                calls.progress("Finding the movements", at, len(sources))
                numbers.append(self._follow([Ref(at, n) for n in range(len(source))], 0))
        if len(taken_up := {number for own in numbers for number in own} - {0}) < 2:
            self._found = self._found and {0: self._found[max(taken_up, default=min(self._found))]}
            numbers = [[0] * len(source) for source in sources]
        self._numbers = numbers
        return numbers

    def align(self, number: int, accounts: Sequence[Account], texts: Sequence[Text]) -> Arranged:
        movement = self._ask_about(number) if self._found is None else self._found.get(number, Movement("", []))
        local = {ref: Ref(source, at) for source, account in enumerate(accounts) for at, ref in enumerate(account)}
        told = [[local[ref] for ref in moment.sentences if ref in local] for moment in movement.moments]
        moments_of: dict[Ref, set[int]] = defaultdict(set)
        for at, refs in enumerate(told):
            for ref in refs:
                moments_of[ref].add(at)
        pairs = {pair for refs in told for pair in combinations(refs, 2) if pair[0].source != pair[1].source}
        limits.LINKS.check(len(pairs))
        links = [
            Link(one, other, len(moments_of[one] & moments_of[other]) / len(moments_of[one] | moments_of[other]))
            for one, other in pairs
        ]
        firsts = ([ref for ref in refs if min(moments_of[ref]) == at] for at, refs in enumerate(told))
        kept = [(refs, moment) for refs, moment in zip(firsts, movement.moments, strict=True) if refs]
        stages = [parts.STAGES[moment.part] for _, moment in kept]
        names = np.eye(len(parts.NAMES))[[parts.NAMES.index(moment.name) for _, moment in kept]]
        return Arranged(
            links, movement.form, rows.labelled([refs for refs, _ in kept], texts, movement.form, stages, names)
        )

    def _follow(self, refs: list[Ref], before: int) -> list[int]:
        try:
            return self._ask(questions.movements(_within_reach({ref: self._sentences[ref] for ref in refs}), before))
        except TooLongError:
            if len(refs) < FEWEST_TO_HALVE:
                raise
        first = self._follow(refs[: len(refs) // 2], before)
        return first + self._follow(refs[len(refs) // 2 :], first[-1])

    def _ask_about(self, number: int) -> Movement:
        every = sorted({each for own in self._numbers for each in own} - {0} or {0})
        calls.progress("Asking about each movement", every.index(number), len(every))
        own = {ref: each for ref, each in self._sentences.items() if self._numbers[ref.source][ref.sentence] == number}
        found = list(self._ask(questions.moments(own)).values())
        return Movement(found[0].form if found else "", [moment for each in found for moment in each.moments])

    def _ask(self, question: Question[T]) -> T:
        def checked_reply(_: list[int]) -> list[bytes]:
            turns = [question.prompt]
            while True:
                reply = self._chat.answer(turns, question.schema)
                try:
                    question.understand(reply)
                    return [reply.encode()]
                except ValueError as fault:
                    if len(turns) > 1:
                        message = f"the language model {self._chat.model!r} twice gave an answer that cannot be used"
                        raise RitornelloError(f"{message} ({fault}); try a larger one", Code.BAD_ANSWER) from None
                    turns += [reply or "?", f"That cannot be used: {fault}. Answer again, with the whole JSON alone."]

        (reply,) = self._cache.fetch("reply", self._chat.fingerprint, [question.prompt.encode()], checked_reply)
        return question.understand((reply or b"").decode())


def _numbers_of(sources: Sequence[Sequence[Sentence]], found: dict[int, Movement]) -> list[list[int]]:
    """A sentence that is in no moment goes with the one before it, and a heading with the one after."""
    placed = {ref: number for number in reversed(found) for moment in found[number].moments for ref in moment.sentences}
    every = [[placed.get(Ref(at, n), 0) for n in range(len(source))] for at, source in enumerate(sources)]
    for source, numbers in zip(sources, every, strict=True):
        for n in reversed(range(len(source) - 1)):
            numbers[n] = numbers[n + 1] if source[n].heading else numbers[n]
        for n in range(1, len(source)):
            numbers[n] = numbers[n] or numbers[n - 1]
    return every


def _within_reach(sentences: dict[Ref, Sentence]) -> dict[Ref, Sentence]:
    if sum(len(sentence.text) for sentence in sentences.values()) > AT_ONCE:
        raise TooLongError("is not sent so much at once")
    return sentences
