"""What speaks for a sentence's starting at each cell. A sign's name begins with the basis that it gives a placing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ritornello.guide.placing.cells import Cells, ahead, around, changes, opening
from ritornello.guide.prose import bars_of, refers_elsewhere, times_of
from ritornello.guide.records import Movement, Ref, Sentence
from ritornello.music.sections import THEME_LABELS

Signs = Iterator[tuple[str, np.ndarray]]
WORDS = {
    "loud": r"loud|forte|fortissimo|ff?\b|thunder|crash|climax|storm|outburst|explo|violent|power|blaz|erupt",
    "soft": r"soft|quiet|pianissimo|pp\b|hush|whisper|gentl|tender|calm|delicate|dolce|dies|fad",
    "high": r"high|treble|top\b|soar|above|upper",
    "low": r"low\b|lowe|bass|deep|depth|bottom|rumbl|growl",
    "quick": r"semiquaver|sixteenth|runs?\b|running|scale|triplet|rapid|rush|figuration|arpeggi|passage-?work|tremolo",
    "still": r"sustain|long notes|chorale|hymn|held|slow|still",
    "thick": r"chords|tutti|full|massive|rich",
    "thin": r"unison|alone|solo|unaccompanied|bare|single",
    "swells": r"crescendo|build|swell|grows|ris(?:e|ing)|climb",
    "pauses": r"pause|fermata|silence|halt|stop|breaks? off|rests?\b|cadenza",
    "trill": r"trill",
    "accent": r"sforz|accent|sfz?\b|stab|jolt",
    "minor": r"minor|dark|shadow",
    "returns": r"return|again|back\b|reprise|recap|refrain|repeat|once more|home",
    "opens": r"open(?:s|ing)|begin|start",
    "ends": r"ends?\b|ending|clos(?:e|ing)|final|last\b|conclu|finish|cadence",
    "leads": r"leads?\b|prepar|retransition|dominant pedal|link",
}
PATTERNS = {name: re.compile(rf"\b(?:{pattern})") for name, pattern in WORDS.items()}
LEVELS = {
    "loud": "loudness", "soft": "loudness", "high": "height", "low": "height",
    "quick": "motion", "still": "motion", "thick": "fullness", "thin": "fullness",
}  # fmt: skip
OUTRIGHT = "section named outright"
FINER = {"refrain": ("opening", "return"), "episode": ("middle",), "trio": ("middle",), "variation": ("variation",)}


class Said(NamedTuple):
    """A sentence of an account, with the facts of any headings just above it."""

    ref: Ref
    sentence: Sentence
    opens: bool
    """A paragraph."""
    heading: str = ""


def accounts(movement: Movement) -> list[list[Said]]:
    """Each author's sentences that are in rows."""
    in_rows, found = movement.row_of(), []
    for source, prose in enumerate(movement.sources):
        account, above, paragraph = [], Sentence(""), -1
        for number, sentence in enumerate(prose.sentences):
            if sentence.heading:
                above = sentence
            elif (source, number) in in_rows:
                kinds = {kind for kind, _ in sentence.facts} | {"key"}
                facts = (*sentence.facts, *(fact for fact in above.facts if fact[0] not in kinds))
                opens = sentence.paragraph != paragraph
                account.append(Said((source, number), sentence._replace(facts=facts), opens, above.text))
                above, paragraph = Sentence(""), sentence.paragraph
        found += [account] if account else []
    return found


def stated(sentence: Sentence, cells: Cells) -> tuple[str, list[list[tuple[float, float]]]]:
    """Whether it gives "bars" or a "time" that the piece has, and for each of those the stretches that it may mean."""
    ruler = cells.ruler
    if ruler.has_written_bars and (passes := [own for bars in bars_of(sentence) if (own := ruler.passes(*bars))]):
        return "bars", passes
    times = [time for time in times_of(sentence) if time < ruler.end] if ruler.unit == "seconds" else []
    return "time", [[(start := max(time, ruler.start), ruler.step_after(start))] for time in times]


