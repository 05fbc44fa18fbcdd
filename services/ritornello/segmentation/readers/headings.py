"""The sections that a chart's own headings mark."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_uppercase

from ritornello.music.harte import NO_CHORD
from ritornello.music.sections import fold, fold_classical, fold_label, letter_of
from ritornello.segmentation.chart import Chart, Chord, Heading, Section

SILENT = ("", "silence", "end")
"""What annotators write for the time outside the music."""
ONLY_CLASSICAL = ("exposition", "development", "recapitulation", "return")
LONGEST_LINE = 16
"""In chords."""


def heading_for(section: Section) -> str:
    """A name that keeps both the letter and the label."""
    return f"{section.letter}, {section.label}" if section.letter else section.label


def style_of(chart: Chart) -> str:
    """What the headings say that the piece is: "classical", "pop", or nothing."""
    names = {heading.name for heading in chart.headings if heading.name}
    if any(fold_classical(name) in ONLY_CLASSICAL for name in names):
        return "classical"
    return "pop" if any(fold_label(name) in ("verse", "chorus") for name in names) else ""


def are_complete(chart: Chart) -> bool:
    """Whether the author named every section, and not just a chorus or the verses."""
    names = [heading.name for heading in chart.headings if not heading.name.isdecimal()]
    if chart.lines and all(line.heading for line in chart.lines):
        return True
    if not all(names) or not (kinds := {fold_label(name).replace("other", name) for name in names}):
        return False
    from_the_start = not _has_intro(chart, chart.headings[0])
    return len(kinds) > 1 or (
        from_the_start and kinds != {"chorus"} and (len(names) > 1 or len(chart.chords) <= LONGEST_LINE)
    )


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
    spans = [(*span, name) for span, (_, name) in zip(pairwise(edges), headings, strict=True)]
    return name_sections(spans, chart.echoes)


def name_sections(spans: Sequence[tuple[float, float, str]], echoes: Sequence[Heading] = ()) -> list[Section]:
    """Sections with folded labels. A letter is the one that a name states, or else is shared by the same music."""
    names = dict.fromkeys(name for _, _, name in spans)
    classical = any(fold_classical(name) in ONLY_CLASSICAL for name in names)
    stated = set(map(letter_of, names))
    spare = [letter for letter in ascii_uppercase if letter not in stated]
    sources = dict(echoes)
    letters: dict[str, str] = {}
    sections = []
    for start, end, name in spans:
        music = sources.get(start, name)
        letter, kind = letter_of(name) or letter_of(music), _material(music, classical)
        if not letter and kind not in letters:
            letters[kind] = spare[len(letters)] if len(letters) < len(spare) else f"Z{len(letters)}"
        sections.append(Section(start, end, _label(name, classical), letter or letters[kind], confidence=1.0))
    return sections


def _label(name: str, classical: bool) -> str:
    return fold(name, classical=True) if classical else fold_label(name or "verse")


def _material(name: str, classical: bool) -> str:
    """The same for the names of sections that have the same music."""
    label, unnumbered = _label(name, classical), name.lower().rstrip(" 0123456789") or name
    return {"other": unnumbered, "recapitulation": "exposition", "return": "opening"}.get(label, label)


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
