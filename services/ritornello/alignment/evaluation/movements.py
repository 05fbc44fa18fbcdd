"""Labelled movements: JSON rows, saved guides, or results of `ritornello align --format json`."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ritornello.alignment.results import parts
from ritornello.runtime import limits
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.records import read_records, split_named

WANTED = "JSON with `passages`, each with its `sentences`, and `links` as [passage, sentence, passage, sentence]"

Cell = tuple[int, int, int, int]
"""A source and its sentence, then a later source and its sentence."""


class Labelled(NamedTuple):
    text: str
    part: str | None = None
    """Empty for an aside, and None where it is not known."""
    name: str | None = None
    """The finer part."""
    stretch: tuple[float, float] | None = None
    """Where it starts and ends, as shares of the movement."""
    headings: tuple[str, ...] = ()
    opens: bool = False
    movement: int = 0


class Movement(NamedTuple):
    work: str
    texts: list[list[Labelled]]
    links: frozenset[Cell] = frozenset()
    doubtful: frozenset[Cell] = frozenset()
    """Links that are neither right nor wrong."""
    form: str = ""
    split: str = ""

    @property
    def parts(self) -> set[str]:
        return {sentence.part for text in self.texts for sentence in text if sentence.part}

    def only(self, kept: Mapping[int, Sequence[int]]) -> "Movement":
        """With just these sentences of these sources, in this order."""
        new = {(old, index): (source, at) for source, old in enumerate(kept) for at, index in enumerate(kept[old])}

        def moved(cells: frozenset[Cell]) -> frozenset[Cell]:
            ends = ((new[cell[:2]], new[cell[2:]]) for cell in cells if cell[:2] in new and cell[2:] in new)
            return frozenset(min(pair) + max(pair) for pair in ends)

        texts = [[self.texts[source][index] for index in indices] for source, indices in kept.items()]
        return self._replace(texts=texts, links=moved(self.links), doubtful=moved(self.doubtful))

    def matched(self) -> Iterator["Movement"]:
        """Two sources at a time, with only the sentences that are linked between them."""
        for a, b in itertools.combinations(range(len(self.texts)), 2):
            cells = [link for link in self.links if link[::2] == (a, b)]
            left, right = sorted({link[1] for link in cells}), sorted({link[3] for link in cells})
            if min(len(left), len(right)) >= 2:
                yield self.only({a: left, b: right})


def unrelated(movements: Sequence[Movement], step: int = 1) -> Iterator[Movement]:
    """Each movement's first text, against the last text of a movement of another work far down the list."""
    for index, movement in enumerate(movements):
        start = (index + step * (len(movements) // 3 + 1)) % len(movements)
        others = (other for other in (*movements[start:], *movements[:start]) if other.work != movement.work)
        if other := next(others, None):
            yield Movement(movement.work, [movement.texts[0], other.texts[-1]])


def read_movements(file: Path) -> list[Movement]:
    def movements(record: dict[str, Any], line: int) -> Iterator[Movement]:
        guided = [each["alignment"] for each in record.get("movements", []) if each.get("alignment")]
        for alignment in guided if "movements" in record else [record]:
            yield from _movements(alignment, f"{file}:{line}")

    return [movement for movement in read_records(file, movements, WANTED) if movement.texts]


def _movements(record: dict[str, Any], name: str) -> Iterator[Movement]:
    """Headings, empty sources and what comes before the first of several movements are left out."""
    sources = [_sentences(source) for source in record["passages" if "passages" in record else "sources"]]
    limits.SOURCES.check(len(sources))
    cells = set()
    for link in record["links"] if "passages" in record else record.get("links", []):
        if isinstance(link, dict):
            link = [link[end].get(field, 0) for end in ("left", "right") for field in ("source", "sentence")]
        a, i, b, j = (int(each) if str(each).removesuffix(".0").isdecimal() else -1 for each in link)
        if a == b or not all(s in range(len(sources)) and at in range(len(sources[s])) for s, at in ((a, i), (b, j))):
            raise RitornelloError(f"the link {link} does not join sentences of two sources; both count from 0")
        cells.add((a, i, b, j))

    whole = Movement(str(record.get("work") or name), sources, frozenset(cells), split=split_named(record.get("split")))
    forms = {row.get("movement", 0): row.get("form", "") for row in record.get("rows", [])}
    numbers = {each.movement for source in sources for each in source}
    for number in sorted(numbers - {0} or numbers):
        inside = ([at for at, each in enumerate(text) if each.text and each.movement == number] for text in sources)
        yield whole._replace(form=forms.get(number, "")).only({at: own for at, own in enumerate(inside) if own})


def _sentences(source: dict[str, Any]) -> list[Labelled]:
    """A heading has no text."""
    sentences = source.get("sentences", [])
    if not isinstance(sentences, list):
        raise TypeError
    limits.SENTENCES.check(len(sentences))
    found, headings, paragraph = [], list[str](), 0
    for sentence, part in zip(sentences, source.get("parts") or [""] * len(sentences), strict=True):
        fields = sentence if isinstance(sentence, dict) else {"text": sentence, "part": part}
        text = " ".join(fields["text"].encode(errors="replace").decode().split())
        if (part := (fields.get("part") or "").strip().lower()) and part not in parts.STAGES:
            raise RitornelloError(f"unknown part {part[:40]!r}; choose from {', '.join(parts.STAGES)}, or none")
        if fields.get("heading"):
            headings.append(text)
            found.append(Labelled(""))
            continue
        name, opens = (
            (fields.get("finer_part") or "").rstrip("0123456789 ") or None,
            fields.get("paragraph", 0) != paragraph,
        )
        found.append(Labelled(text, part, name, None, tuple(headings), opens, int(fields.get("movement") or 0)))
        headings, paragraph = [], fields.get("paragraph", 0)
    return found if any(each.part for each in found) else [each._replace(part=None) for each in found]
