"""Charts in Nashville numbers or Roman numerals, rewritten in the letters of their key."""

import re
from collections.abc import Sequence

from ritornello.music.chord_dialects import in_any_dialect
from ritornello.music.chord_spellings import to_harte
from ritornello.music.keys import Key
from ritornello.music.pitch import place_of
from ritornello.runtime.calls import checked
from ritornello.runtime.errors import Place, RitornelloError
from ritornello.segmentation.readers.romantext.numerals import Scale
from ritornello.segmentation.readers.sheets.degrees import chord_of
from ritornello.segmentation.readers.sheets.song import KEY, opening_key
from ritornello.segmentation.readers.sheets.tokens import TIMES, chord_line
from ritornello.segmentation.readers.timeline import no_chords

WORD = re.compile(
    rf"(?:{TIMES})|\d\d?/(?:8|16)\b|^\s*\d/[24]\b|\|\d\.|(?:(?<=\w)\([^()\s]{{1,30}}\)|[^\s|:,\[\]<>()])+"
)
HEADING = re.compile(r"\s*(?:\[[^\W\d][^\]]{1,40}\]|[^\W\d][\w' -]{0,30}:(?!\|))?")
INLINE = re.compile(r"(?<=\[)[^\[\]]{1,20}(?=\])")
KEY_DIRECTIVE = r"(?i)\{\s*key[:\s]([^}]*)"
SAMPLE = 2_000
ANY_KEY = Scale(0, minor=False)


def in_letters(lines: Sequence[str], first: int) -> Sequence[str]:
    """The lines as they are, unless more of them have numbers than have chords."""
    sample = [line[:1000] for line in lines[:SAMPLE]]
    numbered = [
        at
        for at, line in enumerate(checked(sample))
        if re.search(r"[1-7IVv]|\bi+\b", line) and _spelt(line, ANY_KEY) != line
    ]
    if len(numbered) <= sum(_has_letters(line) and not _key_in(line) for line in checked(sample if numbered else [])):
        return lines
    keys = [_key_in(line) for line in lines]
    if not (key := next(filter(None, keys), "")):
        error = no_chords("no chords found: if these are Nashville numbers, put their key above them, as in `Key: G`")
        raise RitornelloError(error.message, place=Place(line=first + numbered[0]))
    words = {word for at in numbered for word in WORD.findall(sample[at])}
    from_relative = _has(words, "6[m-]|vi(?!i)") and not _has(words, "1[m-]|i(?![iv])")
    spelt = []
    for line, stated in checked(zip(lines, keys, strict=True)):
        key = stated or key
        spelt.append(line if stated else _spelt(line, _scale(Key(*key.split()), from_relative)))
    return spelt


def _has(words: set[str], start: str) -> bool:
    return any(re.match(start, word) and chord_of(word, ANY_KEY) for word in words)


def _scale(key: Key, from_relative: bool) -> Scale:
    """Many number a minor key from its relative major, so that its tonic is 6m and there is no 1m."""
    if key.minor and from_relative:
        return Scale(key.signature, minor=False)
    return Scale(place_of(key.tonic), key.minor)


def _key_in(line: str) -> str:
    stated = re.search(KEY_DIRECTIVE, line) or re.search(KEY, line)
    return opening_key(stated[1]) if stated else ""


def _has_letters(line: str) -> bool:
    music = line[_after_heading(line) :]
    tokens = chord_line(music, in_any_dialect) or ()
    return any(token.kind == "chord" for token in tokens) or any(map(_is_letter_chord, INLINE.findall(music)))


def _is_letter_chord(word: str) -> bool:
    return word[0].isupper() and bool(to_harte(word))


def _after_heading(line: str) -> int:
    heading = HEADING.match(line)
    return heading.end() if heading and not chord_of(heading[0].strip(" []"), ANY_KEY) else 0


def _spelt(line: str, key: Scale) -> str:
    def spelt(word: re.Match[str]) -> str:
        return chord_of(word[0], key) or word[0]

    start = _after_heading(line)
    music = line[start:]
    if any(chord_of(word, key) for word in INLINE.findall(music)):
        return line[:start] + INLINE.sub(spelt, music)
    words = [word for word in WORD.findall(music) if re.search(r"\w", word) and not re.fullmatch(TIMES, word)]
    chords = sum(bool(chord_of(word, key)) for word in words)
    is_music = chords == len(words) or (chords > 2 and 4 * chords >= 3 * len(words)) or (chords and "|" in music)
    return line[:start] + WORD.sub(spelt, music) if is_music else line
