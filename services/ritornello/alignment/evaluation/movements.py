"""Labelled movements: JSON rows, saved guides, or results of `ritornello align --format json`."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ritornello.alignment.results import parts
from ritornello.runtime import limits
from ritornello.runtime.errors import Place, RitornelloError
from ritornello.runtime.records import read_records

WANTED = "JSON with `passages`, each with its `sentences`, and `links` as [passage, sentence, passage, sentence]"

Cell = tuple[int, int, int, int]
"""A source and its sentence, then a later source and its sentence."""


class Movement(NamedTuple):
    work: str
    texts: list[list[str]]
    links: frozenset[Cell]
    parts: list[list[str] | None]
    """For each text that has them, each sentence's part, or "" for an aside."""
    split: str = ""

    def only(self, kept: Mapping[int, Sequence[int]]) -> "Movement":
        """With just these sentences of these sources, in this order, and no parts."""
        new = {(old, index): (source, at) for source, old in enumerate(kept) for at, index in enumerate(kept[old])}
        ends = ((new[link[:2]], new[link[2:]]) for link in self.links if link[:2] in new and link[2:] in new)
        texts = [[self.texts[source][index] for index in indices] for source, indices in kept.items()]
        return Movement(self.work, texts, frozenset(min(pair) + max(pair) for pair in ends), [None] * len(kept))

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
            yield Movement(movement.work, [movement.texts[0], other.texts[-1]], frozenset(), [None, None])


def read_movements(paths: Sequence[Path], split: str) -> list[Movement]:
    """The movements of a split, or of "all", with those that name none."""
    movements = []
    for path in paths:
        if not path.exists():
            raise RitornelloError("no such file or folder", place=Place(str(path)))
        for file in sorted(path.rglob("[!.]*.json*")) if path.is_dir() else [path]:
            movements += _read(file)
    if not movements:
        raise RitornelloError(f"no labelled movements were found; give {WANTED}")
    if chosen := [movement for movement in movements if split in (movement.split, "all") or not movement.split]:
        return chosen
    found = ", ".join(sorted({movement.split for movement in movements}))
    raise RitornelloError(f"no movement is in the split {split!r}; these are in {found}")


def _read(file: Path) -> list[Movement]:
    def movements(record: dict[str, Any], line: int) -> Iterator[Movement]:
        guided = [each["alignment"] for each in record.get("movements", []) if each.get("alignment")]
        return (_movement(alignment, f"{file}:{line}") for alignment in (guided if "movements" in record else [record]))

    return [movement for movement in read_records(file, movements, WANTED) if movement.texts]


def _movement(record: dict[str, Any], name: str) -> Movement:
    """Headings and empty sources are left out."""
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

    kept = {
        a: found for a, source in enumerate(sources) if (found := [i for i, (text, _) in enumerate(source) if text])
    }
    whole = Movement(
        str(record.get("work") or name), [[text for text, _ in each] for each in sources], frozenset(cells), []
    )
    named = [[sources[a][i][1] for i in indices] for a, indices in kept.items()]
    return whole.only(kept)._replace(
        parts=[found if any(found) else None for found in named], split=str(record.get("split") or "")
    )


def _sentences(source: dict[str, Any]) -> list[tuple[str, str]]:
    """The text and the part of each sentence. A heading has no text."""
    sentences = source.get("sentences", [])
    if not isinstance(sentences, list):
        raise TypeError
    limits.SENTENCES.check(len(sentences))
    found = []
    for sentence, part in zip(sentences, source.get("parts") or [""] * len(sentences), strict=True):
        if isinstance(sentence, dict):
            part = sentence.get("part")
            sentence = "" if sentence.get("heading") else sentence["text"]
        if (part := (part or "").strip().lower()) and part not in parts.STAGES:
            raise RitornelloError(f"unknown part {part[:40]!r}; choose from {', '.join(parts.STAGES)}, or none")
        found.append((" ".join(sentence.encode(errors="replace").decode().split()), part))
    return found
