"""iReal Pro links, bare or in an exported page. A chart is a grid of cells, each empty or holding a chord."""

import html
import math
import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from urllib.parse import unquote

from ritornello.music.chord_spellings import to_harte
from ritornello.music.keys import read_key
from ritornello.runtime import limits
from ritornello.runtime.calls import checked
from ritornello.runtime.text import decode
from ritornello.segmentation.readers.notation.repeats import passes
from ritornello.segmentation.readers.notation.score import Measure, Metre, Piece, Score, Symbol

LINK = r"""(?<=")irealb(?:ook)?://[^"]*|(?<=')irealb(?:ook)?://[^'\n]*|irealb(?:ook)?://[^"\n]*"""
ENTITY = r"&#?\w{1,32};"
SCRAMBLED = "1r34LbKcu7"
BAR_CHARACTERS = 40
BLOCK = 50
UNSCRAMBLE = [BLOCK - 1 - at if min(at, BLOCK - 1 - at) in (*range(5), *range(10, 24)) else at for at in range(BLOCK)]
ABBREVIATIONS = {"XyQ": "   ", "Kcl": "| x", "LZ": " |"}
MARKS = {"i": "Intro", "v": "Verse", "V": "Verse"}
TOKEN = re.compile(
    r"""(?x) <(?:\*\d\d)?(?P<words>[^<>]*)> | \([^()]*\) | \*(?P<mark>[A-Za-z]) | T(?P<metre>[1-9][1-9])
    | N(?P<ending>\d)
    | (?P<chord>[A-GW](?:sus|alt|add|min|maj|[-+^\dhob\#])*(?:\*(?![A-DVi][^*])[^*|]{0,30}\*)?(?:/[A-G][b\#]?)?)
    | (?P<barline>[][{}|Z]) | (?P<sign>[ nprxSQ])"""
)


def read(content: bytes) -> Iterator[Piece]:
    text, line, counted, seen = decode(content), 1, 0, set()
    for link in re.finditer(LINK, text):
        line, counted = line + text.count("\n", counted, link.start()), link.start()
        songs = unquote(re.sub(ENTITY, lambda entity: html.unescape(entity[0]), link[0])).partition("://")[2]
        if songs not in seen:
            seen.add(songs)
            yield from _read_link(songs.split("="), line)


def _read_link(fields: list[str], line: int) -> Iterator[Piece]:
    """A song is its title, composer, style, key and music, with a few other fields in between."""
    first = 0
    for at, music in enumerate(fields):
        scrambled = music.startswith(SCRAMBLED)
        if scrambled or (at >= first + 5 and re.search(r"\||[\[{].{0,9}T\d\d", music)):
            yield partial(_read_song, fields[max(first, at - 5 - scrambled) : at], music, line)
            first = at + 1


def _read_song(about: list[str], music: str, line: int) -> Score:
    limits.BARS.check(len(music) / BAR_CHARACTERS)
    title = next(filter(None, about), "").strip()
    keys = (read_key(re.sub("-$", "m", field)) for field in about[-2:] if field[:1].isupper() and len(field) < 4)
    key = str(next(filter(None, keys), ""))
    score = Score(f"The {title[:-5]}" if title.endswith(", The") else title, key, line=line)
    _Grid(score).read(_unscramble(music.removeprefix(SCRAMBLED)) if music.startswith(SCRAMBLED) else music)
    return score


def _unscramble(music: str) -> str:
    """Each block of fifty characters is partly mirrored, unless it ends within a character of the end."""
    whole = max(0, len(music) - 2) // BLOCK * BLOCK
    music = "".join(music[start + at] for start in range(0, whole, BLOCK) for at in UNSCRAMBLE) + music[whole:]
    for short, meaning in ABBREVIATIONS.items():
        music = music.replace(short, meaning)
    return music


def _delay_jumps(measures: list[Measure]) -> None:
    """A D.C. or D.S. is written where there is room for it, and is taken where its section ends."""
    for measure, following in pairwise(measures):
        if measure.jump and not (measure.closes or following.section or following.opens or following.to_coda):
            following.jump, following.until, measure.jump = measure.jump, measure.until, ""


class _Grid:
    def __init__(self, score: Score) -> None:
        self._score = score
        self._bar = Measure()
        self._cells: list[str] = []
        self._chord = ""
        self._repeating = False
        """The bar is the second of two that repeat the two before."""
        self._count = 0

    def read(self, music: str) -> None:
        for token in checked(TOKEN.finditer(music)):
            text = token[token.lastgroup or 0]
            match token.lastgroup:
                case "words":
                    self._bar.direct(text)
                case "mark":
                    self._bar.heading, self._bar.section = MARKS.get(text, text), True
                case "metre":
                    self._bar.metre = Metre(12, 8) if text == "12" else Metre(int(text[0]), int(text[1]))
                case "ending":
                    self._bar.ending = passes(text.strip("0"))
                case "barline":
                    self._end_bar(text)
                case "sign" if text in "SQ":
                    self._bar.direct("segno" if text == "S" else "to coda")
                case "sign" | "chord":
                    self._cells.append(text.replace("*", ""))
        self._end_bar("Z")
        _delay_jumps(self._score.measures)

    def _end_bar(self, barline: str) -> None:
        bar, measures = self._bar, self._score.measures
        bar.closes = barline == "}"
        if any(cell != " " for cell in self._cells) or (self._repeating and self._cells):
            self._fill(bar)
            bar.number, bar.length = len(measures) + 1, bar.metre.length
            self._score.add(bar)
            self._bar = Measure(metre=bar.metre)
        elif measures:
            bar.hand_back(measures[-1])
        self._bar.opens |= barline == "{"
        self._bar.section |= barline in "[]Z"
        self._cells = []

    def _fill(self, bar: Measure) -> None:
        chords = [(at, cell) for at, cell in enumerate(self._cells) if cell not in " prx"]
        back = 2 if "r" in self._cells or self._repeating else int("x" in self._cells)
        self._repeating = "r" in self._cells
        if back and not chords and len(self._score.measures) >= back:
            bar.symbols = self._score.measures[-back].symbols
        else:
            beats = round(bar.metre.length / bar.metre.beat)
            while beats < len(chords):
                beats = bar.metre.upper if beats < bar.metre.upper else 2 * beats
            padding, beat = next((at for at, cell in enumerate(self._cells) if cell != " "), 0), -1
            for count, (at, typed) in enumerate(chords):
                # Cells only space the chords out: each chord falls on a beat, and leaves one for every later chord.
                share = math.ceil((at - padding) * beats / (len(self._cells) - padding))
                beat = min(max(share, beat + 1), beats - len(chords) + count)
                bar.symbols.append(self._symbol(beat * bar.metre.length / beats, typed))
        self._count += len(bar.symbols)
        limits.CHORDS.check(self._count)

    def _symbol(self, offset: float, typed: str) -> Symbol:
        if typed == "n":
            typed = "N.C."
        elif typed[0] == "W":  # An invisible root: the chord stays, over a new bass.
            typed = self._chord + "".join(typed.partition("/")[1:]) if self._chord else "N.C."
        else:
            self._chord = typed.partition("/")[0]
        return Symbol(offset, to_harte(typed) or typed, typed, self._score.line)
