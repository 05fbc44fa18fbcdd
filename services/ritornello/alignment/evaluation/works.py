"""Whole descriptions of a work, with the stretch that each sentence tells of. data/README.md has the format."""

import functools
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from ritornello.alignment.evaluation.movements import Cell, Labelled, Movement
from ritornello.alignment.readers import read_source
from ritornello.alignment.readers.blocks import Sentence
from ritornello.alignment.results.findings import Ref
from ritornello.runtime.errors import Place, RitornelloError
from ritornello.runtime.records import split_named
from ritornello.runtime.text import decode

OPENING, ASIDE = "work: ", "aside"
LABEL = re.compile(r"\{(\d{1,2})(?::(\d+)(?:-(\d+))?)?\}")
MOVEMENT = re.compile(r"movement (\d+): (\w+), (?:bars|moments)(?:, score (\S+))?")
STRETCH = re.compile(r"(\d+)(?:-(\d+))? (\w+)(?:, (.+))?")
MOMENTS = re.compile(r"moments (\d+)")
BOOK = re.compile(r"book (\S+) (\d+)-(\d+)")
LINKED, WITHIN = 0.25, 0.75
"""Sentences are linked when they share so much of their stretches together. If less, but so much of the shorter, a
link is neither right nor wrong."""
ANCHOR = 16
"""The letters by which a sentence is found again in its source."""
SONG_PARTS = {"intro": "introduction", "outro": "coda", "bridge": "middle", "instrumental": "middle"}


class Label(NamedTuple):
    movement: int = 0
    first: int = 0
    last: int = -1
    """Below `first` for a sentence about no particular place."""

    @property
    def placed(self) -> bool:
        return self.last >= self.first


class Stretch(NamedTuple):
    first: int
    last: int
    part: str
    name: str


class Outline(NamedTuple):
    form: str
    score: str
    stretches: list[Stretch]

    def at(self, label: Label) -> Stretch:
        """The stretch that has most of a label's."""
        return max(self.stretches, key=lambda each: min(each.last, label.last) - max(each.first, label.first))

    def part_at(self, label: Label) -> str:
        """A song's sections count as the parts of a form with a middle."""
        stretch = self.at(label)
        if self.form != "song":
            return stretch.part
        after_middle = any(SONG_PARTS.get(each.part) == "middle" for each in self.stretches if each < stretch)
        return SONG_PARTS.get(stretch.part, "return" if after_middle else "opening")

    def shares(self, label: Label) -> tuple[float, float]:
        """Where a label starts and ends, from 0 to 1."""
        start, end = self.stretches[0].first, self.stretches[-1].last + 1
        return (label.first - start) / (end - start), (label.last + 1 - start) / (end - start)


class Description(NamedTuple):
    name: str
    text: str
    sentences: list[Sentence]
    labels: list[Label]
    starts: list[int]
    """How many letters come before each sentence."""
    from_book: bool


class Moment(NamedTuple):
    part: str
    sentences: list[Ref]


class Work(NamedTuple):
    name: str
    split: str
    outlines: dict[int, Outline]
    descriptions: list[Description]
    moments: dict[int, list[Moment]]
    """For some movements: the sentences that were read side by side and found to tell of the same thing."""

    @property
    def is_extract(self) -> bool:
        """Only the sentences that its moments list belong to it."""
        return any(moment.part == ASIDE for moments in self.moments.values() for moment in moments)

    def movements(self) -> Iterator[Movement]:
        for number, outline in self.outlines.items():
            accounts = [_account(each, number, outline) for each in self.descriptions]
            if number in self.moments:
                accounts, (links, doubtful) = _by_moments(accounts, self.moments[number])
            else:
                labels = [
                    {at: each.labels[at] for at in own} for each, own in zip(self.descriptions, accounts, strict=True)
                ]
                links, doubtful = _by_stretches(labels)
            whole = [[own.get(at, Labelled("")) for at in range(max(own, default=0) + 1)] for own in accounts]
            kept = {source: list(own) for source, own in enumerate(accounts) if own}
            if kept:
                yield Movement(self.name, whole, links, doubtful, outline.form, self.split).only(kept)


