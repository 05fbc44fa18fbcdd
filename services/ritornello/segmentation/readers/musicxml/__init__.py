"""MusicXML, partwise or timewise, plain or in an .mxl archive."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from operator import attrgetter

from ritornello.music.keys import Key
from ritornello.runtime import limits
from ritornello.segmentation.readers.musicxml import stream
from ritornello.segmentation.readers.musicxml.movements import Marks, find_starts
from ritornello.segmentation.readers.musicxml.part import Part
from ritornello.segmentation.readers.musicxml.stream import Element
from ritornello.segmentation.readers.notation.repeats import LONGEST_DIRECTION
from ritornello.segmentation.readers.notation.score import (
    NEGLIGIBLE,
    TRIO,
    Measure,
    Note,
    Piece,
    Score,
    number_measures,
)

MEASURE = attrgetter("measure")
TITLES = ("work-title", "movement-title", "credit")
PLACEHOLDERS = ("untitled", "untitled score", "title", "music21 fragment")


def read(content: bytes) -> Iterator[Piece]:
    whole, marks = Score(), defaultdict[int, Marks](Marks)
    parts = _read_parts(content, whole, marks)
    _gather(whole, parts)
    for index in marks.keys() & range(len(whole.measures)):
        whole.measures[index].words = marks[index].words
    starts = find_starts(whole, marks)
    whole.notes.sort(key=MEASURE)
    keyed = next((part for part in parts if part.keys), None)
    for number, (start, stop) in enumerate(pairwise([*starts, len(whole.measures)]), 1):
        name = marks[start].title or f"Movement {number}" if len(starts) > 1 else ""
        yield partial(_movement, whole, range(start, stop), name, keyed)


def _read_parts(content: bytes, score: Score, marks: defaultdict[int, Marks]) -> list[Part]:
    parts: dict[str, Part] = {}
    titles: dict[str, str] = {}
    names: dict[str, str] = {}
    for element in stream.elements(content, ("measure", "score-part", *TITLES)):
        if element.tag == "score-part" and len(names) < limits.VOICES.most:
            names[element.get("id", "")] = (element.findtext("part-name") or "")[:LONGEST_DIRECTION]
        elif element.tag in TITLES:
            titles.setdefault(*_title(element))
        for music in element.findall("part") or [element] if element.tag == "measure" else ():
            owner = element.getparent() if music is element else music
            name = "" if owner is None else owner.get("id", "")
            if name not in parts:
                limits.VOICES.check(len(parts) + 1)
                parts[name] = Part(score, marks, names.get(name, ""))
            parts[name].read(music, element.get("number", ""))
    named = [titles[tag] for tag in TITLES[:2] if tag in titles] or [titles.get("credit", "")]
    score.title = ": ".join(dict.fromkeys(named))
    return list(parts.values())


def _movement(whole: Score, span: range, name: str, keyed: Part | None) -> Score:
    score = Score(": ".join(filter(None, [whole.title, name])), measures=whole.measures[span.start : span.stop])
    first, stop = (bisect_left(whole.notes, edge, key=MEASURE) for edge in (span.start, span.stop))
    score.notes = [Note(note.measure - span.start, *note[1:]) for note in whole.notes[first:stop]]
    if keyed:
        stated = max((index for index in keyed.keys if index <= span.start), default=min(keyed.keys))
        sharps, mode = keyed.keys[stated]
        score.signature = sharps + (0 if keyed.symbols else (7 * keyed.transposition + 6) % 12 - 6)
        if mode and stated in span:
            score.key = str(Key.of_signature(score.signature, mode))
    numbers = [measure.number for measure in score.measures]
    # Prose counts the bars of each movement from 1, even where the file numbers them straight through.
    if len(set(numbers)) == 1 or (span.start and numbers[0] > 1):
        number_measures(score.measures)
    _settle_jumps(score.measures)
    return score


def _title(element: Element) -> tuple[str, str]:
    """The kind of title and its text, or two empty strings if it is none."""
    credited = element.findtext("credit-words") if element.findtext("credit-type") == "title" else ""
    text = " ".join(((credited if element.tag == "credit" else element.text) or "").split())
    real = text and text.lower() not in PLACEHOLDERS and not text.lower().endswith((".mxl", ".xml", ".musicxml"))
    return (element.tag, text) if real else ("", "")


def _gather(score: Score, parts: list[Part]) -> None:
    """Take the chords of the part that has most, preferring concert pitch, and fill its gaps from parts in its key."""
    parts.sort(key=lambda part: (not part.symbols, part.transposition % 12 != 0, -len(part.symbols)))
    for part in parts:
        if (part.transposition - parts[0].transposition) % 12 == 0:
            for index, symbols in part.symbols.items():
                score.measures[index].symbols = score.measures[index].symbols or symbols
    for measure in score.measures:
        measure.length = measure.length if measure.length > NEGLIGIBLE else measure.metre.length


def _settle_jumps(measures: list[Measure]) -> None:
    """Read a D.C. as a player would, where engravers leave things unsaid."""
    beginning = 0
    minuet: tuple[Measure, Measure] | None = None
    for index, measure in enumerate(measures):
        if index and re.fullmatch(TRIO, measure.heading):
            minuet = measures[beginning], measures[index - 1]
        elif index and measure.metre != measures[index - 1].metre:
            beginning = index
        # The words are long, and are often attached to the bar before the one that they end.
        if measure.jump and measure.until != "coda" and not measure.closes and _ends_passage(measures, index + 1):
            last = measures[index + 1]
            last.jump, last.until, measure.jump = measure.jump, measure.until, ""
            last.names = last.names | measure.names
        # After a trio, it is the minuet that returns: not the trio as well, and not the movements before it.
        if measure.jump == "capo" and minuet:
            first, last = minuet
            measure.jump, first.segno, last.fine, minuet = "segno", True, True, None


def _ends_passage(measures: list[Measure], index: int) -> bool:
    """Whether that measure is the last of a passage that began before it."""
    if index == len(measures) or (index + 1 < len(measures) and not measures[index + 1].section):
        return False
    measure = measures[index]
    return not (measure.section or measure.opens or measure.coda or measure.ending)
