"""The stanzas as they are sung: each with chords, its own or those of the stanza that it repeats, in order."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import accumulate, chain, repeat

from ritornello.music.chord_dialects import in_any_dialect
from ritornello.music.sections import fold_label
from ritornello.runtime import limits
from ritornello.runtime.calls import checked
from ritornello.segmentation.readers.sheets.cues import Cue
from ritornello.segmentation.readers.sheets.song import RECALLED, Line, Song, Stanza
from ritornello.segmentation.readers.sheets.stanzas import first_words, join_paragraphs, kind_of, trails_off

RETURNING = ("verse", "prechorus", "chorus", "bridge", "intro")
ABBREVIATIONS = {"c": "chorus", "b": "bridge", "i": "intro", "o": "outro", "e": "outro", "p": "prechorus", "t": "outro"}
NOT_LYRICS = (
    r"(?i)\b(?:chords?|tab(?:s|bed)?|capo|strum\w*|fret|transcri\w+|ccli|copyright|https?|www|comments?)\b|[©@]"
)
ABOUT_THE_MUSIC = r"(?i)\W*(?:no chords?|a ?cap+el+a|repeat)\b"
CANDIDATES = 12


def arrange(song: Song) -> list[Stanza]:
    stanzas = join_paragraphs(song.stanzas)
    everywhere, above = _Sources(), _Sources()
    for stanza in stanzas:
        _fill_in_recalled(stanza, everywhere)
        everywhere.add(stanza)
    sung: list[Stanza] = []
    patterns: set[int] = set()
    size = 0
    last = max((stanza.number for stanza in stanzas if stanza.has_chords), default=0)
    for stanza in checked(stanzas):
        if only_starts := _only_starts(stanza, above):
            stanza.lines = [replace(line, measures=[]) for line in stanza.lines if line.words]
        source = stanza if stanza.has_chords else above.find(stanza)
        if not source and stanza.cue.name and (stanza.lines or stanza.cue.again):
            source = everywhere.find(stanza)
        if source:
            sung.append(stanza if source is stanza else _borrow(stanza, source))
            size += source.size
            limits.CHORDS.check(size)
            if stanza.words and not source.words:
                patterns.add(id(source))
            from_chorus = kind_of(source) != kind_of(stanza) == "verse" and not _same_words(source, stanza)
            if only_starts or from_chorus:
                lack = "only its first chords" if only_starts else "no chords"
                message = f"this stanza has {lack}, and takes those of line {source.number}"
                song.warn("borrowed_chords", message, stanza.number)
        elif _is_missed(stanza, begun=bool(sung), ended=stanza.number > last):
            song.warn("no_chords", "no chords were found for this stanza, so it is left out", stanza.number)
        elif not sung and not song.title and stanza.words and not stanza.cue.name and len(stanza.lines) < 4:
            song.title = "" if "---" in stanza.words[0] else stanza.words[0].strip('#*= \t,;"')
        above.add(stanza)
    return _in_stated_order(song, sung) if song.order else _without_patterns(sung, patterns)


class _Sources:
    """Stanzas with chords, by all that another stanza may know them by."""

    def __init__(self) -> None:
        self.by_name: dict[str, Stanza] = {}
        self.by_words: dict[str, Stanza] = {}
        self.by_start: dict[str, Stanza] = {}
        self.by_kind: dict[str, list[Stanza]] = defaultdict(list)

    def add(self, stanza: Stanza) -> None:
        if not stanza.has_chords:
            return
        if stanza.cue.name or stanza.words:
            self.by_kind[kind_of(stanza)].append(stanza)
            self.by_name[_key(stanza.cue.name or f"verse {len(self.by_kind['verse'])}")] = stanza
        if words := first_words(stanza):
            self.by_words[words] = stanza
            self.by_start |= dict.fromkeys(accumulate(words.split(), "{} {}".format), stanza)

    def find(self, stanza: Stanza) -> Stanza | None:
        if stanza.cue.like:
            return self.named(stanza.cue.like)
        kind = kind_of(stanza)
        if not stanza.lines:
            return self.named(stanza.cue.name)
        same = (self.by_start if trails_off(stanza) else self.by_words).get(first_words(stanza))
        if same and not (stanza.cue.name and same.cue.name and kind_of(same) != kind):
            return same
        if stanza.cue.name and (kind != "verse" or self.by_kind[kind]):
            alike = self.by_kind[kind][-CANDIDATES:] if kind in RETURNING else []
            return min(reversed(alike), key=lambda each: _distance(each, stanza), default=self.named(stanza.cue.name))
        if len(stanza.lines) < 2 or not _is_lyrics(stanza):
            return None
        alike = (self.by_kind["verse"] or self.by_kind["chorus"])[:CANDIDATES]
        best = min(alike, key=lambda each: _distance(each, stanza), default=None)
        return best if best and (not best.words or _distance(best, stanza) < 0.75) else None

    def named(self, name: str) -> Stanza | None:
        kind = fold_label(name).replace("refrain", "chorus")
        return self.by_name.get(_key(name)) or next(reversed(self.by_kind[kind] if kind in RETURNING else []), None)


def _only_starts(stanza: Stanza, above: _Sources) -> bool:
    """Whether a stanza has just the first chords of one that was sung above, as a reminder."""
    if not stanza.has_chords or any(line.measures for line in stanza.lines[1:]):
        return False
    source = above.find(replace(stanza, lines=[line for line in stanza.lines if line.words]))
    if not source or not any(line.words for line in source.lines[:2]):
        return False
    own = [measure.slots for measure in stanza.measures]
    theirs = [measure.slots for line in source.lines[:2] for measure in line.measures[: len(own) + 1]]
    if len(own) >= len(theirs) or own != theirs[: len(own)]:
        return False
    if len(stanza.lines) == 1:  # A line with all its chords is a tag.
        return trails_off(stanza) or (len(own) == 1 and bool(stanza.cue.name or source.lines[0].measures[1:]))
    if stanza.cue.name or _same_words(source, stanza):
        return True
    # A couplet may well hold a chord through its second line.
    return len(stanza.lines) == len(source.lines) and (
        len(source.lines) > 2 or len(source.lines[0].measures) > len(own)
    )


def _is_missed(stanza: Stanza, *, begun: bool, ended: bool) -> bool:
    """Whether a stanza with no chords is part of the song, and not a title above it or a note below."""
    if stanza.cue.name or any(re.match(ABOUT_THE_MUSIC, words) for words in stanza.words[:1]):
        return True
    return begun and bool(first_words(stanza)) and (not ended or (len(stanza.lines) > 1 and _is_lyrics(stanza)))


def _fill_in_recalled(stanza: Stanza, above: _Sources) -> None:
    """From the first stanza of its kind. One that is left over stays, to be reported as no chord."""
    if any(RECALLED in measure.slots for measure in stanza.measures) and (alike := above.by_kind[kind_of(stanza)]):
        for measure, model in zip(stanza.measures, alike[0].measures, strict=False):
            earlier = chain(filter(None, model.slots), repeat(RECALLED))
            pairs = [(typed, typed and next(earlier)) for typed in measure.slots]
            measure.slots = [recalled if typed == RECALLED else typed for typed, recalled in pairs]


def _key(name: str) -> str:
    """The same for "Verse 1", "V1" and "1st verse"."""
    label = fold_label(name)
    if label not in (*RETURNING, "refrain", "outro"):
        return " ".join(name.lower().split())
    return f"{label.replace('refrain', 'chorus')} {''.join(re.findall(r'[0-9]+| [A-D]$', name))}".strip()


def _distance(source: Stanza, stanza: Stanza) -> float:
    """How unlike two stanzas are in shape, from 0."""
    ours, theirs = ([len(line.words) for line in each.lines[:200] if line.words] for each in (source, stanza))
    if not ours or not theirs:
        return 0.5
    apart = sum(abs(a - b) for a, b in zip(ours, theirs, strict=True)) if len(ours) == len(theirs) else 0
    longer = max(sum(ours), sum(theirs))
    return (abs(sum(ours) - sum(theirs)) + apart / 2) / longer + abs(len(ours) - len(theirs)) / max(
        len(ours), len(theirs)
    )


def _same_words(source: Stanza, stanza: Stanza) -> bool:
    theirs, own = first_words(source), first_words(stanza)
    return theirs.startswith(own) if trails_off(stanza) else theirs == own


def _is_lyrics(stanza: Stanza) -> bool:
    return not any(re.search(NOT_LYRICS, words) for words in stanza.words)


def _borrow(stanza: Stanza, source: Stanza) -> Stanza:
    """The source's chords without its jumps, over the stanza's own lines. An odd chord has had its warning already."""
    numbers = [line.number for line in stanza.lines] or [stanza.number]
    lines, own = [], [] if _same_words(source, stanza) else stanza.words
    for at, line in enumerate(source.lines):
        number = numbers[at * len(numbers) // len(source.lines)]
        measures = [
            replace(
                measure,
                line=number,
                segno=False,
                jump="",
                slots=[typed and (typed if in_any_dialect(typed) else "X") for typed in measure.slots],
            )
            for measure in line.measures
        ]
        lines.append(Line(number, measures, own[at * len(own) // len(source.lines)] if own else line.words))
    name = stanza.cue.name or (source.cue.name if _same_words(source, stanza) else "")
    like = stanza.cue.like and (source.cue.name or stanza.cue.like)
    return replace(stanza, cue=stanza.cue._replace(name=name, like=like), lines=lines, typed=stanza.lines)


def _without_patterns(sung: list[Stanza], patterns: set[int]) -> list[Stanza]:
    """Leave out a table of each section's chords that stands above the lyrics."""
    start = next((at for at, stanza in enumerate(sung) if stanza.words), 0)
    table = {id(stanza) for stanza in sung[:start] if id(stanza) in patterns and stanza.cue.name}
    return [stanza for stanza in sung if id(stanza) not in table] if len(table) > 1 else sung