def only_section(sentence: Sentence, cells: Cells) -> np.ndarray:
    """The cells of the one section of a song that its words can mean, or none."""
    if not cells.is_song or len(names := sentence.states("section")) != 1 or refers_elsewhere(sentence):
        return cells.index[:0]
    within = _section(names[0], cells)
    return cells.index[within] if opening(within).sum() == 1 else cells.index[:0]


class Evidence:
    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.landmarks, self._sounds = dict(_landmarks(cells)), _sounds(cells)

    def of(self, account: list[Said]) -> list[dict[str, np.ndarray]]:
        cells, met, found = self.cells, set[str](), []
        shares = _own_shares(account, cells)
        for at, (_, sentence, opens, _) in enumerate(account):
            signs = [
                *((f"{name}, new paragraph", self.landmarks[name]) for name in ("part start", "theme start") if opens),
                *_order(at, len(account), shares[at], cells),
                *_places(sentence, account[at - 1].sentence if at else Sentence(""), cells),
                *self._names(sentence, met),
                *_keys(sentence, cells),
                *self._words(sentence.text.lower()),
            ]
            found.append({name: values.astype(np.float32) for name, values in signs if values.any() or "rank" in name})
        return found

    def _names(self, sentence: Sentence, met: set[str]) -> Signs:
        """The first sentence of an account to be about a part is likely to be at its start."""
        if self.cells.is_song and len(names := sentence.states("section")) == 1 and not refers_elsewhere(sentence):
            yield OUTRIGHT, _section(names[0], self.cells)
        for name, value, within in _named(sentence, self.cells):
            is_new = f"{name} {value}" not in met
            met.add(f"{name} {value}")
            starts = opening(within) | (within & changes(self.cells.section))
            yield name, within
            yield f"{name}, near", np.minimum(around(within, 3), 1)
            yield f"{name}, at its start{', first time' * is_new}", starts
            yield f"{name}, near its start{', first time' * is_new}", around(starts, 3)

    def _words(self, text: str) -> Signs:
        for word, pattern in PATTERNS.items():
            if pattern.search(text):
                yield from self._sounds[word].items()
        words = self.cells.words
        if shared := [words[word] for word in sorted(set(re.findall(r"[^\W\d]{4,}", text)) & words.keys())]:
            yield "sound of the score's own word", np.max(shared, axis=0)
            yield "sound of the score's own word, ahead", ahead(np.max(shared, axis=0), 4)


def _landmarks(cells: Cells) -> Signs:
    """Where an account is likely to move on to."""
    opens, themes = changes(cells.section), changes(cells.theme)
    since = cells.index - np.maximum.accumulate(np.where(opens | themes, cells.index, 0))
    yield "part start", opens
    yield "theme start", themes & ~opens
    yield "order: change of key", changes(cells.key) & ~opens
    yield "order: phrase of four", since % 4 == 0
    yield "order: phrase of eight", since % 8 == 0
    yield "order: early in a part", np.exp(-since / 8)
    yield "order: after a rest", np.roll(cells.signed("rest|fermata"), 1)
    yield "order: double bar", cells.signed("double bar|new key")
    yield "order: like the opening", cells.like_the_opening
    for name, level in cells.levels.items():
        yield f"order: change of {name}", np.abs(level - np.roll(level, 3)) * (cells.index > 2)


def _sounds(cells: Cells) -> dict[str, dict[str, np.ndarray]]:
    """For each kind of word, where the music has what it tells of."""
    section_ends = ahead(np.roll(changes(cells.section), -1), 6) * 6
    found = {word: {f"sound: {word}": cells.levels[level]} for word, level in LEVELS.items()}
    return found | {
        "swells": {"sound: swells": ahead(np.roll(cells.levels["loudness"], -3) - cells.levels["loudness"])},
        "pauses": {"sound: fermata": ahead(cells.signed("fermata"), 4), "sound: rest": ahead(cells.signed("rest"), 4)},
        "trill": {"sound: trill": ahead(cells.signed("trill"), 4)},
        "accent": {"sound: accent": ahead(cells.signed("accent"), 4)},
        "minor": {"key: minor": ahead(np.array([key.endswith("minor") for key in cells.key]))},
        "returns": {"sound: returns": cells.like_the_opening, "part start: returns": changes(cells.section)},
        "opens": {"part start: opens": changes(cells.section), "part: opens the piece": cells.index == 0},
        "ends": {"order: ends a part": section_ends, "order: ends the piece": np.exp((cells.index - cells.count) / 8)},
        "leads": {"order: leads on": section_ends},
    }


