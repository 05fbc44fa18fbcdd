"""Chords as musicians type them, as Harte labels. A new spelling is added to `WORD`, or a new sign to `SIGNS`."""

import functools
import re
import unicodedata
from dataclasses import dataclass, field

from ritornello.music.harte import LABEL, NO_CHORD, UNKNOWN
from ritornello.music.pitch import degree, pitch_class, place_of, spelt_from

LONGEST = 64
SILENCES = {"n", "silence", "nc", "n.c.", "n.c", "n/c", "nochord", "tacet"}
# The Cyrillic capitals look like the Latin ones, and get typed for them.
# In a Windows encoding ø and ř are one byte, and a bare chart does not show which is meant.
SIGNS = str.maketrans("♭♯∆△▵˚Ø∅⌀řŘ–—−\\АВСЕН", "b#ΔΔΔ°øøøøø---/ABCEH", " ♮")
NOTE = r"[A-Ha-h](?:bb?|##?)?"
CHORD = rf"(?P<root>{NOTE})(?::(?=.))?(?P<suffix>.*?)(?:/(?P<bass>{NOTE}|b?[37]|5))?"
WORD = r"""(?x)
    (?P<halfdim>ø|(?i:hdim|half-?dim(?:inished)?)|h(?=[79]|$)) | (?P<dim>°|(?i:dim(?:inished)?)|o(?!mit)|07)
  | (?P<major>Δ|\^|(?i:maj(?:or)?|ma(?!dd|lt|ug))|M(?![Ii])|j(?=7|9)|-?(?i:dur))
  | (?P<minor>(?i:min(?:or)?|mi|-?moll)|m|^-(?!5))
  | (?P<aug>(?i:aug(?:mented)?)|^\+(?!5)|\+(?!\d)) | (?P<alt>(?i:alt)) | (?P<dominant>(?i:dom))
  | (?i:sus)(?P<sus>24|42|[249]?) | (?:(?i:no|omit)|\*)(?P<omit>[b\#]?(?:1[13]|[1-9]))(?:rd|th)?
  | (?P<add>(?i:add))?(?P<sign>[-+b\#]?)(?P<number>1[13]|[1-79])(?P<after>[-+](?!\d)|M(?![\dAa]))? | (?P<gap>[(),/.])
"""
SEVENTHS = {
    ("maj", "b7"): ("7", "9", "11", "13"),
    ("maj", "7"): ("maj7", "maj9", "", "maj13"),
    ("min", "b7"): ("min7", "min9", "min11", "min13"),
    ("min", "7"): ("minmaj7",),
    ("dim", "b7"): ("hdim7",),
    ("dim", "bb7"): ("dim7",),
}
STACK = ("9", "11", "13")


@functools.lru_cache(maxsize=8192)
def to_harte(typed: str) -> str | None:
    """None if `typed` is no chord. A Harte label with a colon is given back as it is."""
    if len(typed) > LONGEST:
        return None
    if typed in (NO_CHORD, UNKNOWN) or (":" in typed and LABEL.fullmatch(typed)):
        return typed
    text = unicodedata.normalize("NFKC", typed).translate(SIGNS).strip().rstrip("*!")
    if text[:1] + text[-1:] in ("()", "[]"):
        text = text[1:-1]
    if text.lower() in SILENCES:
        return NO_CHORD
    if LABEL.fullmatch(text):
        return text if ":" in text else re.sub(r"(?=/)|$", ":maj", text, count=1)
    text = re.sub(r"(?i)-?flat", "b", re.sub(r"(?i)-?sharp", "#", text))
    if not (parts := re.fullmatch(CHORD, text)) or not (quality := _quality(parts["suffix"])):
        return None
    root, bass = _note(parts["root"]), parts["bass"] or "1"
    if not bass[-1].isdigit():
        bass = degree(root, _note(bass))
    return f"{root}:{quality}" + ("" if bass == "1" else f"/{bass}")


def transposed(typed: str, semitones: int, *, flats: bool) -> str:
    """A chord in letters, or in Harte, with its root and any bass note moved."""
    flattest = place_of("Gb" if flats else "F")

    def moved(note: re.Match[str]) -> str:
        return spelt_from(flattest, pitch_class(note[0]) + semitones)

    return re.sub(r"(?:^|(?<=/))[A-G](?:bb?|##?)?", moved, typed)


def _note(typed: str) -> str:
    return typed[0].upper().replace("H", "B") + typed[1:]


