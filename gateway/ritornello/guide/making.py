"""Calls both services at once and joins what they answer."""

import contextvars
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from ritornello.guide import asides, movements
from ritornello.guide.choosing import WANTED
from ritornello.guide.chords import add_chords, segment
from ritornello.guide.form import lay_out
from ritornello.guide.prose import style_of
from ritornello.guide.rows import regroup_song
from ritornello.guide.saved import FORMAT_VERSION, STYLES, UNTITLED, is_saved
from ritornello.guide.services import OUTAGES, Services
from ritornello.runtime import messages
from ritornello.runtime.errors import Code, Notice, RitornelloError, choose
from ritornello.runtime.partial import missing
from ritornello.v1.alignment_pb2 import Alignment, AlignRequest
from ritornello.v1.collection_pb2 import CollectRequest
from ritornello.v1.common_pb2 import File
from ritornello.v1.guide_pb2 import Guide, GuideRequest, Movement

METHOD_WITHOUT_ENCODER = "learnt-words"


def make_guide(request: GuideRequest, gateway: Services) -> Guide:
    styles = [choose("style", request.style, STYLES)] if request.style else STYLES
    if not request.sources and not request.HasField("chords"):
        raise RitornelloError("a guide needs at least one description of the music", Code.INVALID_OPTION)
    for file in request.sources:
        if is_saved(messages.content(file)):
            raise RitornelloError("this is a saved guide, not a description; open it instead").within(file.name)
    guide = Guide(format_version=FORMAT_VERSION)
    with ThreadPoolExecutor(1) as pool:
        # The prose has not yet decided the style, so the chords are read in each that it may choose.
        heard = {
            style: pool.submit(contextvars.copy_context().run, segment, request, style, gateway)
            for style in (styles if request.HasField("chords") else [])
        }
        try:
            guide.movements.extend(_describe(request, gateway, guide))
            sources = (source for movement in guide.movements for source in movement.alignment.sources)
            style = request.style or style_of(sentence.text for source in sources for sentence in source.sentences)
        except RitornelloError as error:
            # Unread, the sources still show their words if they are text.
            style = request.style or style_of(messages.content(file).decode("latin-1") for file in request.sources)
            if error.code not in OUTAGES or not heard or heard[style].exception():
                raise
            _warn(guide, "descriptions_missing", f"The descriptions are missing from this guide: {error}")
            guide.movements.add(number=request.movement)
        for other in heard.keys() - {style}:
            heard[other].cancel()
        if heard:
            try:
                add_chords(guide, heard[style].result(), request, gateway)
            except RitornelloError as error:
                if error.code not in OUTAGES:
                    raise
                _warn(guide, "sections_missing", f"The chords and sections are missing from this guide: {error}")
    for movement in guide.movements:
        movement.style = style
        if style == "song":
            regroup_song(movement.alignment)
        lay_out(movement)
    guide.title = request.title or request.work or _own_title(guide)
    guide.partial = bool(missing(guide))
    return guide


def _describe(request: GuideRequest, gateway: Services, guide: Guide) -> list[Movement]:
    method = request.method

    def align(sources: list[File]) -> Alignment:
        nonlocal method
        try:
            alignment = gateway.align(AlignRequest(sources=sources, method=method))
        except RitornelloError as error:
            if method or error.code != Code.MODEL_MISSING:
                raise
            method = METHOD_WITHOUT_ENCODER
            alignment = gateway.align(AlignRequest(sources=sources, method=method))
            _warn(
                guide, "encoder_missing", "The sentence encoder could not be had, so words alone linked the sentences."
            )
        return alignment

    if not request.sources:
        return [Movement()]
    if not request.work:
        alignment = align(list(request.sources))
        guide.warnings.extend(source.error for source in alignment.sources if source.HasField("error"))
        guide.warnings.extend(alignment.warnings)
        asides.set_aside(alignment, asides.framing(alignment))
        return movements.split(alignment)
    collection = gateway.collect(CollectRequest(work=request.work, sources=request.sources, limit=WANTED))
    guide.warnings.extend(collection.errors)
    if len(collection.errors) == len(request.sources):
        raise messages.error(collection.errors[0])
    if not collection.passages:
        advice = "check the name, or leave it out if the sources are about nothing else"
        raise RitornelloError(f"no passage describes {request.work[:200]!r}; {advice}", Code.NOT_FOUND)
    return movements.from_passages(collection.passages, align)


def _warn(guide: Guide, code: str, message: str) -> None:
    guide.warnings.append(messages.problem(Notice(code, message)))


def _own_title(guide: Guide) -> str:
    """The chart's title, or else the opening heading that has most in common with the others."""
    sources = [source for movement in guide.movements[:1] for source in movement.alignment.sources]
    headings = [first.text for source in sources for first in source.sentences[:1] if first.heading]
    words = {heading: set(re.findall(r"\w+", heading.lower())) for heading in headings}
    uses = Counter(word for own in words.values() for word in own)
    headings.sort(key=lambda heading: -sum(uses[word] for word in words[heading]) / (len(words[heading]) or 1))
    titles = [movement.segmentation.title for movement in guide.movements]
    return next(filter(None, titles + headings), UNTITLED)
