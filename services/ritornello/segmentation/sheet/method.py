"""The sections of a sheet with lyrics. The author's headings hold, and the network sees them."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from ritornello.music.sections import fold_label
from ritornello.runtime.calls import checkpoint
from ritornello.runtime.models import locate, read_manifest
from ritornello.runtime.numerics import softmax, unit
from ritornello.runtime.onnx import open_session
from ritornello.segmentation.chart import Chart, Section
from ritornello.segmentation.networks.serving import GRAPH, SHIPPED, windows
from ritornello.segmentation.sheet.features import LABELS, Sheet, features, label_of, sheet_of
from ritornello.segmentation.song.decoding import best_edges, letters

NAME = "sheets"
CERTAIN = 50.0
LINE = 2.0
"""What a line counts for in the decoder, which thinks in bars."""
SAME_MATERIAL, SAME_UNDER_ONE_NAME = 0.9, 0.4
"""How alike two sections' changes of chord must be for them to share a letter."""
SAME_WORDS = 0.8
"""A section that shares so many of its words with one that the author has headed is that one again."""
MOST_MATERIALS = 26


@dataclass(frozen=True)
class SheetMethod:
    network: Callable[[np.ndarray, np.ndarray], np.ndarray]
    """Gives each line's scores for the labels, and last for opening a section."""
    fingerprint: str = ""

    @classmethod
    def load(cls, models: Path | None) -> "SheetMethod":
        folder = locate(NAME, SHIPPED, models)
        manifest, session = read_manifest(folder, NAME), open_session(folder / GRAPH, small=True)
        return cls(
            lambda rows, pairs: session.run(None, {"rows": rows[None], "pairs": pairs[None]})[0][0],
            manifest.fingerprint,
        )

    def sections(self, chart: Chart) -> list[Section]:
        sheet, lines, end = sheet_of(chart), chart.lines, chart.chords[-1].end
        scores = np.vstack([self._scores(sheet, seen)[kept] for seen, kept in windows(len(lines))])
        chances, opens = softmax(scores[:, :-1]), scores[:, -1]
        marked = {heading.start for heading in chart.headings if heading.name}
        for at, (before, line) in enumerate(pairwise([lines[0], *lines])):
            if line.heading:
                opens[at] = CERTAIN if line.start in marked and line.start > before.start else -CERTAIN
            if label_of(line.heading) >= 0:
                chances[at] = np.eye(len(LABELS))[label_of(line.heading)]
        firsts = [at for at, after in pairwise(best_edges(opens, LINE * chances)) if _lasts(chart, at, after)] or [0]
        spans = list(pairwise([0, *firsts[1:], len(lines)]))
        means = [chances[first:stop].mean(axis=0) for first, stop in spans]
        stated = [lines[first].heading for first in firsts]
        labels = [fold_label(name) if name else LABELS[mean.argmax()] for name, mean in zip(stated, means, strict=True)]
        words = [{word for each in sheet.lines[first:stop] for word in each.words} for first, stop in spans]
        taught = [(words[at], labels[at]) for at, name in enumerate(stated) if name][:MOST_MATERIALS]
        for at in (at for at, name in enumerate(stated) if not name):
            same = (label for own, label in taught if len(own & words[at]) > SAME_WORDS * len(own | words[at]))
            labels[at] = next(same, labels[at])
        sure = [1.0 if name else float(mean.max()) for name, mean in zip(stated, means, strict=True)]
        times = [chart.chords[0].start, *(lines[first].start for first in firsts[1:]), end]
        return list(map(Section, times, times[1:], labels, letters(_materials(sheet, spans, labels)), sure))

    def _scores(self, sheet: Sheet, seen: slice) -> np.ndarray:
        checkpoint()
        return self.network(*features(sheet._replace(lines=sheet.lines[seen])))


def _lasts(chart: Chart, first: int, stop: int) -> bool:
    """Whether these lines have a chord. A section is a stretch of chords."""
    return chart.lines[first].start < (chart.lines[stop].start if stop < len(chart.lines) else chart.chords[-1].end)


def _materials(sheet: Sheet, spans: list[tuple[int, int]], labels: list[str]) -> list[int]:
    known: list[tuple[str, np.ndarray]] = []
    found = []
    for (first, stop), label in zip(spans, labels, strict=True):
        roots = np.array([code >> 16 for each in sheet.lines[first:stop] for code in each.codes], int)
        changes = unit(np.sqrt(np.bincount(12 * roots + np.roll(roots, 1), minlength=144)))
        gains = [own @ changes - (SAME_UNDER_ONE_NAME if name == label else SAME_MATERIAL) for name, own in known]
        if max(gains, default=-1) < 0 and len(known) < MOST_MATERIALS:
            known.append((label, changes))
            gains.append(0)
        found.append(int(np.argmax(gains)))
    return found
