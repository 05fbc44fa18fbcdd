"""Tunes with known forms, spliced from the stock phrases of jazz, folk dances, hymns and the blues, and then varied."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ritornello.music.keys import Key
from ritornello.segmentation.chart import Bar, Chart, Chord

Phrase = list[list[tuple[int, str]]]
"""Bars of chords, each as semitones above the tonic and a quality."""

DEGREES = {"i": 0, "ii": 2, "iii": 4, "iv": 5, "v": 7, "vi": 9, "vii": 11}
JAZZ = {
    "opening": "I vi|ii V, I|I, I|VI7, I|II7, I #io|ii V, I|viiø III7, I|v I7, ii|V, ii V|I, IV|iv, vi|ii, "
    "I IV7|iii VI7, i|iiø V, i|iv, II7|II7, I|biiio, i viø|iiø V, I|IV7",
    "middle": "ii|V, iii VI7|ii V, IV|iv bVII7, v I7|IV, II7|II7, III7|III7, VI7|VI7, viiø III7|vi, I|I, iii|VI7, "
    "ii V|I, IV #ivo|I VI7, vi|II7, iiø|V, ii|bVII7, biii bVI7|ii V, I I7|IV iv, iv bVII7|bIII, #ivø|VII7",
    "open": "ii|V, I VI7|ii V, iii VI7|ii V, II7|ii V, I|ii V, iiø|V, ii V|I V",
    "closed": "ii V|I, I|I, I|I I7, ii V|I VI7, I|v I7, I|viiø III7, I|ii V",
}
FOLK = {
    "opening": "I|I, I|I, I|IV, I|V, I V|I, I IV|I, I|ii, I|IV I, I vi|ii V, I|vi, I|IV V, IV|I, V|I, vi|V, vi|vi",
    "middle": "IV|I, V|I, I|I, IV|V, ii|V, V|V, I|IV, IV I|V, I|ii, vi|iii, I IV|I, IV|IV, vi|V",
    "open": "I|V, ii|V, IV|V, V|V, IV I|V, I|ii V, II7|V, I vi|ii V",
    "closed": "V|I, IV V|I, ii V|I, I V|I, IV|V I, I|V I, ii|V I, V|V I",
}
BLUES = "I7, I7/IV7/viiø III7, I7, I7/v I7, IV7, IV7/#ivo, I7, I7/VI7/iii VI7, V/ii, IV7/V, I7/I7 VI7, I7/V/ii V"
LOOPS = (
    "I|V|vi|IV, vi|IV|I|V, I|vi|IV|V, IV|I|V|vi, I|IV|vi|V, IV|V|I|vi, IV|V|vi|vi, vi|V|IV|V, I|iii|vi|IV, ii|IV|I|V, "
    "I|bVII|IV|I, I|V|IV|IV, I|IV|I|IV, IV|V|I|I, vi|vi|IV|V, I V|vi IV|I V|vi IV, ii|vi|I|V, IV|I|V|V, I|ii|vi|IV"
)
POP_FORMS = ("V", "VC", "VVC", "VPC", "VCVC", "VVCC", "VCVCC", "VCVCBC", "VPCVPC", "CVCVC")
FORMS = {
    "jazz": {
        "AABA": 46, "ABAC": 24, "AABC": 5, "AB": 3, "ABCD": 3, "ABCA": 3, "ABC": 2, "AAB": 2, "ABA": 1.5, "ABAB": 1.5,
        "AABAC": 1.5, "A": 1, "AA": 0.3, "ABCB": 0.3, "AABABA": 0.3, "ABABC": 0.3, "ABACA": 0.3, "AABCA": 0.3,
        "blues": 5,
    },
    "folk": {
        "AABB": 66, "AAB": 8, "AABBCC": 5, "AB": 6, "ABB": 3, "AABA": 3, "A": 2, "AABBC": 1, "AABC": 1, "AABBCCDD": 1,
        "AABCC": 0.5, "AABBAA": 0.5, "AABAA": 0.3, "AABBA": 0.3, "ABCC": 0.3, "AA": 1, "ABAB": 0.5, "blues": 2,
    },
}  # fmt: skip
"""Roughly how often each is met."""
SIZES = {
    "jazz": {8: 88, 16: 6, 12: 2, 10: 1.5, 6: 1.5, 14: 0.5, 4: 0.5},
    "folk": {8: 86, 4: 6, 16: 5, 12: 1, 6: 1, 10: 0.5, 14: 0.5},
}


class Tune(NamedTuple):
    genre: str
    pattern: str
    lengths: list[int]
    chart: Chart


class Composer:
    def __init__(self, random: np.random.Generator) -> None:
        self._random = random

    def tune(self, genre: str) -> Tune:
        pattern = self._weighted(FORMS[genre])
        if pattern == "blues":
            chorus = [
                bar
                for options in BLUES.split(", ")
                for bar in _phrase(self._any(options.split("/")[: 3 if genre == "jazz" else 1]), genre)
            ]
            pattern = self._any(["A", "A", "AA"])
            return Tune(genre, pattern, [12] * len(pattern), self._chart(chorus * len(pattern)))
        usual, strains, sections = self._weighted(SIZES[genre]), dict[str, Phrase](), []
        for at, letter in enumerate(pattern):
            last = at == len(pattern) - 1
            if letter not in strains:
                size = usual if self._chance(0.9) or not at else self._weighted(SIZES[genre] | {usual: 0})
                size = (
                    min(2 * size, 16)
                    if genre == "folk" and at and pattern.count(letter) == 1 and self._chance(0.6)
                    else size
                )
                sections.append(strains.setdefault(letter, self._strain(genre, size, list(strains.values()), last)))
            else:
                sections.append(self._varied(strains[letter], genre, last))
        if genre == "jazz" and self._chance(0.2):
            sections[-1] = [
                *sections[-1][:-2],
                *self._cells(genre, ["middle"] * self._any([1, 2, 2, 3])),
                *sections[-1][-2:],
            ]
        return Tune(genre, pattern, list(map(len, sections)), self._chart([bar for each in sections for bar in each]))

    def pop_song(self) -> Chart:
        """As short as a tune, but made of loops."""
        form, sections = self._any(POP_FORMS), {}
        for letter in dict.fromkeys(form):
            bars = _phrase(self._any(LOOPS.split(", ")), "pop") * self._any([1, 2, 2, 2, 2, 4])
            sections[letter] = (
                [*bars[:-2], *self._cells("folk", [self._any(["open", "closed"])])] if self._chance(0.3) else bars
            )
        return self._chart([bar for letter in form for bar in sections[letter]] + [[(0, "maj")]] * self._chance(0.2))

    def _strain(self, genre: str, size: int, earlier: list[Phrase], last: bool) -> Phrase:
        jazz = genre == "jazz"
        roles = ["middle" if earlier and self._chance(0.6) else "opening", *["middle"] * (size // 2 - 2)]
        bars = self._cells(genre, [*roles, "closed" if last or self._chance(0.4 if jazz else 0.95) else "open"])
        half = size // 2
        if half % 2 == 0 and half > 2 and self._chance(0.25 if jazz else 0.7):  # A question and its answer.
            bars[half - 2 : half] = self._cells(genre, ["open"]) if self._chance(0.8) else bars[-2:]
            bars[half : size - 2] = bars[: half - 2]
        if earlier and self._chance(0.3 if jazz else 0.45):  # Strains borrow their ends, and in jazz their starts.
            model = earlier[-1] if len(earlier) > 1 or not jazz else bars
            shared = min(self._any([2, 2, 4, 4]), size - 2, len(model) - 2)
            bars = [*model[:shared], *bars[shared:]] if jazz else [*bars[:-shared], *model[-shared:]]
        elif earlier and self._chance(0.35 if jazz else 0.1):
            shift = self._any([5, 5, 7, 3, 4, 8, 1] if jazz else [5, 7])
            bars[: size - 2 * jazz] = [[(root + shift, kind) for root, kind in bar] for bar in bars[: size - 2 * jazz]]
        return bars

    def _varied(self, strain: Phrase, genre: str, last: bool) -> Phrase:
        jazz, bars = genre == "jazz", list(strain)
        if self._chance(0.8 if jazz else 0.25):
            changed = self._any([1, 2, 2, 2, 4 if last else 2, 3] if jazz else [1, 1, 2])
            changed = min(changed, len(bars) - 2)
            bars[-changed:] = self._cells(genre, ["middle", "closed"])[-changed:]
        return [self._cells(genre, ["middle"])[0] if self._chance(0.05 if jazz else 0.01) else bar for bar in bars]

    def _cells(self, genre: str, roles: list[str]) -> Phrase:
        stock = JAZZ if genre == "jazz" else FOLK
        return [bar for role in roles for bar in _phrase(self._any(stock[role].split(", ")), genre)]

    def _chart(self, bars: Phrase) -> Chart:
        tonic, plain = int(self._random.integers(12)), self._chance(0.4)
        kinds = {"7": "maj"} if plain and not any(kind == "maj7" for bar in bars for _, kind in bar) else {}
        kinds |= {"maj7": self._any(["maj7", "maj7", "maj6"])} | ({"maj": "min"} if self._chance(0.05) else {})
        names = [Key.usual((tonic + root) % 12, minor=False).tonic for root in range(12)]
        return barred([[f"{names[root % 12]}:{kinds.get(kind, kind)}" for root, kind in bar] for bar in bars])

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _any(self, choices: Sequence[Any]) -> Any:
        return choices[int(self._random.integers(len(choices)))]

    def _weighted(self, weights: dict) -> Any:
        return list(weights)[
            self._random.choice(len(weights), p=np.array(list(weights.values())) / sum(weights.values()))
        ]


def barred(bars: Sequence[Sequence[str]]) -> Chart:
    """From the chords of each bar."""
    chords = (
        Chord(4 * (number + at / len(bar)), 4 * (number + (at + 1) / len(bar)), label)
        for number, bar in enumerate(bars)
        for at, label in enumerate(bar)
    )
    return Chart(tuple(chords), "quarters", bars=tuple(Bar(4 * at, at + 1) for at in range(len(bars))))


def _phrase(text: str, genre: str) -> Phrase:
    return [[_chord(numeral, genre) for numeral in bar.split()] for bar in text.split("|")]


def _chord(numeral: str, genre: str) -> tuple[int, str]:
    sign, degree, mark = re.findall("([b#]?)([ivIV]+)(.?)", numeral)[0]
    major, minor = ("maj7", "min7") if genre == "jazz" else ("maj", "min")
    kind = {"7": "7", "o": "dim7", "ø": "hdim7"}.get(mark) or (
        "7" if degree == "V" else major if degree.isupper() else minor
    )
    return DEGREES[degree.lower()] + {"b": -1, "#": 1}.get(sign, 0), kind
