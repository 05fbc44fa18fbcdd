"""The API's reference: its OpenAPI document, and a page made from it on which each call can be tried."""

import functools
from importlib.resources import files
from typing import Any

import orjson
from jinja2 import Environment, PackageLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route

from ritornello.gateway.http import openapi

POLICY = "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'"
ASSETS = {"reference.js": "text/javascript", "reference.css": "text/css"}


def routes(keyed: bool) -> list[BaseRoute]:
    document = functools.cache(lambda: openapi.document(keyed))

    def page(request: Request) -> Response:
        templates = Environment(loader=PackageLoader(__package__, "pages"), autoescape=True, trim_blocks=True)
        templates.filters["indented"] = _indented
        html = templates.get_template("reference.html").render(api=document(), keyed=keyed)
        return HTMLResponse(html, headers={"content-security-policy": POLICY})

    return [
        Route("/openapi.json", lambda request: Response(orjson.dumps(document()), media_type="application/json")),
        Route("/docs", page),
        *(Route(f"/docs/{name}", functools.partial(_asset, name)) for name in ASSETS),
    ]


def _asset(name: str, request: Request) -> Response:
    return Response((files(__package__) / "pages" / name).read_bytes(), media_type=ASSETS[name])


def _indented(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2).decode()