def _in_stated_order(song: Song, sung: list[Stanza]) -> list[Stanza]:
    sources = _Sources()
    for stanza in sung:
        sources.add(stanza)
    first = {f"{stanza.cue.name} 1": stanza for stanza in reversed(sung)}
    for stanza in reversed(sung):
        if stanza.cue.name:
            sources.by_name[_key(stanza.cue.name)] = stanza
    ordered, unnamed = [], {id(stanza): stanza for stanza in sung}
    for cue in song.order:
        spelt = re.sub(r"^[A-Za-z](?= ?\d*$)", lambda letter: ABBREVIATIONS.get(letter[0].lower(), letter[0]), cue.name)
        if not (source := sources.by_name.get(_key(cue.name)) or first.get(cue.name) or sources.named(spelt)):
            if sung and any(stanza.cue.name for stanza in sung):
                message = f"the order names {cue.name[:40]!r}, which is not in the chart; it is read as written"
                song.warn("order", message, song.order_line)
            return sung
        ordered.append(replace(source, cue=Cue(source.cue.name or cue.name, cue.times)))
        unnamed.pop(id(source), None)
    for stanza in unnamed.values():
        if not any(stanza.measures == each.measures or stanza.cue.name == each.cue.name for each in ordered[:100]):
            song.warn("order", "the running order does not name this stanza, so it is left out", stanza.number)
    return ordered
