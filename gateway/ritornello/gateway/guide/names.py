"""Sources, sections, chords and keys as a reader sees them."""

import re
from collections import Counter
from collections.abc import Sequence

from ritornello.runtime import messages
from ritornello.v1.common_pb2 import Problem
from ritornello.v1.segmentation_pb2 import Chord, Section

LETTERS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
HARTE = re.compile(r"([A-G][b#]*)(?::(\w*)(\([^)]*\))?)?(?:/([b#]*)([0-9]{1,2}))?")
QUALITIES = {"maj": "", "maj6": "6", "hdim7": "m7b5", "minmaj7": "m(maj7)"}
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


def chord_name(chord: Chord) -> str:
    """As it was typed, unless that was in Harte, which few listeners read."""
    harte = HARTE.fullmatch(chord.label)
    if not harte or (chord.typed and ":" not in chord.typed):
        return {"N": "N.C.", "X": signed(chord.typed) or "?"}.get(chord.label) or signed(chord.typed or chord.label)
    root, quality, extras, signs, degree = harte.groups("")
    bass = f"/{_note_above(root, signs, int(degree))}" if degree and signs + degree != "1" else ""
    quality = QUALITIES.get(quality, quality.replace("min", "m"))
    return signed(root + quality + extras.replace("*", "no") + bass)


def _note_above(root: str, signs: str, degree: int) -> str:
    letters, steps = list(LETTERS), (degree - 1) % 7
    letter = letters[(letters.index(root[0]) + steps) % 7]
    shift = (root[1:] + signs).count("#") - (root[1:] + signs).count("b")
    sharps = (LETTERS[root[0]] + LETTERS[letters[steps]] + shift - LETTERS[letter] + 6) % 12 - 6
    return letter + "#" * sharps + "b" * -sharps


def signed(name: str) -> str:
    """With real flats and sharps."""
    return re.sub(r"(?<=[A-G])b|b(?=[0-9])", "♭", name).replace("#", "♯")
