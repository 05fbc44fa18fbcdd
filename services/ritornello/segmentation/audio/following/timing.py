"""What following gives, and a written piece as it was played."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar

from ritornello.music.harte import UNKNOWN
from ritornello.runtime.errors import Notice, RitornelloError
from ritornello.segmentation.chart import Analysis, Bar, Chart, Chord, Heading, Section, Theme

Span = TypeVar("Span", Chord, Section, Theme)
OTHER_MUSIC = "this recording does not seem to be of this music; check the two files, and the movement"
HAIR = 1e-6


class Stretch(NamedTuple):
    """`start` to `end` on the page is played from `since` to `until`. The first two are equal for other music."""

    start: float
    end: float
    since: float
    until: float
    sure: bool = True

    def seconds(self, position: float) -> float:
        share = min(max((position - self.start) / (self.end - self.start), 0), 1)
        return round(self.since + share * (self.until - self.since), 3)


class Followed(NamedTuple):
    stretches: list[Stretch]
    """Without gap or overlap in time."""
    semitones: int = 0
    """How far above the page it is played."""


def refusal() -> RitornelloError:
    return RitornelloError(OTHER_MUSIC)


def as_played(chart: Chart, analysis: Analysis, followed: Followed) -> tuple[Chart, Analysis]:
    """In seconds, with the chords as they are written."""
    stretches, starts = followed.stretches, [bar.start for bar in chart.bars]
    bars = [
        Bar(each.seconds(bar.start), bar.number)
        for each in stretches
        for bar in chart.bars[bisect_left(starts, each.start - HAIR) : bisect_left(starts, each.end - HAIR)]
    ]
    chords = _covering([chord for _, chord in _timed(chart.chords, stretches)], stretches)
    sections, themes = _joined(analysis.sections, stretches), _joined(analysis.themes, stretches)
    edges = [chords[0].start, *(section.start for section in sections[1:]), chords[-1].end]
    sections = [
        section._replace(start=start, end=end) for section, (start, end) in zip(sections, pairwise(edges), strict=True)
    ]
    marks = [Section(start, start + HAIR, name) for start, name in chart.headings]
    headings = tuple(Heading(mark.start, mark.label) for _, mark in _timed(marks, stretches, keep_empty=True))
    doubts = [
        Notice("doubtful_stretch", f"the recording is hard to follow from {_clock(since)} to {_clock(until)}")
        for since, until in doubtful(stretches)
    ]
    played = replace(
        chart,
        chords=tuple(chords),
        unit="seconds",
        transposition=(followed.semitones - chart.capo + 6) % 12 - 6,
        bars=tuple(bars),
        headings=headings,
        lines=(),
        notation=None,
        warnings=(*chart.warnings, *doubts),
    )
    return played, analysis._replace(sections=sections, themes=tuple(themes))


def doubtful(stretches: Sequence[Stretch]) -> list[tuple[float, float]]:
    runs = (list(run) for sure, run in groupby(stretches, lambda each: each.sure) if not sure)
    return [(run[0].since, run[-1].until) for run in runs]


def _timed(
    spans: Sequence[Span], stretches: Sequence[Stretch], *, keep_empty: bool = False
) -> Iterator[tuple[Stretch, Span]]:
    """The pieces of the spans that each stretch plays."""
    starts, ends = [span.start for span in spans], [span.end for span in spans]
    for each in stretches:
        for span in (
            spans[bisect_right(ends, each.start + HAIR / 2) : bisect_left(starts, each.end - HAIR)]
            if each.end > each.start
            else ()
        ):
            if (
                timed := span._replace(start=each.seconds(span.start), end=each.seconds(span.end))
            ).end > timed.start or keep_empty:
                yield each._replace(start=max(each.start, span.start), end=span.start), timed


def _joined(spans: Sequence[Span], stretches: Sequence[Stretch]) -> list[Span]:
    """A span is played anew when the music goes back to its start."""
    joined: list[Span] = []
    before = None
    for (position, own_start, *_), timed in _timed(spans, stretches):
        is_repeat = position <= own_start + HAIR and timed.label not in (
            "opening",
            "middle",
            "return",
            "theme",
            "variation",
        )
        if own_start == before and not is_repeat:
            joined[-1] = joined[-1]._replace(end=timed.end)
        else:
            joined.append(timed)
        before = own_start
    return joined


def _covering(chords: list[Chord], stretches: Sequence[Stretch]) -> list[Chord]:
    """With an unknown chord for whatever is not on the page."""
    edges = [stretches[0].since, *(edge for chord in chords for edge in chord[:2]), stretches[-1].until]
    gaps = (Chord(start, end, UNKNOWN) for start, end in zip(edges[::2], edges[1::2], strict=True) if end > start)
    return sorted([*chords, *gaps])


def _clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"
