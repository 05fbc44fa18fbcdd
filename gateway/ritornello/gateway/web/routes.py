"""The page and what it calls. The server keeps nothing: the whole guide travels with each request."""

from typing import Any, NamedTuple

from google.protobuf.message import Message
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from ritornello.exports import Format, formats_of
from ritornello.exports.colours import COLOURS
from ritornello.exports.page import rendering
from ritornello.gateway.examples import example
from ritornello.gateway.http.endpoints import exported, operation
from ritornello.guide import edits, saved
from ritornello.runtime import messages
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.v1.guide_pb2 import Edit, Export, Guide, SavedGuide

EXAMPLES = {"k545": "Mozart’s Sonata K. 545", "song": "a pop song"}
POLICY = f"{rendering.POLICY}; style-src 'self'; script-src 'self'; connect-src 'self'; frame-ancestors 'none'"


class Exportable(NamedTuple):
    kind: str
    movement: int
    title: str
    stem: str
    """What its file's name has after the guide's title."""
    result: Message

    @property
    def formats(self) -> dict[str, Format[Any]]:
        return formats_of(type(self.result))


def routes() -> list[BaseRoute]:
    return [
        Route("/", _page),
        Route("/static/shared.css", lambda _: Response(rendering.stylesheet(), media_type="text/css")),
        Mount("/static", StaticFiles(packages=[("ritornello.gateway.web", "static")])),
        Route("/page/examples/{name}", _example),
        Route("/page/open", operation("open_guide", SavedGuide, _open), methods=["POST"]),
        Route("/page/edit", operation("edit_guide", Edit, _edit), methods=["POST"]),
        Route("/page/export", operation("export_guide", Export, _export), methods=["POST"]),
    ]


def _page(request: Request) -> Response:
    page = rendering.templates.get_template("page.html").render(examples=EXAMPLES, labels=COLOURS)
    return HTMLResponse(page, headers={"content-security-policy": POLICY})


def _example(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in EXAMPLES:
        raise HTTPException(404)
    return exported(example(name), "")


def _open(request: SavedGuide, format: str) -> Response:
    return _rendered(saved.open_guide(messages.content(request.file)))


def _edit(edit: Edit, format: str) -> Response:
    return _rendered(edits.apply(edit))


def _export(request: Export, format: str) -> Response:
    for each in _exportables(saved.restore(request.guide)):
        if (each.kind, each.movement) == (request.kind, request.movement):
            return exported(each.result, format)
    raise RitornelloError("the guide has nothing of that kind in that movement", Code.INVALID_OPTION)


def _rendered(guide: Guide) -> Response:
    menu = rendering.templates.get_template("exports.html").render(groups=_exportables(guide))
    return JSONResponse({"html": rendering.fragment(guide, editable=True), "exports": menu})


def _exportables(guide: Guide) -> list[Exportable]:
    found = [Exportable("guide", 0, "The guide", "", guide)]
    for index, movement in enumerate(guide.movements):
        title, stem = (f"{movement.title}: ", f"-{movement.number}") if movement.title else ("", "")
        if movement.segmentation.chords:
            found.append(Exportable("sections", index, f"{title}sections", f"{stem}-sections", movement.segmentation))
        if movement.alignment.sources:
            found.append(Exportable("alignment", index, f"{title}alignment", f"{stem}-alignment", movement.alignment))
    return found
