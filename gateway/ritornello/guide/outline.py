"""A movement as it is read: chapters of rows, each in the words of its authors. Every format is written from this."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ritornello.guide.names import section_names, shown_chord, source_names, titled
from ritornello.guide.prose import Ref, ref
from ritornello.guide.ruler import Ruler, minutes
from ritornello.music.chord_names import signed
from ritornello.v1.guide_pb2 import Movement, Placing

REASONS = {
    "bars": "bars given", "time": "time given", "section": "section named", "key": "by its key",
    "theme": "by its theme", "part": "start of the part", "order": "estimated",
}  # fmt: skip
MOST_CHORDS = 16
RUN_ON = 6
"""The most sentences in a run of rows that is read as one."""
CERTAINTIES = ("", "rough", "likely", "stated")


class Voice(NamedTuple):
    """What one author says at one place."""

    source: int
    name: str
    sentences: dict[int, str]

    @property
    def text(self) -> str:
        return " ".join(self.sentences.values())


class Entry(NamedTuple):
    placing: Placing
    where: str
    reason: str
    chords: list[str]
    voices: list[Voice]


@dataclass
class Chapter:
    label: str
    title: str
    start: float
    end: float
    where: str = ""
    keys: list[str] = field(default_factory=list)
    chords: list[str] = field(default_factory=list)
    """Given when no author speaks of the section."""
    entries: list[Entry] = field(default_factory=list)


class Outline:
    def __init__(self, movement: Movement) -> None:
        self.movement = movement
        self.ruler = Ruler(movement.segmentation) if movement.segmentation.chords else None
        self.names = source_names([source.name for source in movement.alignment.sources])
        self.chapters = self._chapters()
        in_rows = {ref(each) for row in movement.alignment.rows for each in row.sentences}
        self.remarks = self._voices(
            (s, n)
            for s, source in enumerate(movement.alignment.sources)
            for n, sentence in enumerate(source.sentences)
            if (s, n) not in in_rows and not sentence.heading
        )

    def summary(self) -> list[str]:
        """Such as "C major" and "73 bars"."""
        piece = self.movement.segmentation
        facts = [signed(piece.key), f"capo {piece.capo}" if piece.capo else ""]
        if self.ruler and piece.bars:
            facts.append(f"{max(self.ruler.bar_numbers)} bars")
        elif self.ruler and piece.unit == "seconds":
            facts.append(minutes(self.ruler.end))
        if piece.chords_inferred:
            facts.append("chords worked out from the notes")
        return list(filter(None, facts))

    def citations(self) -> list[tuple[str, str]]:
        """Each source's short name, and its full name with the place of what was collected from it."""
        places = defaultdict(list)
        for passage in self.movement.passages:
            if passage.page or passage.first_line:
                lines = f"lines {passage.first_line}–{passage.last_line}"
                places[passage.source].append(f"page {passage.page}" if passage.page else lines)
        full = (", ".join([source.name, *places[source.name]]) for source in self.movement.alignment.sources)
        return list(zip(self.names, full, strict=True))

    def _chapters(self) -> list[Chapter]:
        entries = [self._entry(placing, sentences) for placing, sentences in _in_reading_order(self.movement)]
        sections = self.movement.segmentation.sections or self.movement.told_form
        names, starts = section_names(sections), [section.start for section in sections]

        def heading(entry: Entry) -> tuple[str, str]:
            part, section = entry.placing.part, bisect_right(starts, entry.placing.start) - 1
            return part, names[section] if sections[section].label == part else titled(part)

        chapters = []
        for (label, title), run in groupby(entries, heading):
            own = list(run)
            end = max(entry.placing.end for entry in own)
            chapters.append(Chapter(label, title, own[0].placing.start, end, entries=own))
        if not self.ruler:
            return chapters
        spoken = {
            index for entry in entries for index in self.ruler.sections_in(entry.placing.start, entry.placing.end)
        }
        for index, section in enumerate(sections):
            if index not in spoken:
                chords = self._chords(section.start, section.end)
                chapters.append(Chapter(section.label, names[index], section.start, section.end, chords=chords))
        chapters.sort(key=lambda chapter: chapter.start)
        self._fill_out(chapters, self.ruler)
        for chapter in chapters:
            covered = self.ruler.sections_in(chapter.start, chapter.end)
            if len(covered) > 1 and all(sections[index].label == chapter.label != "other" for index in covered):
                chapter.title = f"{names[covered[0]]}–{names[covered[-1]].rpartition(' ')[2]}"
        return chapters

    def _fill_out(self, chapters: list[Chapter], ruler: Ruler) -> None:
        """The first chapter in a section starts with the section, and each runs to the next."""
        previous = -1
        for chapter in chapters:
            section = ruler.section_at(chapter.start)
            if ruler.piece.sections[section].label != chapter.label and not self.movement.disagreements:
                section = ruler.section_at(ruler.step_after(chapter.start))  # Its first row is an upbeat to it.
            if section != previous and ruler.piece.sections[section].label == chapter.label:
                chapter.start = ruler.section_starts[section]
            previous = ruler.section_at(chapter.entries[-1].placing.start) if chapter.entries else section
        for chapter, following in zip(chapters, [*(later.start for later in chapters[1:]), ruler.end], strict=True):
            chapter.end = following if following > chapter.start else chapter.end
            chapter.where = ruler.stretch(chapter.start, chapter.end)
            keys = (span.key for span in ruler.piece.keys if chapter.start <= (span.start + span.end) / 2 < chapter.end)
            chapter.keys = [signed(key) for key, _ in groupby(keys)]

    def _entry(self, placing: Placing, sentences: Iterable[Ref]) -> Entry:
        if not self.ruler:
            return Entry(placing, "", "", [], self._voices(sentences))
        where = self.ruler.stretch(placing.start, placing.end)
        where = titled(f"about {where}" if placing.certainty == "rough" else where)
        chords = self._chords(placing.start, placing.end)
        return Entry(placing, where, REASONS[placing.basis], chords, self._voices(sentences))

    def _chords(self, start: float, end: float) -> list[str]:
        indices = self.ruler.chords_in(start, end)[: 8 * MOST_CHORDS] if self.ruler else []
        names = [name for name, _ in groupby(shown_chord(self.movement.segmentation.chords[n]) for n in indices)]
        return names if len(names) <= MOST_CHORDS else [*names[: MOST_CHORDS - 1], "…"]

    def _voices(self, sentences: Iterable[Ref]) -> list[Voice]:
        sources = self.movement.alignment.sources
        return [
            Voice(source, self.names[source], {n: sources[source].sentences[n].text for _, n in own})
            for source, own in groupby(sorted(sentences), lambda sentence: sentence[0])
        ]


def _in_reading_order(movement: Movement) -> list[tuple[Placing, list[Ref]]]:
    """Rows at the same place are read as one. So is a run of rows that have one author each and no sure place,
    since the order between such authors is a guess, and each reads better unbroken."""
    joined: list[tuple[Placing, list[Ref]]] = []
    in_run = False
    rows = zip(movement.placings, movement.alignment.rows, strict=True)
    for placing, row in sorted(rows, key=lambda each: each[0].start):
        sentences = list(map(ref, row.sentences))
        before, said = joined[-1] if joined else (Placing(section=-1), [])
        lone = len({source for source, _ in sentences}) == 1
        runs_on = in_run and lone and placing.certainty in ("", "rough") and len(said) + len(sentences) <= RUN_ON
        together = (before.part, before.section) == (placing.part, placing.section)
        if together and (runs_on or before.start == placing.start):
            both = copy(max(before, placing, key=lambda each: CERTAINTIES.index(each.certainty)))
            both.start, both.end = before.start, max(before.end, placing.end)
            said += sentences
            joined[-1] = both, said
        else:
            joined.append((placing, sentences))
        in_run = lone and joined[-1][0].certainty != "stated"
    return joined
