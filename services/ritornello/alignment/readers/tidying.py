"""Takes out of a block what only the printed page needed: footnote marks, and hyphens at the ends of lines."""

import functools
import re

from ritornello.alignment.options import SHIPPED

BRACKETED_MARK = re.compile(
    r"\[(?:\d{1,4}|\*|(?:note|nb|n|fn) ?\d{1,3}|(?:citation|clarification|page) needed|edit)\]"
    r"(?:: ?\d{1,4}(?:[-–]\d{1,4})?(?=\s|$))?|(?<=[.,;])\[[a-z]\]",
    re.I,
)
NO_ABBREVIATION = r"(?<!\bmm\.)(?<!\bbb\.)(?<![Oo]p\.)(?<![Nn]o\.)(?<![Vv]ar\.)(?<![Mm]vt\.)(?<![Ff]ig\.)(?<![Ee]x\.)"
RAISED_MARK = re.compile(rf"(?<=[a-z)”’]{{2}}[.!?;”]){NO_ABBREVIATION}(?:\d{{1,3}}(?=\s+[A-Z“\"]|$)|[⁰¹²³⁴-⁹]+)")
BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]{1,30})(?<!-)-[ \t]*\n[ \t]*([^\W\d_]+)(\S*)[ \t]*")
WORDS = SHIPPED / "vectors" / "words.txt"


def tidied(text: str) -> str:
    """With as many line breaks as it had."""
    if "[" in text:
        text = BRACKETED_MARK.sub("", text)
    if "-" in text and "\n" in text:
        text = BROKEN_WORD.sub(_mended, text)
    return RAISED_MARK.sub("", text)


def _mended(broken: re.Match[str]) -> str:
    """The hyphen stays between two words, unless they make one."""
    first, second, rest = broken.groups()
    words = _words()
    apart = len(first) == 1 or second[0].isupper() or {first.lower(), second} <= words
    hyphen = "-" if apart and (first + second).lower() not in words else ""
    return f"{first}{hyphen}{second}{rest}\n"


@functools.cache
def _words() -> frozenset[str]:
    return frozenset(WORDS.read_text(encoding="utf-8").split())
