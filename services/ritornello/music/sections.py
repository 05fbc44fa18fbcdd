"""The names of sections, and the labels that they fold to. A new name for a section is added here."""

import functools
import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

SONG_LABELS = (
    "intro", "verse", "prechorus", "chorus", "refrain", "bridge",
    "interlude", "instrumental", "transition", "theme", "outro", "other",
)  # fmt: skip
SONATA_LABELS = ("introduction", "exposition", "development", "recapitulation", "coda")
TERNARY_LABELS = ("opening", "middle", "return")
VARIATION_LABELS = ("theme", "variation")
CLASSICAL_FORMS = ("sonata", "ternary", "rondo", "variations", "binary", "none")
THEME_LABELS = ("first theme", "transition", "second theme", "closing")
"""What an exposition and a recapitulation are made of."""


class Names(NamedTuple):
    plain: str
    """Those that mean the section wherever they stand, in a sentence too. `_` is a space, a hyphen or nothing."""
    marks: str = ""
    """A pattern for those that mean it only as a heading: abbreviations, everyday words and other languages."""


# The first label with a match wins: a "guitar intro" is an intro, and a "pre-chorus" no chorus.
SONG_NAMES = {
    "prechorus": Names(
        "pre_chorus",
        r"pr[eé][- _]?(?:chorus|refrain|refr[aã]o|coro|estribillo|hook)|pre(?![- _]?[vi])|pc"
        r"|build(?:[- ]?up)?|lift|climb",
    ),
    "transition": Names(
        "post_chorus pre_verse post_verse turn_around",
        r"trans(?:ition)?|turn|link|modulation|re[- ]?intro|key change",
    ),
    "intro": Names(
        "intro",
        r"(?:pre[- _]?)?intro(?:duction|dução|ducción|duzione)?|fade[- _]?in|vorspiel|prelude|opening|вступление",
    ),
    "outro": Names("outro fade_out fades_out", r"coda|ending|end|tag|schluss|nachspiel|finale?(?! \w)|postlude"),
    "chorus": Names(
        "chorus hook", r"cho?r?|coro|estribillo|refr[aã]o|ritornello|rit(?=\.?:)|refrein|refr[eé]n|refräng|припев"
    ),
    "refrain": Names("refrain", r"refr?"),
    "verse": Names("verse stanza", r"vers|vs?|strophe|couplet|verso|estrofa|strofa|zwrotka|sloka|куплет|rap|spoken"),
    "bridge": Names("bridge middle_eight middle_8", r"br|puente|ponte?|brücke|бридж"),
    "interlude": Names("interlude breakdown", r"interl[uú]dio|zwischenspiel|break|vamp|проигрыш"),
    "theme": Names("", r"(?:(?:main|secondary)[- _]?)?theme|head"),
    "instrumental": Names(
        "instrumental guitar_solo sax_solo saxophone_solo keyboard_solo synth_solo drum_solo bass_solo",
        r"instr?|solos?|riff|jam|guitars?|piano|keyboards?|organ|synth(?:esizer)?|bass|drums?|sax(?:ophone)?|trumpet"
        r"|trombone|horns?|brass|flute|clarinet|harmonica|violin|fiddle|strings|banjo|mandolin",
    ),
}
CLASSICAL_NAMES = {
    "introduction": Names("introduction introductory", "intro"),
    "exposition": Names("exposition", "expo"),
    "development": Names("development working_out free_fantasia", "dev|durchführung"),
    "recapitulation": Names("recapitulation reprise recap"),
    "coda": Names("coda epilogue peroration"),
    "variation": Names("", r"variation|variazione|var"),
    "opening": Names("", "opening"),
    "middle": Names("middle middle_section middle_part trio central_section b_section", "episode|alternativo"),
    "return": Names("", "return"),
}
LETTER = r"(?:(?i:part|section|teil) )?([A-Z])(?:\d?|['′]*)(?:[- ](?i:part|section|teil))?(?:,.*)?"


def pattern_of(names: Names) -> str:
    return "|".join(filter(None, [*(name.replace("_", "[- _]?") for name in names.plain.split()), names.marks]))


def plain_names(table: dict[str, Names]) -> dict[str, str]:
    """The label of each name that a sentence may use, written apart and written as one word."""
    return {
        name.replace("_", joint): label
        for label, names in table.items()
        for name in names.plain.split()
        for joint in (" ", "")
    }


@functools.lru_cache(maxsize=1024)
def fold_label(name: str) -> str:
    """The song label for a name such as "Verse 2", "fade out" or "guitar"."""
    return _folded(name, SONG_NAMES) or "other"


@functools.lru_cache(maxsize=1024)
def fold_classical(name: str) -> str:
    """The classical label for a name, or nothing."""
    return _folded(name, CLASSICAL_NAMES)


def fold(name: str, *, classical: bool = False) -> str:
    """The label for any name, of the style given where both have one for it."""
    if name.lower() in (*SONG_LABELS, *SONATA_LABELS, *TERNARY_LABELS) and name.lower() not in ("coda", "introduction"):
        return name.lower()
    song = fold_label(name)
    return (fold_classical(name) if classical or song == "other" else "") or song


def classical_form(labels: Sequence[str]) -> str:
    """The form that sections with these labels make, or nothing."""
    if "variation" in labels or "recapitulation" in labels:
        return "variations" if "variation" in labels else "sonata"
    episodes = sum(label == "middle" for label, _ in itertools.groupby(labels))
    return "" if "return" not in labels else "rondo" if episodes > 1 else "ternary"


def form_name(form: str) -> str:
    """As a heading."""
    named = {"none": "No sectional form", "variations": "Theme and variations", "rondo": "Rondo", "12-bar blues": form}
    return named.get(form, f"{shown(form)} form")


def letter_of(name: str) -> str:
    """The letter of a heading such as "B", "Part A2" or "A', verse"."""
    marked = re.fullmatch(LETTER, name)
    return marked[1] if marked and not re.fullmatch(r"V\d", name) else ""


def shown(label: str) -> str:
    """A label as a heading."""
    return "Pre-chorus" if label == "prechorus" else label[:1].upper() + label[1:]


def _folded(name: str, table: dict[str, Names]) -> str:
    words = name[:200].lower()
    found = (
        label
        for label, names in table.items()
        if re.search(rf"(?<![^\W\d_])(?:{pattern_of(names)})(?![^\W\d_])", words)
    )
    return next(found, "")
