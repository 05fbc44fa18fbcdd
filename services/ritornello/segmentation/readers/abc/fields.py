"""What the fields and quoted texts of an ABC tune mean."""

import codecs
import html
import itertools
import re
import unicodedata

from ritornello.music.chord_dialects import in_any_dialect
from ritornello.music.keys import Key, mode_named, read_key
from ritornello.music.pitch import LETTERS_BY_FIFTHS
from ritornello.runtime import limits
from ritornello.segmentation.readers.notation.repeats import unfold
from ritornello.segmentation.readers.notation.score import Measure, Metre

ACCIDENTALS = {"^^": 2, "^": 1, "=": 0, "_": -1, "__": -2}
ACCENTS = dict(zip("`'^~\"cv", "\u0300\u0301\u0302\u0303\u0308\u0327\u030c", strict=True))
LIGATURES = {"ss": "ß", "aa": "å", "AA": "Å", "ae": "æ", "AE": "Æ", "/o": "ø", "/O": "Ø", "&": "&", "%": "%"}


def metre(value: str) -> Metre | None:
    if numbers := re.search(r"([\d+]{1,20})\)? ?/ ?([1-9]\d?)", value[:80]):
        upper = sum(map(int, re.findall(r"\d\d?", numbers[1])))
        return Metre(upper, int(numbers[2])) if upper else None
    return Metre(2, 2) if value.startswith("C|") else Metre() if value.startswith("C") else None


def key(value: str) -> tuple[str, int, dict[str, int]] | None:
    """A key's name, the sharps of its signature, and the shift of each letter. None if the field sets only a clef."""
    if value.startswith(("HP", "Hp")):
        value = "Amix"
    if parts := re.match(r"([A-G][#b]?|[a-g][#b]?(?=m|\b)) *([A-Za-z]*)(?![a-z]*=)", value):
        stated = read_key(f"{parts[1]} {mode_named(parts[2]) or ''}") or Key("C")
        name, sharps = str(stated), stated.signature
    elif value.lower().startswith("none"):
        name, sharps = "", 0
    else:
        return None
    implied = 0 if "exp" in value else sharps
    shifts = {letter: (implied - place + 6) // 7 for place, letter in enumerate(LETTERS_BY_FIFTHS)}
    explicit = re.findall(r"(?<![a-z]{3})(\^\^?|__?|=)([A-Ga-g])(?![a-z])", value)
    return name, sharps, shifts | {letter.upper(): ACCIDENTALS[sign] for sign, letter in explicit}


def transposition(value: str) -> int | None:
    """Semitones from written to sounding pitch, if a voice or key field says."""
    amounts = dict(re.findall(r"\b(transpose|octave)=([-+]?\d\d?)", value))
    clef = re.search(r"(?:treble|alto|tenor|bass)\d?([-+])8", value)
    if not amounts and not clef:
        return None
    return int(amounts.get("transpose", 0)) + 12 * (int(amounts.get("octave", 0)) + (int(clef[1] + "1") if clef else 0))


def text(value: str) -> str:
    """With the escapes for accented letters undone."""

    def unescape(escape: re.Match[str]) -> str:
        code = escape[1]
        if code[0] == "u":
            return codecs.decode(escape[0], "unicode_escape")
        return LIGATURES.get(code) or unicodedata.normalize("NFC", code[1] + ACCENTS[code[0]])

    escapes = rf"\\(u(?![dD][89a-fA-F])[0-9a-fA-F]{{4}}|{'|'.join(LIGATURES)}|[{''.join(ACCENTS)}][A-Za-z])"
    return html.unescape(re.sub(escapes, unescape, value))


def chord(quoted: str, held: str) -> str | None:
    """The chord that a quoted text names after the chord `held`, or None if it is a remark.

    Folk collections write a bass note in lower case, alone or after a slash, with + for sharp and - for flat; `Gd` and
    `Ga` are diminished and augmented; and a second chord in the same quotes is an alternative.
    """
    name = quoted.replace("\\n", ";").partition(";")[0].replace("\\", "").strip()
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1].strip()
    name = re.sub(r"(^|/)([a-g])([-+])$", lambda bass: bass[1] + bass[2] + {"+": "#", "-": "b"}[bass[3]], name)
    if held and re.fullmatch(r"[a-g][#b]?|/[A-Ga-g][#b]?", name):
        return f"{held.partition('/')[0]}/{name.lstrip('/').capitalize()}"
    name = re.sub(
        r"^([A-G][#b]?7?)([da])(7?)(?=$|/)",
        lambda short: short[1] + {"d": "dim", "a": "aug"}[short[2]] + short[3],
        name,
    )
    name = re.sub(r"(?<=/)[a-g]", lambda bass: bass[0].upper(), name)
    if name in ("f", "X", "N", "n") or name.lower() == "solo":
        return None
    for spelling in (name.replace(" ", ""), re.split(r"[ (]", name)[0]):
        if in_any_dialect(spelling) and (spelling == name or not re.search(r" [A-Za-z]{4}", name)):
            return spelling
    return name if re.fullmatch(r"[A-G]\S{0,11}", name) and not re.search(r"[A-Za-z.]{3}", name) else None


def part_order(value: str) -> str:
    """The parts that a header such as `A(BC)2` plays, in order, or nothing if it is no such list."""
    if not re.fullmatch(r"[A-Z\d(). ]+", value):
        return ""
    groups: list[list[str]] = [[]]
    size = 0
    for token in re.findall(r"\d{1,9}|[A-Z()]", value):
        if token == "(":
            groups.append([])
            limits.NESTING.check(len(groups))
        elif token == ")" and len(groups) > 1:
            closed = "".join(groups.pop())
            groups[-1].append(closed)
        elif token.isdigit() and groups[-1]:
            limits.BARS.check(size := size + len(groups[-1][-1]) * (max(1, int(token)) - 1))
            groups[-1][-1] *= max(1, int(token))
        elif token.isalpha():
            limits.BARS.check(size := size + 1)
            groups[-1].append(token)
    return "".join(itertools.chain(*groups))


def play_parts(measures: list[Measure], parts: list[tuple[str, int]], order: str) -> list[int]:
    """The measures as played, given each part's name and first measure."""
    stops = [start for _, start in parts[1:]] + [len(measures)]
    for measure in measures:
        measure.jump = ""  # The order already says where each jump leads.
    twice, once = {}, {}
    for (name, start), stop in reversed(list(zip(parts, stops, strict=True))):
        if name in order and name not in once:
            played = [start + index for index in unfold(measures[start:stop])]
            # `AAB` over a part that has repeat signs of its own spells that repeat out, and does not double it.
            single = _single_pass(played) if 2 * name in order else played
            once[name], twice[name] = single, played if single != played else 2 * played
    result = unfold(measures[: parts[0][1]])
    for run in re.finditer(r"(.)\1?", order):
        result += (twice if len(run[0]) == 2 else once)[run[1]]
        limits.BARS.check(len(result))
    return result


def _single_pass(played: list[int]) -> list[int]:
    """The last pass through a part that is all one repeat, or else all of the part."""
    turns = [at for at in range(1, len(played)) if played[at] <= played[at - 1]]
    if len(turns) != 1:
        return played
    first, second = played[: turns[0]], played[turns[0] :]
    pickup = second[0] - first[0]
    return first[:pickup] + second if pickup <= 1 and len(second) <= len(first) + 1 else played
