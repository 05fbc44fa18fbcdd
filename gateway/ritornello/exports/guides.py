"""A guide as a page, as Markdown, as captions, as labels in seconds, or as a chart to play from."""

import html
from collections.abc import Iterator
from itertools import groupby, pairwise

from ritornello.exports import Format, sections
from ritornello.exports.charts import to_chart
from ritornello.exports.markdown import escape
from ritornello.exports.page.rendering import standalone
from ritornello.exports.signatures import MAKER
from ritornello.guide import messages, parts
from ritornello.guide.names import titled
from ritornello.guide.outline import Entry, Outline, Voice
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.messages import error
from ritornello.runtime.partial import missing, notice
from ritornello.v1.guide_pb2 import Guide
from ritornello.v1.segmentation_pb2 import Segmentation

ASSUMED = "The times assume an even pace. Give a recording, or tap along to one on the page, to fit them to it."


def to_markdown(guide: Guide) -> bytes:
    lacks = missing(guide)
    blocks = [f"# {escape(guide.title)}", *(f"> {escape(str(error(warning)))}" for warning in lacks)]
    outlines = [Outline(messages.read(movement)) for movement in guide.movements]
    for outline in outlines:
        blocks += _markdown_blocks(outline)
    if citations := parts.citations(outlines):
        blocks += ["## Sources", "\n".join(f"- **{escape(name)}:** {escape(citation)}" for name, citation in citations)]
    return "\n\n".join(filter(None, [*blocks, f"<!-- {MAKER} -->"])).encode() + b"\n"


def to_captions(guide: Guide) -> bytes:
    played = list(_in_turn(guide))
    cues = sorted(
        (offset + since, offset + until, text) for offset, each in played for since, until, text in _cues(each)
    )
    blocks = [f"{_stamp(since)} --> {_stamp(until)}\n{text}" for since, until, text in cues]
    notes = [MAKER, notice(guide), ASSUMED * any(outline.clock.is_assumed for _, outline in played)]
    return "\n\n".join(["WEBVTT", *(f"NOTE {_cue_text(note)}" for note in notes if note), *blocks]).encode() + b"\n"


def to_labels(guide: Guide) -> Segmentation:
    """The sections of every movement, in seconds."""
    found = Segmentation(unit="seconds", warnings=missing(guide))
    for offset, outline in _in_turn(guide):
        heard = ((*span, chapter) for chapter in outline.chapters for span in outline.clock.heard(*chapter.section[:2]))
        for since, until, chapter in sorted(heard, key=lambda each: each[0]):
            found.sections.add(start=offset + since, end=offset + until, name=chapter.title)
    return found


def to_charts(guide: Guide) -> bytes:
    if not (charted := [each for each in guide.movements if each.segmentation.chords]):
        raise RitornelloError(
            "this guide has no chords; make it with a chart, a score or a recording", Code.INVALID_OPTION
        )
    titles = [f"# {each.title}\n" * (len(charted) > 1) for each in charted]
    return b"\n".join(title.encode() + to_chart(each.segmentation) for title, each in zip(titles, charted, strict=True))


def _in_turn(guide: Guide) -> Iterator[tuple[float, Outline]]:
    """The movements and when each one's clock starts. They follow one another, unless they are in the same recording.

    Where some are timed by a recording, the others are not in it.
    """
    outlines = [Outline(messages.read(movement)) for movement in guide.movements]
    outlines = [each for each in outlines if each.movement.recording.name and not each.clock.is_assumed] or outlines
    offset = 0.0
    for _, together in groupby(outlines, lambda each: each.movement.recording.name or id(each)):
        ends = [offset]
        for outline in together:
            yield offset, outline
            ends += [offset + until for _, until in outline.clock.heard(0, float("inf"))]
        offset = max(ends)


def _markdown_blocks(outline: Outline) -> Iterator[str]:
    movement = outline.movement
    heading = "###" if movement.title else "##"
    if movement.title:
        yield f"## {escape(movement.title)}"
    yield escape(" · ".join(outline.summary()))
    yield from (f"> {escape(disagreement)}" for disagreement in movement.disagreements)
    for chapter in outline.chapters:
        yield f"{heading} {escape(chapter.title)}"
        facts = [titled(chapter.where), chapter.time, " → ".join(chapter.keys), " ".join(chapter.chords)]
        yield escape(" · ".join(filter(None, facts)))
        for number, entry in enumerate(chapter.entries):
            if where := " · ".join(filter(None, [entry.where, entry.time, entry.theme])):
                sure = f" ({entry.place.certainty}, {entry.reason})" * bool(entry.reason)
                yield f"**{escape(where)}**{sure}" + f": {escape(' '.join(entry.chords))}" * bool(entry.chords)
            elif number:
                yield "---"
            yield _voices(entry.voices)
    if outline.remarks:
        yield f"{heading} Also said" * bool(outline.chapters)
        yield _voices(outline.remarks)


def _voices(voices: list[Voice]) -> str:
    return "\n".join(f"- **{escape(voice.name)}:** {escape(voice.text)}" for voice in voices)


def _cues(outline: Outline) -> Iterator[tuple[float, float, str]]:
    """A row's caption stays until the next one's comes."""
    for chapter in outline.chapters:
        start, end = chapter.section[:2]
        playings = list(outline.clock.heard(start, end))
        cues = [(since, _caption(entry)) for entry in chapter.entries for since in _cue_times(entry, end, outline)]
        taken = {since for since, _ in cues}
        cues += [(since, f"[{_cue_text(chapter.title)}]") for since, _ in playings if since not in taken]
        edges = sorted(taken.union(*playings))
        ends = {until for _, until in playings} - {since for since, _ in playings}
        following = {since: until for since, until in pairwise(edges) if since not in ends}
        yield from ((since, following[since], text) for since, text in cues if since in following)


def _cue_times(entry: Entry, end: float, outline: Outline) -> list[float]:
    if entry.seconds is not None:
        return [entry.seconds]
    return [since for since, _ in outline.clock.heard(entry.place.start, min(entry.place.end, end))]


def _caption(entry: Entry) -> str:
    lines = [(_cue_text(voice.name), _cue_text(voice.text)) for voice in entry.voices]
    return "\n".join(f"<v {name}>{name}: {said}</v>" for name, said in lines)


def _cue_text(text: str) -> str:
    return html.escape(" ".join(text.split()), quote=False)


def _stamp(seconds: float) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{milliseconds:03}"


FORMATS: dict[str, Format[Guide]] = {
    "html": Format(".html", "text/html", lambda guide: standalone(guide).encode()),
    "markdown": Format(".md", "text/markdown", to_markdown),
    "short": Format(".html", "text/html", lambda guide: standalone(parts.short(guide), is_short=True).encode()),
    "short-markdown": Format(".md", "text/markdown", lambda guide: to_markdown(parts.short(guide))),
    "vtt": Format(".vtt", "text/vtt", to_captions),
    "lab": Format(".lab", "text/plain", lambda guide: sections.to_lab(to_labels(guide))),
    "audacity": Format(".txt", "text/plain", lambda guide: sections.to_audacity(to_labels(guide))),
    "chart": Format(".txt", "text/plain", to_charts),
}
