"""The API's reference: its OpenAPI document, and Swagger UI served from this process."""

import functools

import orjson
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from ritornello.gateway.http import openapi

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Ritornello API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/assets/swagger-ui.css">
<main id="reference"></main>
<script src="docs/assets/swagger-ui-bundle.js"></script>
<script src="docs/start.js"></script>
</html>
"""
START = 'SwaggerUIBundle({url: "openapi.json", dom_id: "#reference", validatorUrl: null});\n'
POLICY = "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


def routes(keyed: bool) -> list[BaseRoute]:
    document = functools.cache(lambda: orjson.dumps(openapi.document(keyed)))

    def page(request: Request) -> Response:
        return HTMLResponse(PAGE, headers={"content-security-policy": POLICY})

    return [
        Route("/openapi.json", lambda request: Response(document(), media_type="application/json")),
        Route("/docs", page),
        Route("/docs/start.js", lambda request: Response(START, media_type="text/javascript")),
        Mount("/docs/assets", StaticFiles(packages=[("swagger_ui", "static")])),
    ]
