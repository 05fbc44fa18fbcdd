"""The language of a text, by its commonest words. Tempo marks and titles count for no language."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

COMMONEST = {
    "English": "the and of to with that this it its by from are be which then at as for but or not into over after "
    "has have his her their we you they on again first second theme bar bars strings horn horns returns opens slow "
    "fast loud soft quiet melody chord chords key movement ends begins major minor verse chorus bridge "
    "subj subject recap expo dev coda mvt str ww vln dom rh lh",
    "German": "der die das und ist den dem ein eine einem einer mit von zu im sich wird auf des nach auch nicht satz",
    "French": "le la les et est une un des du dans par qui que au aux sur avec pour se ce cette puis en de",
    "Italian": "il lo la gli le di che è un una del della dei delle nel nella si dal dalla dai sono viene ai al con",
    "Spanish": "el la los las y es un una del que en por se con al su como para de",
    "Portuguese": "o os um uma do da dos que em é com pelo pela ao na se para não de",
    "Dutch": "de het een en van met wordt door op zijn dat naar voor niet ook deel",
    "Swedish, Danish or Norwegian": "och og är er det att av af på som med en ett til till den",
    "Polish or Czech": "się w z na jest że przez oraz je se v ve který která jako część věta",
}
WORDS = {language: frozenset(words.split()) for language, words in COMMONEST.items()}
WORD = re.compile(r"[^\W\d_]+")
SAMPLES, SAMPLE_LENGTH = 60, 600
LAST_LATIN_LETTER = "\u024f"


class Language(NamedTuple):
    name: str
    code: str
    """The language whose rules split its sentences."""


ENGLISH = Language("English", "en")
CODES = {"German": "de", "French": "fr", "Italian": "it", "Spanish": "es", "Portuguese": "pt", "Dutch": "nl"}


def language_of(texts: Sequence[str]) -> Language:
    sample = " ".join(text[:SAMPLE_LENGTH] for text in texts[:: len(texts) // SAMPLES + 1])
    words = WORD.findall(sample)
    letters = "".join(words)
    if sum(letter > LAST_LATIN_LETTER for letter in letters) > len(letters) / 2:
        return Language("another script", "ja" if "。" in sample else "el" if "ο" in sample else "ru")
    counts = Counter(map(str.lower, words))
    found = {language: [counts[word] for word in known if word in counts] for language, known in WORDS.items()}
    english = sum(found.pop("English"))
    language = max(found, key=lambda name: sum(found[name]))
    if len(found[language]) >= 3 and sum(found[language]) > max(2 * english, len(words) / 8):
        return Language(language, CODES.get(language, "de"))
    uncapitalised = {word for word in words if word.islower() and len(word) > 2}
    accented = sum(not word.isascii() for word in uncapitalised)
    unknown = english < len(words) / 30 and (len(uncapitalised) >= 25 or (accented >= 2 and len(uncapitalised) >= 6))
    return Language("another language", "de") if unknown else ENGLISH
