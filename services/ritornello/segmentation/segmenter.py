"""Chooses the way for each piece and runs it, behind the cache, with the song network here or on TorchServe."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import orjson

from ritornello.music.sections import CLASSICAL_FORMS, classical_form
from ritornello.runtime.batches import attempt
from ritornello.runtime.cache import Cache
from ritornello.runtime.errors import Code, RitornelloError, choose
from ritornello.runtime.settings import Settings
from ritornello.segmentation import methods
from ritornello.segmentation.chart import Analysis, Chart, Section, Theme
from ritornello.segmentation.form_names import name_form
from ritornello.segmentation.networks.serving import Network, open_model
from ritornello.segmentation.readers import chart_from_rows, headings
from ritornello.segmentation.styles import CLASSICAL, POP, TUNE, StyleChooser

if TYPE_CHECKING:
    from ritornello.segmentation.audio.chroma import Chroma
    from ritornello.segmentation.audio.ear import Ear

HEADINGS, SHEET, SONG = "headings", "sheet", "song"
STYLES = {"": (POP, TUNE, CLASSICAL), SONG: (POP, TUNE), POP: (POP,), TUNE: (TUNE,), CLASSICAL: (CLASSICAL,)}
"""What each choice leaves open."""
PROBE = ["C", "G", "Am", "F", "C", "G", "F", "C"]


class Wish(NamedTuple):
    style: str = ""
    method: str = ""
    use_headings: bool | None = None
    form: str = ""

    def checked(self) -> "Wish":
        style = self.style and choose("style", self.style, list(STYLES)[1:])
        method = choose("method", self.method, methods.METHODS if POP in STYLES[style] else (methods.DEFAULT,))
        by_default = method == methods.DEFAULT
        return Wish(
            style if by_default else POP,
            method,
            self.use_headings if by_default else bool(self.use_headings),
            self.form and choose("form", self.form, CLASSICAL_FORMS),
        )


class Way(NamedTuple):
    style: str
    method: str
    heeds_headings: bool = True


class Analyser(NamedTuple):
    analyse: Callable[[Sequence[Chart]], list[Analysis]]
    fingerprint: str


class Segmenter:
    def __init__(self, cache: Cache, settings: Settings) -> None:
        self._cache, self._settings = cache, settings
        self._analyser = functools.cache(self._load)
        hosted = settings.torchserve_methods or [methods.DEFAULT]
        self._hosted = [choose("TorchServe method", name, methods.HOSTABLE) for name in hosted]
        self._open = functools.cache(lambda name: open_model(name, settings.models, self._remote(name)))

    def way_for(self, wish: Wish, chart: Chart, leaning: float = 0) -> Way:
        heeded = wish.use_headings is not False
        named = headings.style_of(chart) if heeded else ""
        if len(styles := STYLES[wish.style]) > 1 and (named in styles or chart.lines):
            styles = (named if named in styles else POP,)
        style = max(styles, key=self._chooser.chances(chart, leaning).__getitem__) if len(styles) > 1 else styles[0]
        # The rehearsal letters of a symphony are no sections.
        if heeded and headings.are_complete(chart) and (wish.use_headings or style != CLASSICAL or named == CLASSICAL):
            return Way(style, HEADINGS)
        return Way(
            SHEET if chart.lines and (style, wish.method) == (POP, methods.DEFAULT) else style, wish.method, heeded
        )

    def analyse(self, wish: Wish, chart: Chart) -> Analysis:
        return self._segment_all(self.way_for(wish, chart), [chart])[0]

    def segment(self, way: Way, charts: Sequence[Chart]) -> list[Analysis | RitornelloError]:
        found = attempt(self._segment_all, way, charts)
        if not isinstance(found, RitornelloError):
            return list(found)
        if len(charts) == 1 or found.code == Code.MODEL_MISSING:
            return [found] * len(charts)
        return [self.segment(way, [chart])[0] for chart in charts]

    def probe(self) -> None:
        """A real prediction, which no cache can stand in for."""
        for name in self._hosted:
            if name in methods.NETWORKS:
                self._analyser(POP, name).analyse([chart_from_rows([(0, 0, chord) for chord in PROBE])])
            else:
                manifest, network = self._open(name)
                network.predict([np.zeros((len(PROBE), manifest.parameters["columns"]), np.float32)])

    def ear(self, content: "bytes | Chroma") -> "Ear":
        from ritornello.segmentation.audio.ear import Ear
        from ritornello.segmentation.audio.recording import Recording

        return Ear(Recording(content), self._open)

    def analyse_recording(self, wish: Wish, ear: "Ear") -> Analysis:
        # The choice of style takes chords that were worked out for a sign of a score.
        way = self.way_for(wish, replace(ear.chart, inferred=False), ear.leaning)
        if way[:2] == (POP, methods.DEFAULT):
            return _song(ear.chart, ear.sections())._replace(method=way.method)
        return self._analyser(*way[:2]).analyse([ear.chart])[0]._replace(method=way.method)

    def _remote(self, name: str) -> Network | None:
        if not (self._settings.torchserve_address and name in self._hosted):
            return None
        from ritornello.segmentation.torchserve.client import TorchServeNetwork

        return TorchServeNetwork(name, self._settings)

    @functools.cached_property
    def _chooser(self) -> StyleChooser:
        return StyleChooser.load(self._settings.models)

    def _segment_all(self, way: Way, charts: Sequence[Chart]) -> list[Analysis]:
        if way.method == HEADINGS:
            return [_as_headed(chart, way.style) for chart in charts]
        analyser, charts = self._analyser(*way[:2]), charts if way.heeds_headings else list(map(_unheaded, charts))

        def compute(indices: list[int]) -> list[bytes]:
            return [
                _stored(found._replace(method=way.method)) for found in analyser.analyse([charts[at] for at in indices])
            ]

        stored = self._cache.fetch("sections", f"{way} {analyser.fingerprint}", list(map(_content, charts)), compute)
        return [_restored(*orjson.loads(value or b"")) for value in stored]

    def _load(self, style: str, name: str) -> Analyser:
        models = self._settings.models
        if style == CLASSICAL:
            from ritornello.segmentation.classical.method import ClassicalMethod

            classical = ClassicalMethod.load(models)
            return Analyser(lambda charts: list(map(classical.analyse, charts)), classical.fingerprint)
        if style != POP:
            return _one_by_one(style, models)
        method = methods.load(name, models, self._remote(name))
        return Analyser(lambda charts: list(map(_song, charts, method.segment(charts))), method.fingerprint)


def _one_by_one(style: str, models: Path | None) -> Analyser:
    from ritornello.segmentation.sheet.method import SheetMethod
    from ritornello.segmentation.tune.method import TuneMethod

    method = SheetMethod.load(models) if style == SHEET else TuneMethod.load(models)
    return Analyser(lambda charts: [_song(chart, method.sections(chart)) for chart in charts], method.fingerprint)


def _song(chart: Chart, sections: list[Section]) -> Analysis:
    return Analysis(sections, SONG, form=name_form(chart, sections))


def _as_headed(chart: Chart, style: str) -> Analysis:
    sections = headings.sections_from_headings(chart)
    if style == CLASSICAL:
        return Analysis(sections, CLASSICAL, HEADINGS, classical_form([section.label for section in sections]))
    return _song(chart, sections)._replace(method=HEADINGS)


def _unheaded(chart: Chart) -> Chart:
    return replace(chart, headings=(), lines=tuple(line._replace(heading="") for line in chart.lines))


def _content(chart: Chart) -> bytes:
    """All that a method may look at."""
    chords = [(start, end, label, line) for start, end, label, _, line in chart.chords]
    facts = [chart.unit, chart.format, chart.key, chart.inferred, chart.title, chart.expected_form]
    rows: list[object] = [list(map(tuple, each)) for each in (chart.bars, chart.lines, chart.headings)]
    if chart.notation:
        marks = [(*each.metre, each.dynamic, each.words, sorted(each.signs)) for each in chart.notation.score.measures]
        rows += [marks, [chart.notation.order], list(map(tuple, chart.notation.score.notes))]
    return orjson.dumps([chords, facts, rows], default=float)


def _stored(analysis: Analysis) -> bytes:
    sections, *facts, themes = analysis
    return orjson.dumps([list(map(tuple, sections)), facts, list(map(tuple, themes))], default=float)


def _restored(sections: list[Any], facts: list[Any], themes: list[Any]) -> Analysis:
    return Analysis([Section(*row) for row in sections], *facts)._replace(themes=tuple(Theme(*row) for row in themes))