def is_work(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(len(OPENING)) == OPENING.encode()


def read_work(file: Path, books: Path | None) -> Work:
    """Without the folder of books, their passages are left out."""
    head, *sources = re.split(r"(?m)^@@ ", decode(file.read_bytes()))
    descriptions, moments = dict[int, Description](), {}
    try:
        for number, source in enumerate(sources, 1):
            heading, _, body = source.partition("\n")
            if linked := MOMENTS.fullmatch(heading):
                moments[int(linked[1])] = [_moment(line, descriptions) for line in body.splitlines() if line]
            elif not (book := BOOK.fullmatch(heading)):
                descriptions[number] = _description(heading.removeprefix("page "), body, from_book=False)
            elif books:
                labelled = _with_labels(_lines(books / book[1]), int(book[2]), int(book[3]), body)
                descriptions[number] = _description(book[1], labelled, from_book=True)
        name, split = (
            head.partition("\n")[0].removeprefix(OPENING),
            split_named(next(iter(re.findall(r"(?m)^split: (\w+)", head)), "train")),
        )
        return Work(name, split, _outlines(head), list(descriptions.values()), moments)
    except (OSError, LookupError, ValueError) as error:
        raise RitornelloError(f"this labelled work cannot be read ({error})", place=Place(str(file))) from None


def overlap(one: Label, other: Label) -> tuple[float, float]:
    """What two stretches have in common, as a share of both together and of the shorter."""
    if not (one.placed and other.placed) or one.movement != other.movement:
        return 0, 0
    common = max(min(one.last, other.last) - max(one.first, other.first) + 1, 0)
    together = max(one.last, other.last) - min(one.first, other.first) + 1
    return common / together, common / (min(one.last - one.first, other.last - other.first) + 1)


def _outlines(head: str) -> dict[int, Outline]:
    outlines: dict[int, Outline] = {}
    for line in head.splitlines():
        if movement := MOVEMENT.fullmatch(line):
            outline = outlines[int(movement[1])] = Outline(movement[2], movement[3] or "", [])
        elif outlines and (stretch := STRETCH.fullmatch(line)):
            outline.stretches.append(
                Stretch(int(stretch[1]), int(stretch[2] or stretch[1]), stretch[3], stretch[4] or "")
            )
    return outlines


def _moment(line: str, descriptions: Mapping[int, Description]) -> Moment:
    part, _, places = line.partition(":")
    found = [(int(source), int(letter)) for source, letter in re.findall(r"(\d+)@(\d+)", places)]
    return Moment(
        part,
        [
            Ref(list(descriptions).index(source), bisect_right(descriptions[source].starts, letter) - 1)
            for source, letter in found
            if source in descriptions
        ],
    )


@functools.lru_cache(maxsize=64)
def _lines(book: Path) -> tuple[str, ...]:
    return tuple(decode(book.read_bytes()).split("\n"))


def _with_labels(book: Sequence[str], first: int, last: int, labels: str) -> str:
    """Lines of a book with the labels put in, each before the word that its place names."""
    lines = list(book[first - 1 : last])
    for item in reversed(labels.split()):
        place, _, label = item.partition("=")
        line, word = map(int, place.split("."))
        text = lines[line - first]
        at = [found.start() for found in re.finditer(r"\S+", text)][word]
        lines[line - first] = f"{text[:at]}{{{label}}}{text[at:]}"
    return "\n".join(lines) + "\n"


def _description(name: str, labelled: str, *, from_book: bool) -> Description:
    """The text is read as a user's would be, and each sentence is then found among the labels by its letters."""
    text = LABEL.sub("", labelled)
    letters, starts, labels = "", [0], [Label()]
    pieces = LABEL.split(re.sub(r"<[^<>]*>", "", labelled) if name.endswith(".html") else labelled)
    for at in range(0, len(pieces), 4):
        letters += _letters(pieces[at])
        if label := pieces[at + 1 : at + 4]:
            starts.append(len(letters))
            labels.append(Label(int(label[0]), *([int(label[1]), int(label[2] or label[1])] if label[1] else [])))
    sentences, found, places_found, cursor = read_source(name, text.encode()).sentences, [], [], 0
    for sentence in sentences:
        own = _letters(sentence.text)
        places = (
            (letters.find(own[at : at + ANCHOR], cursor), at) for at in range(0, max(len(own) - ANCHOR, 0) + 1, 4)
        )
        start = next((max(place - at, cursor) for place, at in places if place >= 0), cursor)
        cursor = start + len(own) // 2
        inside = Counter(labels[bisect_right(starts, at) - 1] for at in range(start, start + len(own) + 1, 3))
        found.append(inside.most_common(1)[0][0])
        places_found.append(start)
    return Description(name, text, sentences, found, places_found, from_book)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _labelled(sentence: Labelled, label: Label, outline: Outline) -> Labelled:
    if not (label.placed and outline.stretches):
        return sentence._replace(part="")
    name = outline.at(label).name.rstrip("0123456789 ")
    return sentence._replace(part=outline.part_at(label), name=name, stretch=outline.shares(label))


def _account(description: Description, number: int, outline: Outline) -> dict[int, Labelled]:
    """What is said of one movement, with the general remarks in and around it, by the index of each sentence."""
    pairs = list(zip(description.sentences, description.labels, strict=True))
    if not any(label.placed and label.movement == number and not each.heading for each, label in pairs):
        return {}
    current = next(label.movement for label in description.labels if label.movement)
    alone = {label.movement for label in description.labels} <= {0, number}
    account, begun, headings, paragraph = {}, alone, list[str](), 0
    for at, (sentence, label) in enumerate(pairs):
        current, begun = label.movement or current, begun or bool(label.movement)
        if sentence.heading:
            headings.append(sentence.text)
            continue
        if current == number and begun:
            opens = sentence.paragraph != paragraph
            account[at] = _labelled(Labelled(sentence.text, headings=tuple(headings), opens=opens), label, outline)
        headings, paragraph = [], sentence.paragraph
    return account


def _by_moments(
    accounts: list[dict[int, Labelled]], moments: list[Moment]
) -> tuple[list[dict[int, Labelled]], tuple[frozenset[Cell], frozenset[Cell]]]:
    """A sentence has the part of its first moment. Where asides are listed too, the unlisted are left out."""
    parts = {ref: moment.part for moment in reversed(moments) for ref in moment.sentences}
    pairs = (pair for moment in moments for pair in combinations(sorted(moment.sentences), 2))
    links = frozenset((*one, *other) for one, other in pairs if one.source != other.source and parts[one] != ASIDE)
    excerpts = any(moment.part == ASIDE for moment in moments)
    return [
        {
            at: each._replace(part=parts.get(Ref(source, at), ASIDE).replace(ASIDE, ""))
            for at, each in account.items()
            if not excerpts or (source, at) in parts
        }
        for source, account in enumerate(accounts)
    ], (links, frozenset())


def _by_stretches(labels: Sequence[Mapping[int, Label]]) -> tuple[frozenset[Cell], frozenset[Cell]]:
    links, doubtful = set(), set()
    for (a, ours), (b, theirs) in combinations(enumerate(labels), 2):
        for i, one in ours.items():
            for j, other in theirs.items():
                shared, within = overlap(one, other)
                if shared >= LINKED:
                    links.add((a, i, b, j))
                elif within >= WITHIN:
                    doubtful.add((a, i, b, j))
    return frozenset(links), frozenset(doubtful)
