"""One typed line as chords, bar lines and repeat marks, and whether it is a line of chords at all."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from ritornello.runtime.calls import checked

IsChord = Callable[[str], bool]

FRETS = r"(?!x\d0000|x9999)(?:[xX\d]{6}|[xX]\d{4}(?<!000)|[xX]0\d\d|0[0-5]{3}|[xX\d]\d?(?:[ -][xX\d]\d?){5})(?!\w)"
"""A fingering. A count is never so long, unless it is an absurd one, which the limits refuse."""
TIMES = (
    rf"(?!{FRETS})"
    r"(?i:(?:(?:play|repeat) )?(?:[x×*] ?\d{1,12}|\d{1,12} ?(?:[x×]|times|mal|fois|veces|vezes)|twice)(?!\w)"
    r"|(?:repeat|bis)\b(?! (?:to|and|until|till?|&)))"
)
SCANNER = rf"""(?x)
    (?P<bar>:?\[?[|‖¦│]+\]?:? | 𝄆 | 𝄇 | /: | :/ | \[: | :\])
  | (?P<direction>(?:D\.[CS]\b\.?|D[CS]\b|(?i:da\ capo|dal\ segno))(?i:\ al\ (?:coda|fine))?
      | (?i:to\ coda|fine|segno|coda)\b | 𝄋 | 𝄌)
  | (?P<frets>(?=[xX -]{{0,12}}\d)(?-x:{FRETS}))
  | (?P<times>(?-x:{TIMES}))
  | (?P<metre>\(?\d\d?/(?:2|4|8|16)\)?(?!\w))
  | (?P<number>(?:\[|\((?=[\d.,]{{1,9}}\)))?\d{{1,3}}(?:\.?[,+-]\d)*(?:st|nd|rd|th)?\.?[\])]?(?![\w/'’]))
  | (?P<same>%%?|𝄎|\./\.|•/•)
  | (?P<aside>\((?:[^()]|\([^()]{{0,20}}\)){{0,200}}\) | \[[^\[\]]{{0,200}}\])
  | (?P<word>(?:(?!:\||:/)[^\s|‖¦│𝄆𝄇,;"()\[\]]|(?<=\S)\([^()\s]{{1,30}}\))+)
"""
SPACED_QUALITY = r"(?<=[A-H#b])(?<![a-z]b) (?=(?i:maj(?:or)?|min(?:or)?|dim|aug|sus|add(?=\d)|m(?=\d))\d{0,2}\b)"
HOLDS = r"[-–—./\\_~·•]"
REMARKS = (
    r"(?i)hold|stop|pause|break|riff\d?|fill|rest|mute[d]?|let|ring|once|single|strum|fade|out|etc|end|slow(?:ly)?|rit"
    r"|rall|then|and|on|to|til?l|until|repeat|bars?|beats?|each|times?|bass|only|tremolo|walk(?:down|up)?|pick|nc|stacc?"
)
SLIP = (
    r"(?:[B-DFG][#b]?|[AE][#b]?(?=m))[b-df-hj-np-tv-xz]{1,3}|Aa|Ee|[A-G][#b]?m?(?:su|ma?j|mi[mn]|dim|au?g)[^aeiou]{0,2}"
)
"""A mistyped chord such as Emm, Cc or Dsu, which no word spells."""
SUNG = (
    r"(?i:go|do|ah|eh|ho|bo|co|as|es|des|dis|ges|ais|am[aio]|ema|dom|dam|bam|fam|cadd|la|si|mi|re|fa|sol|none|silence)"
)


class Token(NamedTuple):
    kind: str
    """chord, odd, hold, group, or one of the scanner's: bar, direction, frets, times, metre, number, same."""
    text: str


def tokenise(line: str, is_chord: IsChord) -> list[Token]:
    tokens: list[Token] = []
    chord = ""
    for match in checked(re.finditer(SCANNER, re.sub(SPACED_QUALITY, "", line))):
        kind, text = str(match.lastgroup), match[0]
        if kind == "word":
            # A bare /E keeps the chord and moves its bass.
            tokens += _word(chord + text if chord and re.fullmatch("/[A-H][#b]?", text) else text, is_chord)
            chord = tokens[-1].text.split("/")[0] if tokens and tokens[-1].kind == "chord" else ""
        elif kind == "aside":
            tokens += _aside(text[1:-1], is_chord)
        else:
            tokens.append(Token(kind, text))
    return tokens


def chord_line(line: str, is_chord: IsChord) -> list[Token] | None:
    """The tokens of a line of chords or signs. None for a line of words, though some of them may spell chords."""
    every = tokenise(line, is_chord)
    tokens = _without_comments(every)
    chords = [token.text for token in tokens if token.kind == "chord"]
    odd = [token.text for token in tokens if token.kind == "odd"]
    plain = sum(map(_is_plain, tokens))
    spaced = len(re.findall(r"\S(?:\t|   )", line)) >= max(1, (len(tokens) - 1) / 2)
    barred = sum(token.kind == "bar" for token in tokens) > 1
    if not odd:
        signed = any(token.kind in ("times", "direction") for token in tokens)
        is_music = len(tokens) == len(every) or plain or spaced or barred or signed or len(chords) > 1
    elif all(map(is_near_chord, odd)):
        rooted = len(tokens) > 1 and all(word[0] in "ABCDEFGH" for word in odd)
        is_music = len(chords) >= len(odd) or spaced or barred or rooted
    else:
        is_music = len(chords) >= len(odd) and (barred or (plain and (spaced or len(chords) > len(odd))))
    return tokens if is_music else None


def looks_like_chords(line: str, is_chord: IsChord) -> bool:
    """Whether a line has three chords in a row that are not all words too, whatever else it has."""
    tokens = [token for token in tokenise(line, is_chord) if token.kind in ("chord", "odd")]
    runs = ([token.text for token in run] for kind, run in groupby(tokens, lambda token: token.kind) if kind == "chord")
    return any(len(run) > 2 and sum(not is_also_word(chord) for chord in run) > 1 for run in runs)


def _without_comments(tokens: list[Token]) -> list[Token]:
    """Words are a comment after the last bar line, inside a bar, or behind a run of chords."""
    cells = [list(cell) for _, cell in groupby(tokens, lambda token: token.kind == "bar")]
    bars = [cell for cell in cells if cell[0].kind != "bar"]
    barred = len(cells) - len(bars) > 1 and 2 * sum(_is_plain(cell[0]) for cell in bars) >= len(bars)
    kept: list[Token] = []
    for cell in cells:
        if cell is cells[-1] and kept and not any(token.kind == "chord" for token in cell):
            kept += [token for token in cell if not _is_word(token)]
        else:
            kept += _chords_of(cell, barred)
    return [token for token in kept if token.kind != "odd" or not is_remark(token.text)]


def _chords_of(cell: list[Token], barred: bool) -> list[Token]:
    first = next((at for at, token in enumerate(cell) if _is_word(token)), len(cell))
    chords = [token for token in cell[:first] if token.kind == "chord"]
    words = sum(map(_is_word, cell))
    opens_with_chords = len(chords) > 1 and sum(map(_is_plain, chords)) > (len(chords) == 2 and chords[0] == chords[1])
    if not (words > 1 and (barred or opens_with_chords)):
        return cell
    # Among other words, "a" and "am" are words too.
    rest = [
        token for token in cell[first:] if not _is_word(token) and not (token.kind == "chord" and token.text.islower())
    ]
    kept = cell[:first] + rest
    return kept if any(token.kind == "chord" for token in kept) else [*kept, Token("hold", ".")]


def _is_word(token: Token) -> bool:
    return token.kind == "odd" and not is_near_chord(token.text)


def _is_plain(token: Token) -> bool:
    return token.kind == "chord" and not is_also_word(token.text)


def is_remark(word: str) -> bool:
    return bool(re.fullmatch(REMARKS, word.strip("-.!*:<>~")))


def is_near_chord(word: str) -> bool:
    """Whether a word that is no chord was probably meant for one."""
    signs = rf"[\d#?]|^.b?(?:m|maj|sus|dim)?$(?<![IO])|^(?:{SLIP})$"
    return bool(re.fullmatch(r"[A-Z]\S{0,12}", word) and re.search(signs, word))


def times_in(text: str) -> int:
    """How often "x3" or "twice", anywhere in the text, says to play."""
    stated = [match[0] for match in re.finditer(rf"(?<![^\W\d]){TIMES}", text)]
    counts = [int(number) for words in stated for number in re.findall(r"\d+", words)]
    return max(1, counts[0]) if counts else 1 + bool(stated)


def _aside(text: str, is_chord: IsChord) -> list[Token]:
    """What brackets hold: chords and signs, or a remark, which is left out."""
    inside = tokenise(text, is_chord)
    kinds = {token.kind for token in inside}
    if "odd" in kinds or re.fullmatch(f"(?:{SUNG}[ ,!-]*)+", text):
        return []
    return [Token("group", "("), *inside, Token("group", ")")] if "chord" in kinds else inside


def _word(word: str, is_chord: IsChord) -> list[Token]:
    if is_chord(word):
        return [Token("chord", word)]
    if len(word) > 500 or (word[0].isalpha() and word.isalpha()):
        return [Token("odd", word)]
    if (glued := re.fullmatch(r"(.{1,30}?)(\(.*\)|[x×]\d+)", word)) and is_chord(glued[1]):
        return [Token("chord", glued[1]), *tokenise(glued[2], is_chord)]
    pieces = list(_pieces(word, is_chord))
    return [Token("odd", word)] if any(piece.kind == "odd" for piece in pieces) else pieces


def _pieces(word: str, is_chord: IsChord) -> Iterator[Token]:
    """Chords run together with dashes, dots or slashes, and the ornaments around them."""
    for piece in re.findall(r"N\.C\.?|[-–—._~·•]|[^-–—._~·•>→<*^↓↑!'’`:=+{}…]+", word):
        chord = piece.strip("/\\")
        for part in re.findall(r"[/\\]|[^/\\]+", piece) if not is_chord(chord) else piece.partition(chord):
            if re.fullmatch(f"{HOLDS}*", part):
                yield from (Token("hold", sign) for sign in part)
            else:
                yield Token("chord" if is_chord(part) and part != "X" else "odd", part)


def is_also_word(chord: str) -> bool:
    return (
        chord in ("A", "Am", "E", "N", "X") or (chord.isalpha() and chord.islower()) or bool(re.fullmatch(SUNG, chord))
    )
