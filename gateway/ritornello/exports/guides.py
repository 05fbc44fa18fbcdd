"""A guide as a page, as Markdown, or as captions."""

import html
from collections.abc import Iterator

from ritornello.exports import Format
from ritornello.exports.markdown import escape
from ritornello.exports.page.rendering import standalone
from ritornello.exports.signatures import MAKER
from ritornello.guide import clock
from ritornello.guide.names import described, titled
from ritornello.guide.outline import Outline, Voice
from ritornello.runtime.partial import notice
from ritornello.v1.guide_pb2 import Guide, Movement


def to_markdown(guide: Guide) -> bytes:
    blocks = [f"# {escape(guide.title)}", *(f"> {escape(described(warning))}" for warning in guide.warnings)]
    for movement in guide.movements:
        blocks += _markdown_blocks(Outline(movement))
    return "\n\n".join(filter(None, [*blocks, f"<!-- {MAKER} -->"])).encode() + b"\n"


def to_captions(guide: Guide) -> bytes:
    """Movements follow one another, unless they were tapped in the same recording."""
    cues: list[tuple[float, float, str]] = []
    offset, previous = 0.0, Movement()
    for movement in guide.movements:
        recording = movement.recording
        if not (recording.taps and recording.name == previous.recording.name):
            offset = max((until for _, until, _ in cues), default=0.0)
        cues += [(offset + since, offset + until, text) for since, until, text in _cues(movement)]
        previous = movement
    blocks = [f"{_stamp(since)} --> {_stamp(until)}\n{text}" for since, until, text in sorted(cues, key=lambda c: c[0])]
    if not all(each.recording.taps or each.segmentation.unit == "seconds" for each in guide.movements):
        blocks.insert(0, "NOTE The times assume an even pace. Tap along to a recording on the page to fit them to it.")
    notes = [f"NOTE {_cue_text(note)}" for note in (MAKER, notice(guide)) if note]
    return "\n\n".join(["WEBVTT", *notes, *blocks]).encode() + b"\n"


def _markdown_blocks(outline: Outline) -> Iterator[str]:
    movement = outline.movement
    heading = "###" if movement.title else "##"
    if movement.title:
        yield f"## {escape(movement.title)}"
    yield escape(" · ".join(outline.summary()))
    yield from (f"> {escape(disagreement)}" for disagreement in movement.disagreements)
    for chapter in outline.chapters:
        yield f"{heading} {escape(chapter.title)}"
        yield escape(" · ".join(filter(None, [titled(chapter.where), " → ".join(chapter.keys), *chapter.chords])))
        for number, entry in enumerate(chapter.entries):
            if entry.where:
                yield f"**{entry.where}** ({entry.placing.certainty}, {entry.reason}): {escape(' '.join(entry.chords))}"
            elif number:
                yield "---"
            yield _voices(entry.voices)
    if outline.remarks:
        yield f"{heading} Also said"
        yield _voices(outline.remarks)
    if citations := outline.citations():
        yield f"{heading} Sources"
        yield "\n".join(f"- **{escape(name)}:** {escape(citation)}" for name, citation in citations)


def _voices(voices: list[Voice]) -> str:
    return "\n".join(f"- **{escape(voice.name)}:** {escape(voice.text)}" for voice in voices)


def _cues(movement: Movement) -> Iterator[tuple[float, float, str]]:
    spans = []
    for chapter in Outline(movement).chapters:
        if not chapter.entries:
            spans.append((chapter.start, chapter.end, f"[{_cue_text(chapter.title)}]"))
        for entry in chapter.entries:
            lines = [(_cue_text(voice.name), _cue_text(voice.text)) for voice in entry.voices]
            text = "\n".join(f"<v {name}>{name}: {said}</v>" for name, said in lines)
            spans.append((entry.placing.start, entry.placing.end, text))
    for stretch in clock.stretches(movement):
        for start, end, text in spans:
            if start < stretch.end and end > stretch.start:
                yield stretch.seconds(max(start, stretch.start)), stretch.seconds(min(end, stretch.end)), text


def _cue_text(text: str) -> str:
    return html.escape(" ".join(text.split()), quote=False)


def _stamp(seconds: float) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{milliseconds:03}"


FORMATS: dict[str, Format[Guide]] = {
    "html": Format(".html", "text/html", lambda guide: standalone(guide).encode()),
    "markdown": Format(".md", "text/markdown", to_markdown),
    "vtt": Format(".vtt", "text/vtt", to_captions),
}
