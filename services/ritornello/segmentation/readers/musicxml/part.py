"""One part of a MusicXML score, read a bar at a time."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass, field

from ritornello.music.chord_spellings import to_harte
from ritornello.music.keys import mode_named
from ritornello.music.pitch import NATURALS
from ritornello.music.sections import SONATA_LABELS, SONG_NAMES, plain_names
from ritornello.runtime import limits
from ritornello.segmentation.readers.musicxml import chord_symbols
from ritornello.segmentation.readers.musicxml.movements import Marks
from ritornello.segmentation.readers.musicxml.stream import Element
from ritornello.segmentation.readers.notation.repeats import LONGEST_DIRECTION, passes
from ritornello.segmentation.readers.notation.score import NEGLIGIBLE, TRIO, Measure, Metre, Note, Score, Symbol

SOUNDS = {"dacapo": "D.C.", "dalsegno": "D.S.", "segno": "segno", "coda": "coda", "tocoda": "to coda", "fine": "fine"}
SECTION_WORDS = {*plain_names(SONG_NAMES), *SONATA_LABELS[1:-1]}
DYNAMICS = {"ppp": -3, "pp": -2, "p": -1, "fp": -1, "mp": 0, "mf": 0, "f": 1, "ff": 2, "fff": 3}
SIGNS = {"fermata": "fermata", "trill-mark": "trill"}


def _number(text: str | None, default: float = 0.0) -> float:
    try:
        value = float(text or "")
    except ValueError:
        return default
    return value if math.isfinite(value) else default


@dataclass
class Part:
    """Reads one part's bars into the measures that all the parts share."""

    score: Score
    marks: defaultdict[int, Marks]
    name: str = ""
    symbols: dict[int, list[Symbol]] = field(default_factory=dict)
    keys: dict[int, tuple[int, str | None]] = field(default_factory=dict)
    """The sharps and mode of each key signature, by measure."""
    transposition: int = 0
    _index: int = -1
    _divisions: float = 1.0
    _metre: Metre = field(default_factory=Metre)
    _drums: bool = False
    _simile: int = 0
    """How many bars back the music comes from, under a bar-repeat sign."""
    _time: float = 0.0
    _onset: float = 0.0
    _waiting: list[Symbol] = field(default_factory=list)
    """Chord symbols with no offset that come before the same note, and so share its length."""
    _in_ending: bool = False
    _after: Measure = field(default_factory=Measure)
    """Signs on a right bar line that belong to the next bar."""
    _count: int = 0

    def read(self, music: Element, number: str) -> None:
        self._index += 1
        measures = self.score.measures
        new = self._index == len(measures)
        if new:
            previous = measures[-1].number if measures else 0
            digits = number.rstrip("abcd. ")
            self._after.number = int(digits) if digits.isdecimal() and len(digits) < 9 else previous
            self.score.add(self._after)
        measure, self._after = measures[self._index], Measure()
        self._time = self._onset = 0.0
        notes = len(self.score.notes)
        for element in music:
            self._read_element(element, measure)
            measure.length = max(measure.length, self._time)
        measure.signs.update(SIGNS[sign.tag] for sign in music.iter(*SIGNS))
        if len(self.score.notes) > notes:
            measure.players.add(self.name)
        self._place_waiting(max(0.0, self._metre.length - self._time))
        if new:
            measure.metre = self._metre
        if self._simile and self._index not in self.symbols and self._index - self._simile in self.symbols:
            self.symbols[self._index] = self.symbols[self._index - self._simile]
        limits.NOTES.check(len(self.score.notes))
        limits.CHORDS.check(self._count)

    def _read_element(self, element: Element, measure: Measure) -> None:
        match element.tag:
            case "note":
                self._read_note(element)
            case "backup":
                self._place_waiting(0.0)
                self._time = max(0.0, self._time - self._quarters(element.findtext("duration")))
            case "forward":
                self._advance(self._quarters(element.findtext("duration")))
            case "harmony":
                self._read_harmony(element)
            case "attributes":
                self._read_attributes(element)
            case "barline":
                self._read_barline(element, measure)
            case "direction" | "sound":
                self._read_direction(element, measure)

    def _quarters(self, divisions: str | None) -> float:
        quarters = _number(divisions) / self._divisions
        limits.QUARTERS.check(abs(quarters))
        return quarters

    def _advance(self, duration: float) -> None:
        if self._waiting:
            self._place_waiting(duration)
        self._onset = self._time
        self._time += max(0.0, duration)

    def _read_note(self, note: Element) -> None:
        children = {child.tag: child for child in note}
        if "grace" in children or "duration" not in children:
            return
        duration = self._quarters(children["duration"].text)
        if "chord" not in children:
            self._advance(duration)
        if "pitch" in children and "cue" not in children and duration > 0 and not self._drums:
            pitch = {child.tag: child.text for child in children["pitch"]}
            step = NATURALS.get((pitch.get("step") or "").strip())
            height = 12 * (_number(pitch.get("octave"), 4) + 1) + _number(pitch.get("alter")) + self.transposition
            # Slashes in a chord chart are written as notes on the middle line.
            if (
                step is not None
                and 0 <= height < 128
                and ("notehead" not in children or children["notehead"].text != "slash")
            ):
                tied = "tie" in children and any(tie.get("type") == "stop" for tie in note.iterchildren("tie"))
                self.score.notes.append(Note(self._index, self._onset, duration, round(height) + step, tied))

    def _read_harmony(self, harmony: Element) -> None:
        if spelling := chord_symbols.spell(harmony):
            offset = self._quarters(harmony.findtext("offset"))
            symbol = Symbol(max(0.0, self._time + offset), to_harte(spelling) or spelling, spelling, harmony.sourceline)
            self._count += 1
            if offset:
                self.symbols.setdefault(self._index, []).append(symbol)
            elif not self._waiting or self._waiting[-1].typed != spelling:
                self._waiting.append(symbol)

    def _place_waiting(self, duration: float) -> None:
        for count, symbol in enumerate(self._waiting):
            share = max(0.0, duration) * count / len(self._waiting)
            on_beat = math.ceil(share / self._metre.beat) * self._metre.beat
            offset = on_beat if duration >= len(self._waiting) * self._metre.beat else share
            self.symbols.setdefault(self._index, []).append(symbol._replace(offset=symbol.offset + offset))
        self._waiting = []

    def _read_attributes(self, attributes: Element) -> None:
        if (divisions := _number(attributes.findtext("divisions"))) > NEGLIGIBLE:
            self._divisions = divisions
        upper = sum(_number(count) for count in (attributes.findtext("time/beats") or "").split("+"))
        lower = _number(attributes.findtext("time/beat-type"))
        if 1 <= upper < 1000 and 1 <= lower < 1000:
            self._metre = Metre(int(upper), int(lower))
            self.marks[self._index].timed = True
        if abs(sharps := _number(attributes.findtext("key/fifths"), math.inf)) < 12:
            mode = mode_named((attributes.findtext("key/mode") or "").strip())
            if self.keys and next(reversed(self.keys.values()))[0] != sharps:
                self.score.measures[self._index].signs.add("new key")
            self.keys.setdefault(self._index, (int(sharps), mode))
        if (transpose := attributes.find("transpose")) is not None:
            semitones = _number(transpose.findtext("chromatic")) + 12 * _number(transpose.findtext("octave-change"))
            self.transposition = round(semitones) if abs(semitones) < 128 else 0
        if sign := attributes.findtext("clef/sign"):
            self._drums = sign == "percussion"
        if (simile := attributes.find("measure-style/measure-repeat")) is not None:
            self._simile = int(_number(simile.text, 1)) if simile.get("type") == "start" else 0

    def _read_barline(self, barline: Element, measure: Measure) -> None:
        left = barline.get("location") == "left"
        following = measure if left or not self._time else self._after
        for sign in ("segno", "coda"):
            if name := barline.get(sign):
                following.direct(sign, name)
        for sign in barline:
            if sign.tag == "repeat" and sign.get("direction") == "forward":
                following.opens = True
            elif sign.tag == "repeat":
                ended = self.score.measures[self._index - 1] if left and self._index else measure
                ended.closes, ended.times = True, max(0, int(_number(sign.get("times")))) or ended.times
                ended.after_jump = sign.get("after-jump") == "yes"
            elif sign.tag == "ending":
                self._read_ending(sign, measure)
            elif sign.tag == "bar-style" and sign.text != "regular" and not left:
                self._after.section |= sign.text == "light-heavy"
                self.marks[self._index + 1].bar_line = sign.text or ""
                self._after.signs.add("double bar")
            elif sign.tag == "segno":
                following.segno = True
            elif sign.tag == "coda":
                following.coda = True

    def _read_ending(self, ending: Element, measure: Measure) -> None:
        """One with no number is the first, as is one that stops without having started."""
        starts = ending.get("type") == "start"
        if starts:
            measure.ending = passes(ending.get("number", "")) or passes(ending.text or "") or (1,)
        elif not self._in_ending and ending.get("type") == "stop":
            measure.ending = measure.ending or (1,)
        self._in_ending = starts

    def _read_direction(self, direction: Element, measure: Measure) -> None:
        had_coda = measure.coda
        for sign in direction.iter("segno", "coda", "rehearsal", "sound"):
            if sign.tag == "rehearsal":
                measure.heading = measure.heading or " ".join((sign.text or "").split())
                self.marks[self._index].words.append(measure.heading[:LONGEST_DIRECTION])
            elif sign.tag == "sound":
                for attribute, words in SOUNDS.items():
                    if sign.get(attribute, "no") != "no":
                        measure.direct(words, sign.get(attribute))
                if sign.get("forward-repeat") == "yes":
                    (self._after if self._time else measure).opens = True
            else:
                measure.direct(sign.tag)
        for mark in (mark for dynamics in direction.iter("dynamics") for mark in dynamics):
            if mark.tag not in DYNAMICS:
                measure.signs.add("accent")
            elif measure.dynamic is None:
                measure.dynamic = DYNAMICS[mark.tag]
        words = "".join(part.text or "" for part in direction.iter("words"))
        if words.strip() and not measure.direct(words):
            self.marks[self._index].words.append(" ".join(words[:LONGEST_DIRECTION].split()))
            if words.strip().lower().replace("-", " ").rstrip(" :.0123456789") in SECTION_WORDS or re.fullmatch(
                TRIO, words.strip()
            ):
                measure.heading = measure.heading or words.strip(" :\n")
        if measure.coda and not had_coda and (self._time or measure.to_coda):
            measure.coda, measure.to_coda = False, True
