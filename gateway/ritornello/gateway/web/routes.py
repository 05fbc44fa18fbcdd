"""The page and what it calls. The server keeps nothing: what a request needs of a guide travels with it."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import orjson
from google.protobuf.message import Message
from jinja2 import ChoiceLoader, PackageLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from ritornello.exports import Format, formats_of
from ritornello.exports.colours import COLOURS
from ritornello.exports.page import rendering
from ritornello.exports.page.wording import plainly
from ritornello.gateway.examples import example
from ritornello.gateway.gateway import Gateway
from ritornello.gateway.http.endpoints import exported, operation
from ritornello.guide import correcting, parts, saved
from ritornello.guide.making import music
from ritornello.guide.outline import Outline
from ritornello.guide.placing import placer
from ritornello.music.sections import shown
from ritornello.runtime.errors import Code, RitornelloError, choose
from ritornello.runtime.json_form import to_dict
from ritornello.runtime.messages import content
from ritornello.v1.alignment_pb2 import Alignment
from ritornello.v1.guide_pb2 import Edit, Example, Export, Following, Guide, GuideRequest, SavedGuide
from ritornello.v1.segmentation_pb2 import Segmentation

M = TypeVar("M", bound=Message)
EXAMPLES = {"k545": "Mozart’s Sonata K. 545", "song": "a pop song"}
POLICY = f"{rendering.POLICY}; style-src 'self'; script-src 'self'; connect-src 'self'; frame-ancestors 'none'"
PACKAGES = ("ritornello.gateway.web", "ritornello.exports.page")
templates = rendering.templates.overlay(loader=ChoiceLoader(list(map(PackageLoader, PACKAGES))))


class Exportable(NamedTuple):
    kind: str
    movement: int
    title: str
    stem: str
    """What its file's name has after the guide's title."""
    formats: dict[str, Format[Any]]


def routes(gateway: Gateway) -> list[BaseRoute]:
    return [
        Route("/", _page),
        Route("/static/shared.css", lambda _: Response(rendering.stylesheet(), media_type="text/css")),
        Mount("/static", StaticFiles(packages=[(package, "static") for package in PACKAGES])),
        _call("make", GuideRequest, partial(_make, gateway)),
        _call("example", Example, partial(_example, gateway)),
        _call("open", SavedGuide, lambda request, _: _whole(saved.open_guide(content(request.file)))),
        _call("edit", Edit, _edit),
        _call("follow", Following, partial(_follow, gateway)),
        _call("export", Export, _export),
    ]


def _call(name: str, kind: type[M], answer: Callable[[M, str], Response]) -> Route:
    def in_plain_words(request: M, format: str) -> Response:
        try:
            return answer(request, format)
        except RitornelloError as error:
            raise RitornelloError(plainly(error.code.name.lower(), error.message), error.code, error.place) from None

    return Route(f"/page/{name}", operation(f"{name}_guide", kind, in_plain_words), methods=["POST"])


def _page(request: Request) -> Response:
    page = templates.get_template("page.html").render(examples=EXAMPLES, labels=map(shown, COLOURS))
    return HTMLResponse(page, headers={"content-security-policy": POLICY})


def _make(gateway: Gateway, request: GuideRequest, _: str) -> Response:
    """A saved guide that is given alone is opened."""
    if len(request.sources) != 1 or not saved.is_saved(content(file := request.sources[0])):
        return _whole(gateway.make_guide(request))
    try:
        return _whole(saved.open_guide(content(file)))
    except RitornelloError as error:
        raise error.within(file.name) from None


def _example(gateway: Gateway, request: Example, _: str) -> Response:
    return _whole(gateway.make_guide(example(choose("example", request.name, EXAMPLES))))


def _edit(edit: Edit, _: str) -> Response:
    """Only the movement that changed is sent back, unless every one may have."""
    changed = correcting.apply(edit)
    if edit.WhichOneof("change") in ("credit", "title"):
        return _whole(edit.guide)
    message = edit.guide.movements[edit.movement]
    html = rendering.article(edit.movement, Outline(changed[edit.movement]), message, editable=True)
    return _json({"article": str(html), "movement": to_dict(message)})


def _follow(gateway: Gateway, request: Following, _: str) -> Response:
    guide = saved.open_guide(content(request.guide))
    if not 0 <= request.movement < len(guide.movements):
        raise RitornelloError("there is no such movement", Code.INVALID_OPTION)
    music.follow_later(guide.movements[request.movement], request, gateway, placer.load(gateway.models))
    return _whole(guide)


def _export(request: Export, format: str) -> Response:
    guide = saved.restore(request.guide)
    if (request.kind, request.movement) not in (each[:2] for each in _exportables(guide)):
        raise RitornelloError("the guide has nothing of that kind in that movement", Code.INVALID_OPTION)
    part = {"sections": parts.sections, "alignment": parts.alignment}.get(request.kind)
    return exported(part(guide.movements[request.movement]) if part else guide, format)


def _whole(guide: Guide) -> Response:
    menu = templates.get_template("exports.html").render(groups=_exportables(guide))
    return _json({"html": rendering.fragment(guide, editable=True), "exports": menu})


def _json(fields: dict[str, object]) -> Response:
    return Response(orjson.dumps(fields), media_type="application/json")


def _exportables(guide: Guide) -> list[Exportable]:
    has_chords = any(movement.segmentation.chords for movement in guide.movements)
    formats = {name: format for name, format in formats_of(Guide).items() if name != "chart" or has_chords}
    found = [Exportable("guide", 0, "The guide", "", formats)]
    for index, movement in enumerate(guide.movements):
        title, stem = (f"{movement.title}: ", f"-{movement.number}") if movement.title else ("", "")
        if movement.segmentation.chords:
            found.append(
                Exportable("sections", index, f"{title}sections", f"{stem}-sections", formats_of(Segmentation))
            )
        if movement.alignment.sources:
            found.append(
                Exportable("alignment", index, f"{title}alignment", f"{stem}-alignment", formats_of(Alignment))
            )
    return found
