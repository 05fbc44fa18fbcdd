"""Charts in Nashville numbers or Roman numerals, rewritten in the letters of their key."""

import re
from collections.abc import Sequence

from ritornello.music.chord_dialects import in_any_dialect
from ritornello.music.chord_spellings import to_harte
from ritornello.music.movements import number_of
from ritornello.music.pitch import note_above, note_name, place_of
from ritornello.runtime.calls import checked
from ritornello.runtime.errors import Place, RitornelloError
from ritornello.segmentation.readers.sheets.song import KEY, opening_key
from ritornello.segmentation.readers.sheets.tokens import TIMES, chord_line
from ritornello.segmentation.readers.timeline import no_chords

DEGREE = r"([b#♭♯]?)([1-7]|VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i)"
CHORD = re.compile(rf"{DEGREE}((?!\d\d|[0-58])[^\s/.:]*?(?:/9)?)(?:/{DEGREE})?")
WORD = re.compile(rf"(?:{TIMES})|\d\d?/(?:8|16)\b|^\s*\d/[24]\b|\|\d\.|[^\s|:,\[\]<>]+")
HEADING = re.compile(r"\s*(?:\[[^\W\d][^\]]{1,40}\]|[^\W\d][\w' -]{0,30}:(?!\|))?")
INLINE = re.compile(r"(?<=\[)[^\[\]]{1,20}(?=\])")
KEY_DIRECTIVE = r"(?i)\{\s*key[:\s]([^}]*)"
SAMPLE = 2_000


def in_letters(lines: Sequence[str], first: int) -> Sequence[str]:
    """The lines as they are, unless more of them have numbers than have chords."""
    sample = [line[:1000] for line in lines[:SAMPLE]]
    numbered = [
        at for at, line in enumerate(checked(sample)) if re.search("[1-7IVv]", line) and _spelt(line, 0) != line
    ]
    if len(numbered) <= sum(_has_letters(line) and not _key_in(line) for line in checked(sample if numbered else [])):
        return lines
    keys = [_key_in(line) for line in lines]
    if not (key := next(filter(None, keys), "")):
        error = no_chords("no chords found: if these are Nashville numbers, put their key above them, as in `Key: G`")
        raise RitornelloError(error.message, place=Place(line=first + numbered[0]))
    spelt = []
    for line, stated in checked(zip(lines, keys, strict=True)):
        key = stated or key
        spelt.append(line if stated else _spelt(line, place_of(key.split()[0])))
    return spelt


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
    return heading.end() if heading and not _chord(heading[0].strip(" []"), 0) else 0


def _spelt(line: str, tonic: int) -> str:
    def spelt(word: re.Match[str]) -> str:
        return _chord(word[0], tonic) or word[0]

    start = _after_heading(line)
    music = line[start:]
    if any(_chord(word, tonic) for word in INLINE.findall(music)):
        return line[:start] + INLINE.sub(spelt, music)
    words = [word for word in WORD.findall(music) if re.search(r"\w", word) and not re.fullmatch(TIMES, word)]
    chords = sum(bool(_chord(word, tonic)) for word in words)
    is_music = chords == len(words) or (chords > 2 and 4 * chords >= 3 * len(words)) or (chords and "|" in music)
    return line[:start] + WORD.sub(spelt, music) if is_music else line


def _chord(word: str, tonic: int) -> str:
    """Degrees count along the major scale, in a minor key too. A small numeral is a minor chord."""
    if not (parts := CHORD.fullmatch(word)):
        return ""
    sign, degree, quality, bass_sign, bass = parts.groups("")
    minor = "m" if degree.islower() and not re.match("[mo°ø]|dim", quality) else ""
    chord = _note(sign, degree, tonic) + minor + quality + (f"/{_note(bass_sign, bass, tonic)}" if bass else "")
    return chord if to_harte(chord) and not quality.startswith(("b", "#")) else ""


def _note(sign: str, degree: str, tonic: int) -> str:
    return note_above(note_name(tonic), sign.replace("♭", "b").replace("♯", "#") + str(number_of(degree)))