@dataclass
class _Quality:
    """What the words of a suffix have said so far."""

    triad: str = "maj"
    fifth: str = ""
    seventh: str = ""
    major: bool = False
    """A seventh, if there is one, is major."""
    height: int = 0
    """How many of the 9th, 11th and 13th are stacked on the seventh."""
    extras: list[str] = field(default_factory=list)

    def hear(self, word: re.Match[str]) -> None:
        if word["number"]:
            self._hear_number(word)
        elif word["major"]:
            self.major = True
            if word[0] in "Δ^" or self.seventh or self.triad != "maj":
                self.seventh = "7"
        elif word["minor"]:
            self.triad = "min"
        elif word["dim"] or word["halfdim"]:
            self.seventh = "b7" if word["halfdim"] else "bb7" if word[0] == "07" else self.seventh
            self.triad = "dim"
        elif word["aug"]:
            self.fifth = "#5"
        elif word["alt"]:
            self.seventh = "b7"
            self.extras += ["*5", "b9", "#9", "#11", "b13"]
        elif word["dominant"]:
            self.seventh = "b7"
        elif word["omit"]:
            self.extras.append("*b3" if word["omit"] == "3" and self.triad in ("min", "dim") else f"*{word['omit']}")
        elif word["sus"] is not None:
            self.extras += ["2"] * (len(word["sus"]) == 2 or self.triad == "sus2")
            self.triad = "sus2" if word["sus"] in ("2", "9") else "sus4"

    def _hear_number(self, word: re.Match[str]) -> None:
        number, before = word["number"], word.string[: word.start()]
        sign = (word["sign"] or word["after"] or "").replace("+", "#").replace("-", "b")
        if number == "7":
            self.major |= sign == "M" or word["sign"] in ("#", "+")
            self.seventh = "7" if self.major else self.seventh or ("bb7" if self.triad == "dim" else "b7")
            if word["after"] == "+":
                self._hear_plus()
        elif number == "5" and sign in ("b", "#"):
            self.fifth = sign + number
        elif sign == "M" or (word["after"] == "+" and not before):
            self.major, self.fifth = sign == "M", "#5" * (sign == "#")
            self._stack(number)
        elif sign or word["add"]:
            self.extras.append(sign + number)
        elif number in STACK and "6" not in self.extras and not re.search(r"[(/\d]", before.replace("(maj", "")):
            self._stack(number)
        elif number in "1245" and before in ("", "(") and word.string[word.end() :] in ("", ")"):
            self.triad = {"2": "sus2", "4": "sus4"}.get(number, number)
        elif number == "4" and self.triad == "maj":
            self.triad = "sus4"
        elif number not in ("1", "5"):
            self.extras.append(number)

    def _hear_plus(self) -> None:
        """`7+` raises the fifth of a major chord, and the seventh of a minor one."""
        if self.triad == "min":
            self.seventh = "7"
        else:
            self.fifth = "#5"

    def _stack(self, number: str) -> None:
        if number in STACK:
            self.height = STACK.index(number) + 1
            self.seventh = "7" if self.major else self.seventh or ("bb7" if self.triad == "dim" else "b7")
        else:
            self.extras.append(number)

    def __str__(self) -> str:
        name, extras = self.triad, list(self.extras)
        if (name, self.fifth) in (("maj", "#5"), ("min", "b5")):
            name = "aug" if name == "maj" else "dim"
        elif self.fifth:
            extras = ["*5", self.fifth, *extras]
        stack = list(STACK[: self.height])
        names = SEVENTHS.get((name, self.seventh), ())
        named = max((height for height, known in enumerate(names[: self.height + 1]) if known), default=None)
        altered = {extra[1:] for extra in extras if extra[0] in "b#"}
        if named is not None:
            name, implied, stack = names[named], stack[:named], stack[named:]
            extras = [f"*{number}" for number in implied if number in altered] + extras
        elif self.seventh:
            extras.append(self.seventh)
        elif "6" in extras and name in ("maj", "min"):
            name += "6"
            extras.remove("6")
        extras += [number for number in stack if number not in altered and (name, number) != ("sus4", "11")]
        if (name, extras) == ("maj", ["*3"]):
            return "5"
        ordered = sorted(dict.fromkeys(extras), key=lambda extra: int(extra.lstrip("*b#")))
        return name + (f"({','.join(ordered)})" if ordered else "")


@functools.lru_cache(maxsize=1024)
def _quality(suffix: str) -> str | None:
    """The Harte shorthand and degrees for what follows the root."""
    words = list(re.finditer(WORD, suffix))
    if "".join(word[0] for word in words) != suffix or suffix.count("(") != suffix.count(")"):
        return None
    said = [word.lastgroup for word in words if word.lastgroup in ("minor", "major", "dim", "halfdim")]
    if (
        len(said) != len(set(said))
        or suffix.endswith(("/", ",", "."))
        or re.search(r"\d{4}|(\d)\1(?<!11)|1[24-9]", suffix)
    ):
        return None
    quality = _Quality()
    for word in words:
        quality.hear(word)
    return str(quality)
