"""From the names that analysts give to the parts of a movement to the project's forms and labels."""

import re
from itertools import groupby
from typing import NamedTuple

from ritornello.music.sections import SONATA_LABELS, fold_classical
from ritornello.runtime.errors import RitornelloError

CATALOGUES = {"op": "Op.", "no": "No.", "k": "K.", "woo": "WoO", "sym": "Symphony No."}
THEMES = {
    "first theme": r"first (?:subject|theme)",
    "transition": r"transition",
    "second theme": r"second (?:subject|theme)",
    "closing": r"closing|codetta|coda",
}
QUALIFIER = r"[,(']| (?:repeat|reprise|da capo)"
SLACK = 0.1
"""Analyses often stop before the last chords. One that is out by more than this share counts some other bars."""

Marks = dict[int, str]
"""The names of what starts, by bar or by quarter note."""


class Analysis(NamedTuple):
    parts: Marks
    themes: Marks
    """An empty name ends a theme without starting another."""
    last_bar: int
    source: str
    licence: str


def work_of(name: str) -> str:
    return re.sub(r"-\d$", "", name)


def title_of(name: str) -> str:
    """`beethoven-op2no1-4` is Beethoven, Op. 2 No. 1, movement 4."""
    composer, work, *movement = name.split("-")
    numbers = " ".join(f"{CATALOGUES[kind]} {number}" for kind, number in re.findall(r"([a-z]+)(\d+a?)", work))
    return ", ".join([composer.title(), numbers, *(f"movement {number}" for number in movement)])


def form_of(parts: Marks) -> tuple[str, Marks]:
    """The form, and the label of each of its sections."""
    names = dict(sorted(parts.items()))
    folded = {at: fold_classical(name) for at, name in names.items()}
    if {"exposition", "recapitulation"} <= set(folded.values()):
        return "sonata", _in_sonata_order(folded)
    if "variation" in folded.values():
        numbers = {at: match[1] for at, name in names.items() if (match := re.search(r"(?i)var\D*(\d+)", name))}
        return "variations", {min(names): "theme"} | dict.fromkeys(_changes(numbers), "variation")
    labels = _changes(_by_material(names))
    returns = list(labels.values()).count("return")
    if not returns and "middle" not in folded.values():  # After a trio, the return need not be written out.
        raise RitornelloError("its form marks show no sonata form, variations, trio or return")
    return "rondo" if returns > 1 else "ternary", labels


def theme_of(name: str) -> str:
    return next((label for label, pattern in THEMES.items() if re.match(pattern, name.lower())), "")


def require_same_length(labelled: int, bars: int) -> None:
    if abs(labelled - bars) > SLACK * bars:
        raise RitornelloError(f"the form marks are for {labelled} bars, but the music has {bars}")


def _in_sonata_order(folded: Marks) -> Marks:
    labels, ahead = {}, list(SONATA_LABELS)
    for at, label in folded.items():
        if label in ahead and (label != "coda" or "recapitulation" not in ahead):
            labels[at], ahead = label, ahead[ahead.index(label) + 1 :]
    return labels


def _by_material(names: Marks) -> Marks:
    material = {at: re.split(QUALIFIER, name.lower())[0].strip() for at, name in names.items()}
    labels: Marks = {}
    for at, name in material.items():
        if fold_classical(name) == "coda":
            labels[at] = "coda"
        elif name == material[min(material)]:
            labels[at] = "return" if "middle" in labels.values() else "opening"
        else:
            labels[at] = "middle"
    return labels


def _changes(marks: Marks) -> Marks:
    return {next(run): name for name, run in groupby(marks, key=marks.__getitem__)}
