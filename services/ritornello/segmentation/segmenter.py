"""Runs the method asked for, behind the cache, with its network in this process or on TorchServe."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import orjson

from ritornello.runtime.batches import attempt
from ritornello.runtime.cache import Cache
from ritornello.runtime.errors import Code, RitornelloError, choose
from ritornello.runtime.settings import Settings
from ritornello.segmentation import methods
from ritornello.segmentation.chart import Chart, Section
from ritornello.segmentation.readers import chart_from_rows

HEADINGS = "headings"
METHODS = {"song": methods.METHODS, "classical": (methods.DEFAULT,)}
PROBE = ["C", "G", "Am", "F", "C", "G", "F", "C"]


class Way(NamedTuple):
    style: str
    method: str


def choose_way(style: str, method: str) -> Way:
    style = choose("style", style, METHODS)
    return Way(style, choose("method", method, METHODS[style]))


class Segmenter:
    def __init__(self, cache: Cache, settings: Settings) -> None:
        self._cache, self._settings = cache, settings
        self._method = functools.cache(self._load)
        hosted = settings.torchserve_methods or [methods.DEFAULT]
        self._hosted = [choose("TorchServe method", name, methods.NETWORKS) for name in hosted]

    def segment(self, way: Way, charts: Sequence[Chart]) -> list[list[Section] | RitornelloError]:
        found = attempt(self._segment_all, way, charts)
        if not isinstance(found, RitornelloError):
            return list(found)
        if len(charts) == 1 or found.code == Code.MODEL_MISSING:
            return [found] * len(charts)
        return [self.segment(way, [chart])[0] for chart in charts]

    def probe(self) -> None:
        """A real prediction, which no cache can stand in for."""
        for name in self._hosted:
            self._method(Way("song", name)).segment([chart_from_rows([(0, 0, chord) for chord in PROBE])])

    def _segment_all(self, way: Way, charts: Sequence[Chart]) -> list[list[Section]]:
        if way.method == HEADINGS:
            from ritornello.segmentation.readers.headings import sections_from_headings

            return [sections_from_headings(chart) for chart in charts]
        method = self._method(way)

        def compute(indices: list[int]) -> list[bytes]:
            return [_stored(found) for found in method.segment([charts[index] for index in indices])]

        stored = self._cache.fetch("sections", f"{way} {method.fingerprint}", list(map(_content, charts)), compute)
        return [[Section(*row) for row in orjson.loads(value or b"")] for value in stored]

    def _load(self, way: Way) -> methods.Method:
        if way.style == "classical":
            from ritornello.segmentation import classical

            return classical.load(self._settings.models)
        if self._settings.torchserve_address and way.method in self._hosted:
            from ritornello.segmentation.torchserve.client import TorchServeNetwork

            return methods.load(way.method, self._settings.models, TorchServeNetwork(way.method, self._settings))
        return methods.load(way.method, self._settings.models)


def _content(chart: Chart) -> bytes:
    """All that a method may look at."""
    chords = [(start, end, label, line) for start, end, label, _, line in chart.chords]
    return orjson.dumps(
        [
            chords,
            chart.unit,
            chart.format,
            chart.key,
            chart.inferred,
            chart.paragraphs,
            chart.lyrics,
            list(map(tuple, chart.bars)),
        ],
        default=float,
    )


def _stored(sections: list[Section]) -> bytes:
    return orjson.dumps(list(map(tuple, sections)), default=float)
