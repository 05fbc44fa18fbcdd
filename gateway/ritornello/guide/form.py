"""Weighs the form that the music shows against the one that the authors tell, and leaves one."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median_low

from ritornello.guide import themes
from ritornello.guide.names import source_names
from ritornello.guide.prose import KIN, bars_of, form_of, starts_of
from ritornello.guide.records import Movement, Ref, Row, Section
from ritornello.guide.ruler import Ruler
from ritornello.music.sections import CLASSICAL_NAMES, classical_form, form_name, pattern_of

WORTH_SAYING = 4
"""The bars by which the authors and the music may differ without a word about it."""
SPARE_BARS = 0.1
"""Editions count endings and written-out repeats differently, so a bar may lie this share beyond the score's last."""
ORDINALS = {"2": "a second", "3": "a third", "4": "a fourth", "5": "a fifth"}


def beyond_the_end(movement: Movement) -> set[Ref]:
    """The sentences that name only bars which the score lacks."""
    ruler = Ruler(movement)
    if not ruler.has_written_bars:
        return set()
    last = max(bar.number for bar in ruler.bars)
    named = {ref: min(bars)[0] for ref in movement.row_of() if (bars := bars_of(movement[ref]))}
    beyond = {ref: bar for ref, bar in named.items() if bar > last * (1 + SPARE_BARS) + 1}
    if beyond:
        first = min(beyond)
        movement.disagreements.append(
            f"{source_names(movement.sources)[first[0]]} names bar {beyond[first]}, but the music ends at bar {last}. "
            "Check that both are of the same movement. What is said of later bars is among the remarks."
        )
    return set(beyond)


def heed_stated_starts(movement: Movement) -> None:
    """An author who gives the bar at which a part begins is believed before the chords, but not before a heading."""
    if movement.style != "classical" or not Ruler(movement).has_written_bars:
        return
    for label, bar in _stated_starts(movement).items():
        ruler, sections = Ruler(movement), movement.sections
        start = next((start for start, _ in ruler.passes(bar, bar)), None)
        own = [at for at, section in enumerate(sections) if section.label == label and not ruler.is_repeat(at)]
        if start is None or len(own) > 1:
            continue
        if not own and label == "coda" and sections[-1].start < (start := ruler.passes(bar, bar)[-1][0]):
            sections[-1:] = [sections[-1]._replace(end=start), Section(start, ruler.end, label, confidence=1)]
        elif own and (at := own[0]) and sections[at - 1].start < start < sections[at].end and not sections[at].heading:
            heard = sections[at].start
            if ruler.first_passes[start] != start or ruler.is_repeat(at - 1):
                continue
            if len(ruler.steps_in(*sorted([heard, start]))) > WORTH_SAYING:
                movement.disagreements.append(
                    f"The descriptions start the {label} at bar {bar}, and so does this guide; "
                    f"the music alone suggests {ruler.point(heard)}."
                )
            sections[at - 1 : at + 1] = sections[at - 1]._replace(end=start), sections[at]._replace(start=start)
    themes.fit(movement)
    themes.heed_stated_starts(movement)


def weigh_against_the_prose(movement: Movement) -> None:
    """Once the rows are placed: if the authors name a form and its parts, and the music shows another, theirs holds."""
    if movement.style != "classical":
        movement.disagreements += list(dict.fromkeys(_unheard_sections(movement)))[:1]
        return
    ruler, labels = Ruler(movement), {section.label for section in movement.sections}
    told = as_told(movement, ruler.start, ruler.end)
    form = classical_form([section.label for section in told])
    named = {part for ref in movement.row_of() for part in movement[ref].states("part")}
    lacking = (named & {section.label for section in told}) - labels - {"introduction", "coda"}
    is_said = form == form_of(movement[ref].text for ref in movement.refs())
    if movement.piece and form and form != movement.piece.form and is_said and lacking and not _is_headed(movement):
        heard = form_name(movement.piece.form or "none").lower()
        movement.disagreements.append(
            f"The descriptions tell of {form_name(form).lower()}, and so does this guide; "
            f"the music alone suggests {heard}."
        )
        movement.sections, movement.piece.form = told, form
        themes.fit(movement)
        for row in movement.rows:
            row.place = row.place._replace(end=min(row.place.end, Ruler(movement).section_of(row.place.start).end))


def as_told(movement: Movement, start: float, end: float) -> list[Section]:
    """A section for each run of rows that tell of the same part."""
    names = _song_parts(movement) if movement.style == "song" else list(map(_classical_part, movement.rows))
    firsts = {row.place.start: name for row, name in zip(reversed(movement.rows), reversed(names), strict=True)}
    runs = [(next(run)[0], name) for name, run in groupby(sorted(firsts.items()), lambda first: first[1])]
    edges = pairwise([start, *(at for at, _ in runs[1:]), end])
    return [Section(*span, label, name=name) for span, (_, (label, name)) in zip(edges, runs, strict=False)]


def _classical_part(row: Row) -> tuple[str, str]:
    """A rondo's refrains and episodes, a set's variations and a trio go by those names."""
    by_name = row.form in ("rondo", "variations") or row.finer_part == "trio"
    return row.part, row.finer_part.capitalize() if by_name else ""


def _song_parts(movement: Movement) -> list[tuple[str, str]]:
    """Each row stands under the section that was named last."""
    parts = [("", "")]
    for row in movement.rows:
        names = [name for ref in row.sentences for name in movement[ref].states("section")]
        parts.append((names[0].partition(" ")[0], "") if names else parts[-1])
    return parts[1:]


def _stated_starts(movement: Movement) -> dict[str, int]:
    stated: dict[str, list[int]] = defaultdict(list)
    for sentence in map(movement.__getitem__, movement.refs()):
        for label in set(sentence.states("part")) & CLASSICAL_NAMES.keys():
            stated[label] += starts_of(pattern_of(CLASSICAL_NAMES[label]), sentence)[:1]
    return {label: median_low(bars) for label, bars in stated.items() if bars}


def _unheard_sections(movement: Movement) -> Iterator[str]:
    labels = [section.label for section in movement.sections]
    for name in (name for ref in sorted(movement.row_of()) for name in movement[ref].states("section")):
        label, _, which = name.partition(" ")
        count = labels.count(label) or labels.count(KIN.get(label, ""))
        if not count:
            yield f"The descriptions speak of {'an' if label[0] in 'aeiou' else 'a'} {label}, but the chords show none."
        elif which in ORDINALS and int(which) > count:
            yield f"The descriptions speak of {ORDINALS[which]} {label}, but the chords show only {count}."


def _is_headed(movement: Movement) -> bool:
    return all(section.heading for section in movement.sections)
