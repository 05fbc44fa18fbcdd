"""Sources, sections, chords and keys as a reader sees them."""

import re
from collections import Counter
from collections.abc import Sequence

from ritornello.runtime import messages
from ritornello.v1.common_pb2 import Problem
from ritornello.v1.segmentation_pb2 import Chord, Section

SMALL_WORDS = {"a", "an", "and", "by", "for", "from", "his", "her", "in", "of", "on", "the", "their", "to"}


def source_names(paths: list[str]) -> list[str]:
    """The file notes/band-notes.md is "Band Notes". Names that would be the same keep their folder, or get a number."""
    steps = [re.findall(r"[^/\\]+", path.partition("?")[0]) or ["source"] for path in paths]
    names = [_name(own, 1) for own in steps]
    totals = Counter(names)
    names = [_name(own, 2) if totals[name] > 1 else name for name, own in zip(names, steps, strict=True)]
    totals = Counter(names)
    return [f"{name} {number}" if totals[name] > 1 else name for number, name in enumerate(names, 1)]


def _name(steps: list[str], kept: int) -> str:
    if steps[0] in ("http:", "https:") and steps[1:]:
        host = steps[1].rpartition("@")[2].removeprefix("www.")
        return host if kept == 1 else f"{host}: {_name(steps[-1:], 1)}"
    words = re.findall(r"[^-_\s]+", re.sub(r"\.[A-Za-z]{2,8}$", "", " ".join(steps[-kept:])))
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


def chord_name(chord: Chord) -> str:
    return "N.C." if chord.label == "N" else signed(chord.typed or chord.label)


def signed(name: str) -> str:
    """With real flats and sharps."""
    return re.sub(r"(?<=[A-G])b|b(?=[0-9])", "♭", name).replace("#", "♯")
