"""Words in the forms in which they are counted and looked up."""

import functools
import re
import unicodedata

WORD = re.compile(r"[^\W\d_]+|\d+")
STOP_WORDS = frozenset(
    """a à an the and or but of in on at to for from by with as is are was were be been it its this that these those
    he his him she her they their them we our us you your i my me which who whom not no so if then than there here
    has have had do does did will would can could may might s t l d le la les un une de du des et der die das ein eine
    und von zu auf aus dem den il di da del e op opus""".split()  # noqa: SIM905
)
RESPELLINGS = [
    (re.compile(written), heard)
    for written, heard in [
        ("t?sch|t?ch|sh|kh", "x"),
        ("ph|w|f", "v"),
        ("que$|c", "k"),
        ("[yj]", "i"),
        ("z", "s"),
        ("h", ""),
        ("ou", "u"),
        ("(?<=[aou])e", ""),
        (r"(.)\1+", r"\1"),
        ("(?<=....)[aeo]$", ""),
    ]
]


def plain(word: str) -> str:
    """In lower case, without accents."""
    if word.isascii():
        return word.lower()
    return "".join(letter for letter in unicodedata.normalize("NFKD", word.casefold()) if letter.isalnum())


@functools.lru_cache(maxsize=1 << 16)
def sound(word: str) -> str:
    """What the spellings of a name have in common: Tschaikowsky and Tchaikovsky, Pathétique and Pathetic."""
    word = plain(word)
    if len(word) > 3 and not word.isdigit():
        for written, heard in RESPELLINGS:
            word = written.sub(heard, word)
    return word


def sounds(text: str) -> tuple[str, ...]:
    return tuple(sound(word) for word in WORD.findall(text) if word.lower() not in STOP_WORDS)


def term(word: str) -> str:
    """A word as the classifiers see it, to which one year or one small number is like another."""
    return ("<year>" if len(word) == 4 else "<number>") if word.isdigit() else word.lower()


def terms(text: str) -> list[str]:
    return [term(word) for word in WORD.findall(text)]
