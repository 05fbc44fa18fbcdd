"""The stretches of a piece that a row's words could mean."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ritornello.guide.prose import stated
from ritornello.guide.ruler import Ruler
from ritornello.music.keys import read_key
from ritornello.v1.alignment_pb2 import Sentence

Span = tuple[float, float]

WEIGHTS = {"bars": 8.0, "time": 8.0, "section": 4.0, "key": 1.2, "theme": 1.0, "part": 3.0}
"""From the most exact kind of pin to the least."""
LATER = 0.98
"""Each later reading of the same words weighs this much less, so that the first that fits is taken."""
READINGS = 24
NEAR_BARS = 4

KIN = {
    "exposition": "opening", "development": "middle", "recapitulation": "return",
    "opening": "exposition", "middle": "development", "return": "recapitulation",
    "chorus": "refrain", "refrain": "chorus", "instrumental": "interlude", "interlude": "instrumental",
    "intro": "introduction", "introduction": "intro", "outro": "coda", "coda": "outro",
}  # fmt: skip
"""What the chords may call a part, if they do not call it by its name."""
DEGREES = {
    "tonic": (0, ""), "dominant": (7, ""), "subdominant": (5, ""),
    "relative major": (3, "major"), "relative minor": (9, "minor"),
}  # fmt: skip


class Pin(NamedTuple):
    kind: str
    start: float
    end: float
    weight: float
    stated: bool = False
    """The words can mean nothing else."""
    closed: bool = False
    """They give the end too."""


class Landmarks:
    """The sections, keys and themes of one piece, by the names that prose gives them."""

    def __init__(self, ruler: Ruler) -> None:
        self.ruler = ruler
        self._sections: dict[str, list[Span]] = defaultdict(list)
        for section in ruler.piece.sections:
            self._sections[section.label].append((section.start, section.end))
        self._runs = {label: _joined(spans) for label, spans in self._sections.items()}
        self._home = _key(ruler.piece.key)
        self._keys: dict[tuple[int, str] | None, list[Span]] = defaultdict(list)
        for span in ruler.piece.keys:
            self._keys[_key(span.key)].append((span.start, span.end))
        self._themes = self._find_themes()

    def pins(self, sentences: list[Sentence], part: str) -> list[Pin]:
        pins = [*self._bars(stated("bars", sentences)), *self._times(stated("time", sentences))]
        pins += _readings("part", self.sections(part))
        for rank, name in enumerate(stated("section", sentences)):
            spans = self.named(name)
            pins += _readings("section", spans, stated=len(spans) == 1, share=LATER**rank)
        for key in stated("key", sentences)[:1]:
            pins += _readings("key", self._in_key(key))
        for theme in stated("theme", sentences)[:1]:
            pins += _readings("theme", self._themes.get(theme, []))
        return pins

    def sections(self, label: str) -> list[Span]:
        return self._sections.get(label) or self._sections.get(KIN.get(label, ""), [])

    def named(self, name: str) -> list[Span]:
        """The sections that "chorus", "chorus 2" or "chorus last" can mean. A doubled one may be counted once."""
        label, _, which = name.partition(" ")
        spans = self.sections(label)
        runs = self._runs.get(label) or self._runs.get(KIN.get(label, ""), [])
        counts = [spans, runs] if label == "verse" else [runs, spans]
        if not which:
            return counts[0]
        number = int(which) if re.fullmatch("[1-9][0-9]{0,3}", which) else 0
        found = [each[number - 1] for each in counts if each and number <= len(each)]
        return found[:1] + [span for span in found[1:] if span[0] != found[0][0]]

    def _bars(self, values: list[str]) -> Iterator[Pin]:
        found = (re.fullmatch(r"([0-9]{1,6})(?:-([0-9]{1,6}))?", value) for value in values)
        ranges = sorted((int(match[1]), int(match[2] or match[1])) for match in found if match)
        for first, last in _joined(ranges, NEAR_BARS):
            passes = self.ruler.passes(int(first), int(last), READINGS)
            yield from _readings("bars", passes, stated=True, closed=last > first)

    def _times(self, values: list[str]) -> Iterator[Pin]:
        for value in values if self.ruler.piece.unit == "seconds" else []:
            match = re.match(r"[0-9]{1,6}(?:\.[0-9]+)?", value)
            if match and self.ruler.start <= (time := float(match[0])) < self.ruler.end:
                yield from _readings("time", [(time, self.ruler.step_after(time))], stated=True)

    def _in_key(self, name: str) -> list[Span]:
        key = _key(name)
        if name in DEGREES and self._home:
            interval, mode = DEGREES[name]
            key = (self._home[0] + interval) % 12, mode or self._home[1]
        if not key:
            return []
        modes = [key[1]] if key[1] else ["major", "minor"]
        return sorted(span for mode in modes for span in self._keys.get((key[0], mode), []))

    def _find_themes(self) -> dict[str, list[Span]]:
        """The second theme comes with the exposition's new key, and as long before the end of the recapitulation."""
        themes: dict[str, list[Span]] = defaultdict(list)
        expositions = self._sections.get("exposition", [])
        for opens, closes in expositions[:1]:
            length = closes - opens
            away = [span for key, spans in self._keys.items() if key != self._home for span in spans]
            arrivals = [
                (min(end, closes) - start, start) for start, end in away if 0.2 < (start - opens) / length < 0.7
            ]
            rest = closes - max(arrivals)[1] if arrivals else 0.55 * length
            for start, end in expositions + self._sections.get("recapitulation", []):
                second = max(end - rest, start + 0.2 * (end - start))
                transition, closing = (start + second) / 2, end - 0.3 * (end - second)
                themes["first"].append((start, second))
                themes["transition"].append((self.ruler.snap(transition), second))
                themes["second"].append((self.ruler.snap(second), end))
                themes["closing"].append((self.ruler.snap(closing), end))
        return themes


def _readings(kind: str, spans: list[Span], stated: bool = False, closed: bool = False, share: float = 1) -> list[Pin]:
    weight = WEIGHTS[kind] * share
    return [Pin(kind, *span, weight * LATER**rank, stated, closed) for rank, span in enumerate(spans[:READINGS])]


def _joined(spans: Iterable[Span], gap: float = 0) -> list[Span]:
    joined: list[Span] = []
    for start, end in spans:
        if joined and start - joined[-1][1] <= gap:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _key(name: str) -> tuple[int, str] | None:
    """The pitch class and the mode, which is empty for a bare "Eb"."""
    key = read_key(name, bare="")
    return key and (key.pitch, key.mode)
