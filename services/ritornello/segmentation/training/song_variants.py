"""New songs from old: other forms, other material, other chords, and the ways that chords reach us."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ritornello.music.sections import SONG_LABELS
from ritornello.segmentation.evaluation import input_forms
from ritornello.segmentation.networks.serving import WINDOW
from ritornello.segmentation.song import codes as chords
from ritornello.segmentation.song.features import features
from ritornello.segmentation.song.steps import USUAL_BAR, cut, merged
from ritornello.segmentation.training.song_forms import Form, Part

VIEWS = {"bars": 0.26, "changes": 0.3, "sequence": 0.18, "noisy": 0.11, "score": 0.08, "typed": 0.07}
"""How often each comes. A score is in strict time, and a typed chart has only the changes, without times."""
SUNG = ("verse", "prechorus", "chorus", "refrain", "bridge")


class Example(NamedTuple):
    rows: np.ndarray
    labels: np.ndarray
    opens: np.ndarray
    materials: np.ndarray
    """Equal for the steps of sections with one letter."""


class Variations:
    """An endless supply of examples."""

    def __init__(self, forms: Sequence[Form], random: np.random.Generator) -> None:
        self.random = random
        self.donors: dict[tuple[bool, int], list[tuple[Form, Part]]] = defaultdict(list)
        for form in forms:
            for part in {part.label: part for part in reversed(form.parts)}.values():
                self.donors[form.phrases, part.label].append((form, part))

    def example(self, form: Form) -> Example:
        view = self.random.choice(list(VIEWS), p=list(VIEWS.values()))
        parts = form.parts
        while self._chance(0.55):
            parts = self._spliced(form._replace(parts=parts))
        parts = self._rearranged(parts)
        if self._chance(0.5 if view in ("score", "typed") else 0.03):
            parts = self._abridged(parts)
        sizes = [len(part.codes) for part in parts]
        edges = np.append(0, np.cumsum(np.concatenate([part.durations for part in parts])))
        codes = self._reharmonised(np.concatenate([part.codes for part in parts]))
        edges = _in_strict_time(edges, form.bar) if view == "score" else self._performed(edges)
        openings = edges[np.cumsum(sizes)[:-1]]

        if view == "noisy" and form.timed:
            edges, codes = input_forms.misheard(edges, codes, self.random, self.random.uniform(0.3, 1.3))
        if view in ("changes", "noisy", "typed") or not form.barred or (view == "score" and self._chance(0.3)):
            edges, codes = merged(edges, codes)
        steps = cut(edges, codes, timed=form.timed and view not in ("sequence", "typed"))
        edges = steps.edges if steps.timed else edges
        part = np.searchsorted(openings, (edges[:-1] + edges[1:]) / 2)
        detune = int(self.random.choice([5, 7, 5, 7, 3, 9, 2, 10])) if self._chance(0.2) else 0
        seen = any_window(len(part), self.random)
        labels, materials = np.array([(part.label, part.material) for part in parts])[part[seen]].T
        rows = features(steps.part(seen), phrases=form.phrases, detune=detune)
        return Example(rows, labels, np.diff(part, prepend=-1)[seen] != 0, materials)

    def _spliced(self, form: Form) -> list[Part]:
        """One material replaced, wherever it comes, by a section of the same name from another song."""
        chosen = form.parts[self.random.integers(len(form.parts))]
        donors = self.donors[form.phrases, chosen.label]
        donor, model = donors[self.random.integers(len(donors))]
        statements = [part for part in donor.parts if (part.label, part.material) == (model.label, model.material)]
        stretch, parts, used = form.bar / donor.bar, [], 0
        for part in form.parts:
            if part.material == chosen.material:
                new = statements[used % len(statements)]
                new = part._replace(durations=new.durations * stretch, codes=new.codes)
                used += part.label == chosen.label
                part = new if part.label == chosen.label else _resized(new, part.durations.sum())
            parts.append(part)
        return parts

    def _rearranged(self, parts: list[Part]) -> list[Part]:
        parts, place = list(parts), int(self.random.integers(len(parts)))
        if self._chance(0.25) and len(parts) > 3:
            del parts[place]
        elif self._chance(0.1):
            parts[place:place] = parts[place : place + 2] if 0 < place < len(parts) - 2 else []
        if self._chance(0.15):
            material, factor = parts[self.random.integers(len(parts))].material, self.random.choice([0.5, 1.5])
            parts = [
                _resized(part, factor * part.durations.sum()) if part.material == material else part for part in parts
            ]
        if self._chance(0.06):
            lift, last = int(self.random.integers(1, 3)), len(parts) - self.random.integers(1, 5)
            parts[last:] = [part._replace(codes=chords.transposed(part.codes, lift)) for part in parts[last:]]
        sounding = np.flatnonzero(parts[0].codes)
        if self._chance(0.3) and len(sounding):
            parts[0] = parts[0]._replace(
                durations=parts[0].durations[sounding[0] :], codes=parts[0].codes[sounding[0] :]
            )
        return parts

    def _abridged(self, parts: list[Part]) -> list[Part]:
        """As on a lead sheet: only what is sung, and perhaps only once or twice through."""
        sung = [part for part in parts if SONG_LABELS[part.label] in SUNG] or parts
        return sung[: self.random.integers(1, 7)] if self._chance(0.6) else sung

    def _reharmonised(self, codes: np.ndarray) -> np.ndarray:
        """Some chords swapped for others all through, so that the form is learnt and not the song."""
        if self._chance(0.5):
            kinds, kind = np.unique(codes, return_inverse=True)
            swapped = (self.random.random(len(kinds)) < 0.25) & (kinds > 0)
            codes = np.where(swapped, input_forms.confused(kinds, self.random), kinds)[kind]
        if self._chance(0.25):
            codes = chords.triads(codes)
        if self._chance(0.3):
            codes = np.where(self.random.random(len(codes)) < 0.03, input_forms.confused(codes, self.random), codes)
        return codes

    def _performed(self, edges: np.ndarray) -> np.ndarray:
        """At another tempo, and a little uneven."""
        return input_forms.jittered(
            edges * np.exp(self.random.normal(0, 0.1)), self.random.uniform(-1, 1, len(edges) - 2)
        )

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability


def any_window(length: int, random: np.random.Generator) -> slice:
    """All of a song, or as much of a long one as the network sees at once."""
    start = int(random.integers(max(length - WINDOW, 0) + 1))
    return slice(start, start + WINDOW)


def _in_strict_time(edges: np.ndarray, bar: float) -> np.ndarray:
    eighths = np.maximum(np.rint(np.diff(edges) / bar * 8), 1)
    return np.append(0, np.cumsum(eighths)) * USUAL_BAR / 8


def _resized(part: Part, length: float) -> Part:
    """Cut short or repeated to last about `length`."""
    durations, codes = np.tile(part.durations, 3), np.tile(part.codes, 3)
    count = np.argmin(np.abs(np.cumsum(durations) - length)) + 1
    return part._replace(durations=durations[:count], codes=codes[:count])
