"""Which paragraphs belong together, since blank lines fall both between stanzas and inside them."""

import re

from ritornello.music.sections import fold_label
from ritornello.segmentation.readers.sheets.song import Stanza


def kind_of(stanza: Stanza) -> str:
    """The folded name, with a refrain as a chorus and an unnamed stanza as a verse."""
    return fold_label(stanza.cue.name or "verse").replace("refrain", "chorus")


def first_words(stanza: Stanza) -> str:
    return " ".join(re.findall(r"\w+", re.sub(r"['’-]|\betc\b", "", " ".join(stanza.words[:2]).lower()))[:4])


def trails_off(stanza: Stanza) -> bool:
    """Whether it is only the opening words of another, as in "Carry me over..."."""
    return len(stanza.words) == 1 and bool(re.search(r"(?:\.\.|…|\betc)\W{0,3}$", stanza.words[0][-9:]))


def join_paragraphs(paragraphs: list[Stanza]) -> list[Stanza]:
    all_named = sum(bool(each.cue.name) and kind_of(each) == "verse" for each in paragraphs) > 1
    stanzas: list[Stanza] = []
    seen: dict[str, Stanza] = {}
    openings: set[str] = set()
    for paragraph in _join_loose_lines(paragraphs):
        above = stanzas[-1] if stanzas else None
        if above and _announces(above, paragraph):
            paragraph.cue = above.cue._replace(
                again=paragraph.cue.again, times=max(above.cue.times, paragraph.cue.times)
            )
            stanzas[-1] = paragraph
        elif above and above.cue.name and not (paragraph.cue.name or above.cue.again or above.fenced):
            if above.lines:
                joins = _continues(above, paragraph, all_named) and first_words(paragraph) not in openings
            else:
                earlier = seen.get(kind_of(above))
                joins = all_named or not earlier or kind_of(above) != "chorus" or _resemble(earlier, paragraph)
            if joins:
                above.lines += paragraph.lines
                above.cue = above.cue._replace(times=max(above.cue.times, paragraph.cue.times))
            else:
                stanzas.append(paragraph)
        else:
            stanzas.append(paragraph)
        if paragraph.lines:
            seen[kind_of(stanzas[-1])] = stanzas[-1]
            if stanzas[-1].lines[0] is paragraph.lines[0] and paragraph.words:
                openings.add(first_words(paragraph))
    return stanzas


def _join_loose_lines(paragraphs: list[Stanza]) -> list[Stanza]:
    """Lines of lyrics with a blank line after each are one paragraph."""
    joined: list[Stanza] = []
    loose = False
    for paragraph in paragraphs:
        lone = len(paragraph.lines) == 1 and not paragraph.cue.name and not paragraph.has_chords
        if lone and loose and paragraph.gap == 1:
            joined[-1].lines += paragraph.lines
        else:
            joined.append(paragraph)
        loose = lone
    return joined


def _announces(above: Stanza, stanza: Stanza) -> bool:
    """Whether a bare heading only names the block or the recall below it."""
    bare = above.cue.name and not above.lines and not above.cue.again
    marked = stanza.fenced or (stanza.cue.again and not stanza.gap)
    return bool(bare and marked) and kind_of(above) == kind_of(stanza)


def _continues(above: Stanza, paragraph: Stanza, all_named: bool) -> bool:
    """Where verses go unnamed, a new paragraph of lyrics is one of them."""
    if bool(above.lines[0].measures) != paragraph.has_chords:
        return False
    sung = bool(above.lines[0].words or above.lines[-1].words)
    return not paragraph.words or (all_named if sung else kind_of(above) == "verse")


def _resemble(earlier: Stanza, paragraph: Stanza) -> bool:
    if earlier.words and paragraph.words and first_words(earlier) == first_words(paragraph):
        return True
    chords = [[measure.slots for measure in stanza.measures] for stanza in (earlier, paragraph)]
    return bool(chords[1]) and chords[0] == chords[1]
