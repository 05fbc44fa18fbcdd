"""Makes a guide: sorts the files, asks the services about the prose and the music, and settles each movement."""

import re
from collections import Counter
from pathlib import Path

from ritornello.guide import messages, prose, settling
from ritornello.guide.making import descriptions, music, sorting
from ritornello.guide.making.services import OUTAGES, Services, warn
from ritornello.guide.placing import placer
from ritornello.guide.saved import FORMAT_VERSION, UNTITLED
from ritornello.runtime.errors import Code, RitornelloError, choose
from ritornello.runtime.messages import content
from ritornello.runtime.partial import missing
from ritornello.v1.guide_pb2 import Guide, GuideRequest

STYLES = ("song", "classical", "pop", "tune")


def make_guide(request: GuideRequest, gateway: Services, models: Path | None = None) -> Guide:
    request = sorting.sorted_out(request, gateway, guide := Guide(format_version=FORMAT_VERSION))
    draft(guide, request, gateway)
    for message in guide.movements:
        settling.settle(movement := messages.read(message), placer.load(models))
        messages.write(movement, message)
    if request.HasField("recording") and request.HasField("chords"):
        music.follow_all(guide, request, gateway)
    elif request.HasField("recording"):
        for message in (each for each in guide.movements if each.segmentation.chords):
            message.recording.name = request.recording.name
    guide.title = request.title or request.work or _own_title(guide)
    guide.partial = bool(missing(guide))
    return guide


def draft(guide: Guide, request: GuideRequest, gateway: Services) -> None:
    """Give the guide its movements, with what the services say of each. If one is down, the other still answers."""
    if request.style:
        choose("style", request.style, STYLES)
    if request.movement < 0:
        raise RitornelloError("movements are numbered from 1", Code.INVALID_OPTION)
    has_music, outage = request.HasField("chords") or request.HasField("recording"), None
    if not request.sources and not has_music:
        raise RitornelloError("a guide needs at least one description of the music", Code.INVALID_OPTION)
    try:
        descriptions.describe(guide, request, gateway)
        texts = [
            each.text for movement in guide.movements for own in movement.alignment.sources for each in own.sentences
        ]
    except RitornelloError as error:
        if error.code not in OUTAGES or not has_music:
            raise
        warn(guide, "descriptions_missing", f"The descriptions are missing from this guide: {(outage := error)}")
        guide.movements.add(number=request.movement)
        texts = [content(file).decode("latin-1") for file in request.sources]  # Unread, text still shows its words.
    style, is_clear = prose.style_of(texts)
    if has_music:
        try:
            style = music.add(guide, request, gateway, style if is_clear else "")
        except RitornelloError as error:
            if error.code not in OUTAGES or outage or not request.sources:
                raise
            warn(guide, "sections_missing", f"The chords and sections are missing from this guide: {error}")
    for movement in guide.movements:
        movement.style = "classical" if (request.style or style) == "classical" else "song"


def _own_title(guide: Guide) -> str:
    """The chart's title, or else the source's title that has most in common with the others."""
    sources = {source.name: source for movement in reversed(guide.movements) for source in movement.alignment.sources}
    told = Counter(source.name for movement in guide.movements for source in movement.alignment.sources)
    is_divided = sum(bool(movement.number) for movement in guide.movements) > 1
    # The title of a note on one of several movements is not the work's.
    headings = [source.title for source in sources.values() if source.title and told[source.name] > is_divided]
    words = {heading: set(re.findall(r"\w+", heading.lower())) for heading in headings}
    uses = Counter(word for own in words.values() for word in own)
    headings.sort(key=lambda heading: -sum(uses[word] for word in words[heading]) / (len(words[heading]) or 1))
    titles = [movement.segmentation.title for movement in guide.movements]
    return next(filter(None, titles + headings), UNTITLED)
