"""Sources, sections, chords and keys as a reader sees them."""

import re
from collections import Counter
from collections.abc import Sequence

from ritornello.guide.records import Chord, Movement, Source
from ritornello.guide.ruler import Ruler
from ritornello.music.chord_names import chord_name, signed
from ritornello.music.sections import shown

LONG_NAME = 28
SMALL_WORDS = {"a", "an", "and", "at", "by", "for", "from", "his", "her", "in", "of", "on", "the", "their", "to"}
WHOLE_WORK = "The work as a whole"
ORDINALS = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth", "Tenth"]
IN_A_RONDO = {"opening": "refrain", "return": "refrain", "middle": "episode"}
NAMES_A_WORK = re.compile(
    r"(?i)\b(?:sonata|symphony|concerto|quartet|quintet|trio|overture|suite|variations|prelude|fugue)\b"
    r"|\b(?:op|k|kv|bwv|hob|d|woo|no)\.? ?\d"
)


def source_names(sources: Sequence[Source]) -> list[str]:
    """The author; or a title that says more than the work's name; or the file notes/band-notes.md as "Band Notes".

    Names that would be the same say more, or get a number.
    """
    openings = Counter(map(_opening, sources))
    choices = [_ways_to_name(source, has_own_title=openings[_opening(source)] == 1) for source in sources]
    names = [ways[0] for ways in choices]
    for fuller in (1, 2):
        totals = Counter(names)
        names = [ways[fuller] if totals[name] > 1 else name for name, ways in zip(names, choices, strict=True)]
    totals = Counter(names)
    return [f"{name} {number}" if totals[name] > 1 else name for number, name in enumerate(names, 1)]


def credit(source: Source) -> str:
    """Such as "George Grove, “Beethoven and his Nine Symphonies” (grove.txt)"."""
    stated = ", ".join(filter(None, [source.author, source.title and f"“{source.title}”"]))
    return f"{stated} ({source.name})" if stated and source.name else stated or source.name


def movement_title(number: int) -> str:
    if not number:
        return WHOLE_WORK
    return f"{ORDINALS[number - 1]} movement" if number <= len(ORDINALS) else f"Movement {number}"


def _opening(source: Source) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", source.title.lower())[:2])


def _ways_to_name(source: Source, *, has_own_title: bool) -> tuple[str, str, str]:
    """The shortest first."""
    short, name, fullest = _ways_to_name_a_file(source.name)
    if source.author:
        return source.author, f"{source.author}, {_shortened(source.title) or short}", f"{source.author}, {fullest}"
    is_telling = source.title and has_own_title and not NAMES_A_WORK.search(source.title)
    return (_shortened(source.title), short, fullest) if is_telling else (short, name, fullest)


def _shortened(name: str) -> str:
    return name if len(name) <= LONG_NAME else re.sub(r"(?: [a-z]+)* \S*$", "", name[:LONG_NAME]) + "…"


def _ways_to_name_a_file(path: str) -> tuple[str, str, str]:
    steps = re.findall(r"[^/\\]+", path.partition("?")[0]) or [""]
    name = _in_words(steps[-1])
    if steps[0] in ("http:", "https:") and steps[1:]:
        host = steps[1].rpartition("@")[2].removeprefix("www.")
        return host, f"{host}: {name}", f"{host}: {name}"
    return _shortened(name), name, _in_words(" ".join(steps[-2:]))


def _in_words(file: str) -> str:
    words = re.findall(r"[^-_\s]+", re.sub(r"\.[A-Za-z]{2,8}$", "", file))
    return titled(" ".join(word if word in SMALL_WORDS else titled(word) for word in words)) or "Source"


def section_names(movement: Movement, ruler: Ruler) -> list[str]:
    """Such as "Verse 1", "Bridge" and "Exposition again". What the editor typed stays as it is."""
    kinds = IN_A_RONDO if movement.piece and movement.piece.form == "rondo" else {}
    plain = [
        shown(kinds.get(each.label, each.label or "the music"))
        if each.label != "other"
        else titled(each.heading or f"part {each.letter}".strip())
        for each in movement.sections
    ]
    # A song's second verse is no repeat of its first, unless it follows at once.
    reach = len(plain) if movement.style == "classical" else 1
    repeats = [name in plain[max(at - reach, 0) : at] and ruler.is_repeat(at) for at, name in enumerate(plain)]
    totals = Counter(name for name, is_repeat in zip(plain, repeats, strict=True) if not is_repeat)
    seen: Counter[str] = Counter()
    names = []
    for section, name, is_repeat in zip(movement.sections, plain, repeats, strict=True):
        seen[name] += not is_repeat
        number = f" {seen[name]}" * (totals[name] > 1 and section.label != "other")
        names.append(section.name or name + number + " again" * is_repeat)
    return names


def titled(text: str) -> str:
    return text[:1].upper() + text[1:]


def shown_chord(chord: Chord) -> str:
    """As it was typed, unless that was in Harte, which few listeners read."""
    return signed(
        chord.typed if chord.typed and ":" not in chord.typed and chord.label != "N" else chord_name(chord.label)
    )
