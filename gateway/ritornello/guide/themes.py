"""Keeps the themes that the music suggests within their parts, and starts them where the authors do."""

from collections import defaultdict
from itertools import pairwise

from ritornello.guide.prose import starts_of
from ritornello.guide.records import Movement, Section, Span
from ritornello.guide.ruler import Ruler
from ritornello.music.sections import THEME_LABELS

HOMES = ("exposition", "recapitulation")
LATER_THEMES = {
    "transition": r"transition|trans|bridge passage",
    "second theme": r"(?:second|2nd) (?:theme|subject|subj|group)(?: group)?",
    "closing": r"closing (?:theme|section|group)|codetta",
}


def fit(movement: Movement) -> None:
    """To the expositions and recapitulations as they now are."""
    if piece := movement.piece:
        cut = (
            theme._replace(start=max(theme.start, home.start), end=min(theme.end, home.end))
            for theme in piece.themes
            for home in _homes(movement)
        )
        piece.themes = [theme for theme in cut if theme.start < theme.end]


def heed_stated_starts(movement: Movement) -> None:
    assert movement.piece
    ruler, stated = Ruler(movement), defaultdict[str, set[float]](set)
    for sentence in map(movement.__getitem__, movement.refs()):
        for label, name in LATER_THEMES.items():
            stated[label] |= {start for bar in starts_of(name, sentence) for start, _ in ruler.passes(bar, bar)}
    themes = movement.piece.themes
    for home in _homes(movement):
        inside = {label: [start for start in own if home.start < start < home.end] for label, own in stated.items()}
        if told := {label: min(own) for label, own in inside.items() if own}:
            heard = {name: start for start, _, name in reversed(themes) if home.start <= start < home.end}
            themes = [theme for theme in themes if not home.start <= theme.start < home.end]
            themes += _themes(home, heard, told)
    movement.piece.themes = sorted(themes)


def _themes(home: Section, heard: dict[str, float], told: dict[str, float]) -> list[Span]:
    """A theme that is only heard stays as long as it keeps its order among those that are told."""
    if "second theme" in heard:  # What was taken for it too early leads up to it.
        heard = {"transition": heard["second theme"]} | heard
    rank = THEME_LABELS.index
    starts = {
        name: start
        for name, start in ({"first theme": home.start} | heard).items()
        if all(own < start if rank(other) < rank(name) else start < own for other, own in told.items())
    } | told
    names = {starts[name]: name for name in THEME_LABELS if name in starts}
    return [Span(start, end, names[start]) for start, end in pairwise([*sorted(names), home.end])]


def _homes(movement: Movement) -> list[Section]:
    return [section for section in movement.sections if section.label in HOMES]
