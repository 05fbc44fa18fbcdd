"""The names that people give to sections, and the sections that a chart's own headings mark."""

import functools
import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_uppercase

from ritornello.segmentation.chart import SONATA_LABELS, TERNARY_LABELS, Chart, Chord, Heading, Section
from ritornello.segmentation.harmony.harte import NO_CHORD

# The first label with a match wins: a "guitar intro" is an intro, and a "pre-chorus" no chorus.
NAMES = {
    "prechorus": r"pr[eé][- _]?(?:chorus|refrain|refr[aã]o|coro|estribillo|hook)|pre(?![- _]?[vi])|pc"
    r"|build(?:[- ]?up)?|lift|climb",
    "transition": r"pre[- _]?verse|post[- _]?(?:chorus|verse)|trans(?:ition)?|turn[- ]?around|turn|link|modulation"
    r"|re[- ]?intro|key change",
    "intro": r"(?:pre[- _]?)?intro(?:duction|dução|ducción|duzione)?|fade[- _]?in|vorspiel|prelude"
    r"|opening|вступление",
    "outro": r"outro|coda|fade[- _]?out|ending|end|tag|schluss|nachspiel|finale?(?! \w)|postlude",
    "chorus": r"chorus|cho?r?|hook|coro|estribillo|refr[aã]o|ritornello|rit(?=\.?:)|refrein|refr[eé]n|refräng|припев",
    "refrain": r"refrain|refr?",
    "verse": r"verse?|vs?|strophe|stanza|couplet|verso|estrofa|strofa|zwrotka|sloka|куплет|rap|spoken",
    "bridge": r"bridge|br|middle[- ]?(?:8|eight)|puente|ponte?|brücke|бридж",
    "interlude": r"interlude|interl[uú]dio|zwischenspiel|break(?:down)?|vamp|проигрыш",
    "theme": r"(?:(?:main|secondary)[- _]?)?theme|head",
    "instrumental": r"instrumental|instr?|solos?|riff|jam|guitars?|piano|keyboards?|organ|synth(?:esizer)?|bass|drums?"
    r"|sax(?:ophone)?|trumpet|trombone|horns?|brass|flute|clarinet|harmonica|violin|fiddle|strings|banjo|mandolin",
}
LETTER = r"(?:(?i:part|section|teil) )?([A-Z])(?:\d?|['′]*)(?:[- ](?i:part|section|teil))?(?:,.*)?"
SILENT = ("", "silence", "end")
"""What annotators write for the time outside the music."""
LONGEST_LINE = 16
"""In chords."""
CLASSICAL_NAMES = {"intro": "introduction", "recap": "recapitulation", "reprise": "recapitulation", "trio": "middle"}


@functools.lru_cache(maxsize=1024)
def fold_label(name: str) -> str:
    """The song label for a name such as "Verse 2", "fade out" or "guitar"."""
    words = name[:200].lower()
    found = (label for label, names in NAMES.items() if re.search(rf"(?<![^\W\d_])(?:{names})(?![^\W\d_])", words))
    return next(found, "other")


def fold_classical(name: str) -> str:
    """The classical label for a name, or nothing."""
    words = (CLASSICAL_NAMES.get(word, word) for word in re.findall("[a-z]+", name.lower()))
    return next((word for word in words if word in SONATA_LABELS + TERNARY_LABELS), "")


def letter_of(name: str) -> str:
    """The letter of a heading such as "B", "Part A2" or "A', verse"."""
    marked = re.fullmatch(LETTER, name)
    return marked[1] if marked and not re.fullmatch(r"V\d", name) else ""


def heading_for(section: Section) -> str:
    """A name that keeps both the letter and the label."""
    return f"{section.letter}, {section.label}" if section.letter else section.label


def sections_from_headings(chart: Chart) -> list[Section]:
    """Sections that cover the chart, or none if it has no headings. A stanza with an empty heading is a verse."""
    start, end = chart.chords[0].start, chart.chords[-1].end
    names = {max(at, start): name for at, name in sorted(chart.headings, key=lambda heading: heading.start) if at < end}
    headings = [Heading(*heading) for heading in names.items()]
    if not headings:
        return []
    if _has_intro(chart, headings[0]):
        headings.insert(0, Heading(start, "Intro"))
    edges = [start, *(heading.start for heading in headings[1:]), end]
    return name_sections([(*span, name) for span, (_, name) in zip(pairwise(edges), headings, strict=True)])


def name_sections(spans: Sequence[tuple[float, float, str]]) -> list[Section]:
    """Sections with folded labels. A letter is the one that a name states, or else is shared by like names."""
    names = dict.fromkeys(name for _, _, name in spans)
    classical = any(fold_classical(name) in ("exposition", "development", "recapitulation", "return") for name in names)
    stated = {name: letter_of(name) for name in names}
    spare = [letter for letter in ascii_uppercase if letter not in stated.values()]
    letters: dict[str, str] = {}
    named = {}
    for name in names:
        label = (classical and fold_classical(name)) or fold_label(name or "verse")
        material = {
            "other": name.lower().rstrip(" 0123456789") or name,
            "recapitulation": "exposition",
            "return": "opening",
        }
        kind = material.get(label, label)
        if not stated[name] and kind not in letters:
            letters[kind] = spare[len(letters)] if len(letters) < len(spare) else f"Z{len(letters)}"
        named[name] = (label, stated[name] or letters[kind])
    return [Section(start, end, *named[name], confidence=1.0) for start, end, name in spans]


def opening_line(chart: Chart, start: float) -> int:
    """The line that a heading belongs above, for a section that may start in the middle of one."""
    return _opening(chart, start).line


def own_heading(chart: Chart, start: float) -> str:
    """The heading that the file already has on the opening line of a section."""
    for opening in (start, _opening(chart, start).start):
        at = bisect_left(chart.headings, opening, key=lambda heading: heading.start)
        if at < len(chart.headings) and chart.headings[at].start == opening:
            return chart.headings[at].name
    return ""


def _opening(chart: Chart, start: float) -> Chord:
    """The first chord of a line nearby, or else the chord at `start`."""
    chords = chart.chords
    at = min(bisect_left(chords, start, key=lambda chord: chord.start), len(chords) - 1)
    outwards = (at + side * distance for distance in range(LONGEST_LINE) for side in (-1, 1))
    nearby = (index for index in outwards if 0 <= index < len(chords))
    firsts = (first for first in nearby if first == 0 or chords[first - 1].line != chords[first].line)
    return chords[next(firsts, at) if chords[at].line and chart.format != "ireal" else at]


def _has_intro(chart: Chart, first: Heading) -> bool:
    """Whether music comes before the first heading, other than a pickup."""
    sounds = any(chord.label != NO_CHORD for chord in chart.chords if chord.start < first.start)
    pickup = len(chart.bars) > 1 and chart.bars[0].number == 0 and first.start <= chart.bars[1].start
    return sounds and not pickup and fold_label(first.name) != "intro"