def _order(at: int, count: int, own_share: float | None, cells: Cells) -> Signs:
    yield "order: by its rank", np.abs(cells.share - at / count)
    yield from ((f"order: in the {label}", cells.label == label) for label in ("recapitulation", "return", "coda"))
    if not at:
        yield "part: first of all", cells.index == 0
    if at == count - 1:
        yield "order: last of all", np.exp((cells.index - cells.count) / 8)
        yield "order: last of all, by share", cells.share
    if own_share is not None:
        for name, share in (("as written", cells.share), ("as played", cells.played_share)):
            yield f"order: by its own count, {name}", np.abs(share - own_share)
            yield f"order: near its own count, {name}", np.exp(-20 * np.abs(share - own_share))


def _own_shares(account: list[Said], cells: Cells) -> list[float | None]:
    """How far through an author's times, or bars that the piece does not number, each sentence is."""
    marks = [
        None if stated(sentence, cells)[1] else next(iter(times_of(sentence) or dict(bars_of(sentence))), None)
        for _, sentence, *_ in account
    ]
    given = [mark for mark in marks if mark is not None]
    if len(set(given)) < 3:
        return [None] * len(marks)
    first = min(given) if marks[0] is not None else 0
    length = (max(given) - first) * (1 + 0.7 / len(given))
    return [None if mark is None else (mark - first) / length for mark in marks]


def _places(sentence: Sentence, before: Sentence, cells: Cells) -> Signs:
    if places := stated(sentence, cells)[1]:
        first = cells.marks(start for start, _ in places[0])
        yield "bars: the first given", first
        yield "bars: near the first given", around(first, 2)
        yield "bars: leading up to the first given", ahead(first, 8) * 8
        yield "bars: another given", cells.marks(start for place in places[1:] for start, _ in place)
    elif places := stated(before, cells)[1]:
        yield "order: after the last bars given", cells.marks(end for _, end in places[-1])


def _named(sentence: Sentence, cells: Cells) -> Iterator[tuple[str, str, np.ndarray]]:
    """The stretches that it names, or that the aligner takes it to be about."""
    finer, _, number = sentence.finer_part.partition(" ")
    yield "part by the aligner", sentence.part, cells.part(sentence.part)
    for part in sentence.states("part")[:1]:
        yield "part named", part, cells.part(part)
    if sentence.finer_part in THEME_LABELS:
        yield "theme by the aligner", sentence.part + finer, cells.theme == sentence.finer_part
    elif finer in FINER:
        within = cells.nth(FINER[finer][0], number, in_runs=finer == "episode") if number else None
        within = np.isin(cells.label, FINER[finer]) if within is None else within
        yield f"section by the aligner{', numbered' * bool(number)}", sentence.finer_part, within
    for theme in sentence.states("theme")[:1]:
        yield "theme named", sentence.part + theme, np.isin(cells.theme, (theme, f"{theme} theme"))
    for number in sentence.states("variation")[:1]:
        yield "section: variation", number, cells.nth("variation", number)
    for rank, name in enumerate(sentence.states("section")[:2]):
        yield f"section named{' by number' * (' ' in name)}{' second' * rank}", name, _section(name, cells)


def _section(name: str, cells: Cells) -> np.ndarray:
    label, _, which = name.partition(" ")
    return cells.nth(label, which, in_runs=label != "verse") if which else cells.part(label)


def _keys(sentence: Sentence, cells: Cells) -> Signs:
    for rank, key in enumerate(sentence.states("key")[:2]):
        within = cells.in_key(key)
        yield f"key {rank + 1}", within
        yield f"key {rank + 1}, ahead", ahead(within, 6)
        yield f"key {rank + 1}, near its arrival", around(opening(within), 2)
