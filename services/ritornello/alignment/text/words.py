"""Words, in lower case and without accents, and their stems."""

import functools
import re
import unicodedata

_LETTERS = bytes(code if chr(code).isalpha() else ord(" ") for code in range(256)).lower()
_ACCENT = re.compile("[\u0300-\u036f]")
_ENDING = re.compile(
    r"(?<=...)(?:ically|ations?|ingly|ously|ness|ments?|ances?|ings?|edly|ies|ied|ous|ful|ly|ed|es|ic|al|e|y|(?<!s)s)$"
)
_STOP_WORDS = """
    a about above after against all almost along already also although always am among an and another any are as at
    be because been before being between both but by can cannot could did do does each either even ever every far few
    for from had has have having he her here hers herself him himself his how however i if in indeed into is it its
    itself just let like many may me might more most much must my neither no nor not of off on one only onto or other
    others our out over own perhaps quite rather s same shall she should since so some something somewhat still such
    t than that the their them themselves then there these they this those though through thus to too under until up
    upon us very was we well were what when where whether which while who whom whose why will with within without
    would yet you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())


def fold(text: str) -> str:
    """The text without accents and ligatures, in its own letter case."""
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def words(text: str) -> list[str]:
    return fold(text).encode("ascii", "replace").translate(_LETTERS).decode().split()


@functools.lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    """Enough of a word to match its inflections and most of its derivatives."""
    return _ENDING.sub("", word)[:7]
