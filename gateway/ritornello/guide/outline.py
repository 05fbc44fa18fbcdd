"""A movement as it is read: a chapter for each section, with rows in the words of their authors.

Every format is written from this, so they cannot differ.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from ritornello.guide.asides import without_pointers
from ritornello.guide.clock import Clock
from ritornello.guide.names import section_names, shown_chord, source_names, titled
from ritornello.guide.records import Movement, Place, Ref, Row, Section
from ritornello.guide.ruler import Ruler, minutes
from ritornello.guide.themes import HOMES
from ritornello.music.chord_names import signed
from ritornello.music.sections import form_name

REASONS = {
    "bars": "bars given", "time": "time given", "section": "section named", "key": "by its key",
    "theme": "by its theme", "part": "by its part", "sound": "by its sound", "order": "by its order",
    "editor": "placed by the editor",
}  # fmt: skip
MOST_CHORDS = 16
RUN_ON = 6
"""The most sentences in a run of moments that is read as one."""


class Voice(NamedTuple):
    """What one author says at one place."""

    source: int
    name: str
    sentences: dict[int, str]

    @property
    def text(self) -> str:
        return " ".join(self.sentences.values())


class Entry(NamedTuple):
    place: Place
    where: str
    time: str
    """When it is first heard, if that is known and `where` does not say it."""
    reason: str
    theme: str
    """That of a sonata form, for the first entry on which the music and the prose agree."""
    chords: list[str]
    voices: list[Voice]
    seconds: int | None
    """Set when it tells of one playing only, at its author's time."""


class Chapter(NamedTuple):
    section: Section
    title: str
    where: str
    time: str
    keys: list[str]
    chords: list[str]
    """Given when no author speaks of the section."""
    entries: list[Entry]


class Outline:
    def __init__(self, movement: Movement) -> None:
        self.movement, self.piece, self.clock = movement, movement.piece, Clock(movement)
        self.ruler = Ruler(movement) if movement.sections else None
        self.names = source_names(movement.sources)
        self.chapters = list(self._chapters(self.ruler)) if self.ruler else []
        in_rows = movement.row_of()
        self.remarks = self.voices(ref for ref in self._shown(movement.refs()) if ref not in in_rows)

    def summary(self) -> list[str]:
        """Such as "Sonata form", "C major" and "73 bars"."""
        if not (self.piece and self.ruler):
            return []
        piece, ruler = self.piece, self.ruler
        facts = [piece.form and form_name(piece.form), signed(piece.key), f"capo {piece.capo}" * bool(piece.capo)]
        if ruler.has_written_bars:
            facts.append(f"{max(bar.number for bar in piece.bars)} bars")
        elif piece.unit == "seconds":
            facts.append(minutes(ruler.end))
        facts.append(f"chords worked out from the {'sound' if piece.is_recording else 'notes'}" * piece.chords_inferred)
        return list(filter(None, facts))

    def voices(self, refs: Iterable[Ref]) -> list[Voice]:
        return [
            Voice(source, self.names[source], {ref[1]: without_pointers(self.movement[ref].text) for ref in own})
            for source, own in groupby(sorted(refs), lambda ref: ref[0])
        ]

    def _shown(self, refs: Iterable[Ref]) -> list[Ref]:
        return [ref for ref in refs if ref not in self.movement.hidden and not self.movement[ref].heading]

    def _chapters(self, ruler: Ruler) -> Iterator[Chapter]:
        rows = defaultdict(list)
        for row in sorted(self.movement.rows, key=lambda row: row.place[:2]):
            if shown := self._shown(row.sentences):
                rows[ruler.section_at(row.place.start)].append(replace(row, sentences=shown))
        keys = self.piece.keys if self.piece else []
        middles = [(span.start + span.end) / 2 for span in keys]
        for at, (section, title) in enumerate(zip(ruler.sections, section_names(self.movement, ruler), strict=True)):
            start, end = section[:2]
            passed = (span.name for span in keys[bisect_right(middles, start) : bisect_right(middles, end)])
            yield Chapter(
                section,
                title,
                ruler.stretch(start, end) if self.piece else "",
                self._time(start, end),
                [signed(key) for key, _ in groupby(passed)],
                [] if rows[at] else self._chords(start, end),
                list(self._entries(self._as_heard(rows[at], section), section, ruler)),
            )

    def _as_heard(self, rows: list[Row], section: Section) -> list[Row]:
        """What is told of a repeat comes after the first time through."""
        ends = [until for _, until in self.clock.heard(*section[:2])]
        rows = sorted(rows, key=lambda row: bisect_right(ends, self.clock.told(row, section) or 0))
        return _read_as_one(rows, has_places=bool(self.piece))

    def _entries(self, rows: list[Row], section: Section, ruler: Ruler) -> Iterator[Entry]:
        themes = self.piece.themes if self.piece and section.label in HOMES else []
        last = ""
        for row in rows:
            start, end, basis, certainty = row.place
            where = titled("about " * (certainty == "rough") + ruler.stretch(start, end)) if self.piece else ""
            theme = next(
                (name for since, until, name in themes if since < end and start < until and name == row.finer_part),
                last,
            )
            reason, chords = REASONS.get(basis, ""), self._chords(start, end)
            new_theme = titled(theme) * (theme != last)
            told = self.clock.told(row, section)
            time = self._time(start, end) if told is None else minutes(told)
            yield Entry(row.place, where, time, reason, new_theme, chords, self.voices(row.sentences), told)
            last = theme

    def _time(self, start: float, end: float) -> str:
        is_said = self.ruler and self.ruler.unit == "seconds" and not self.ruler.has_written_bars
        return "" if is_said or (seconds := self.clock.first_heard(start, end)) is None else minutes(seconds)

    def _chords(self, start: float, end: float) -> list[str]:
        if not (self.piece and self.ruler):
            return []
        chords = (self.piece.chords[at] for at in self.ruler.chords_in(start, end)[: 8 * MOST_CHORDS])
        names = [name for name, _ in groupby(map(shown_chord, chords))]
        return names if len(names) <= MOST_CHORDS else [*names[: MOST_CHORDS - 1], "…"]


def _read_as_one(rows: list[Row], *, has_places: bool) -> list[Row]:
    """Rows at the same place. Also, where there is no music to place them on, a run of rows that have one author
    each: the order between such authors is a guess, and each reads better unbroken."""
    joined: list[Row] = []
    in_run = False
    for row in rows:
        is_lone = not has_places and len({source for source, _ in row.sentences}) == 1
        runs_on = in_run and is_lone and row.seconds is None and len(joined[-1].sentences + row.sentences) <= RUN_ON
        if runs_on or (joined and joined[-1].place[:2] == row.place[:2] and row.seconds in (None, joined[-1].seconds)):
            joined[-1].sentences += row.sentences
            joined[-1].place = joined[-1].place._replace(end=row.place.end)
        else:
            joined.append(row)
        in_run = is_lone
    return joined
