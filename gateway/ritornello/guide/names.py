"""Sources, sections, chords and keys as a reader sees them."""

import re
from collections import Counter
from collections.abc import Sequence

from ritornello.music.chord_names import chord_name, signed
from ritornello.runtime import messages
from ritornello.v1.common_pb2 import Problem
from ritornello.v1.segmentation_pb2 import Chord, Section

LONG_NAME = 28
SMALL_WORDS = {"a", "an", "and", "at", "by", "for", "from", "his", "her", "in", "of", "on", "the", "their", "to"}


def source_names(paths: list[str]) -> list[str]:
    """The file notes/band-notes.md is "Band Notes". Names that would be the same say more, or get a number."""
    choices = [_ways_to_name(path) for path in paths]
    names = [ways[0] for ways in choices]
    for fuller in (1, 2):
        totals = Counter(names)
        names = [ways[fuller] if totals[name] > 1 else name for name, ways in zip(names, choices, strict=True)]
    totals = Counter(names)
    return [f"{name} {number}" if totals[name] > 1 else name for number, name in enumerate(names, 1)]


def _ways_to_name(path: str) -> tuple[str, str, str]:
    """The shortest first."""
    steps = re.findall(r"[^/\\]+", path.partition("?")[0]) or [""]
    name = _in_words(steps[-1])
    if steps[0] in ("http:", "https:") and steps[1:]:
        host = steps[1].rpartition("@")[2].removeprefix("www.")
        return host, f"{host}: {name}", f"{host}: {name}"
    short = name if len(name) <= LONG_NAME else re.sub(r"(?: [a-z]+)* \S*$", "", name[:LONG_NAME]) + "…"
    return short, name, _in_words(" ".join(steps[-2:]))


def _in_words(file: str) -> str:
    words = re.findall(r"[^-_\s]+", re.sub(r"\.[A-Za-z]{2,8}$", "", file))
    return titled(" ".join(word if word in SMALL_WORDS else titled(word) for word in words)) or "Source"


def section_names(sections: Sequence[Section]) -> list[str]:
    """Such as "Verse 1" and "Bridge": numbered where a label comes more than once."""
    labels = [(each.label == "other" and each.heading) or each.label or "the music" for each in sections]
    totals = Counter(labels)
    seen: Counter[str] = Counter()
    names = []
    for label in labels:
        seen[label] += 1
        names.append(titled(label) + (f" {seen[label]}" if totals[label] > 1 else ""))
    return names


def titled(text: str) -> str:
    return text[:1].upper() + text[1:]


def described(problem: Problem) -> str:
    return str(messages.error(problem))


def shown_chord(chord: Chord) -> str:
    """As it was typed, unless that was in Harte, which few listeners read."""
    return signed(
        chord.typed if chord.typed and ":" not in chord.typed and chord.label != "N" else chord_name(chord.label)
    )
