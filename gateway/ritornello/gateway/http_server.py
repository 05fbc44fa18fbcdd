"""The routes, and the server that runs them."""

import mimetypes
import threading

import orjson
import prometheus_client
import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from ritornello import exports
from ritornello.gateway.gateway import Gateway
from ritornello.gateway.guard import Guard
from ritornello.gateway.http import reference
from ritornello.gateway.http.connections import TimedProtocol, drop_those_who_do_not_read
from ritornello.gateway.http.endpoints import admit, exported, operation, problem
from ritornello.gateway.http.sites import SameSite
from ritornello.gateway.paths import PATHS, PROTOBUF, RPCS
from ritornello.gateway.web import routes as web
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.serving import sockets
from ritornello.runtime.serving.dispatch import Dispatcher
from ritornello.runtime.serving.readiness import READY, Readiness
from ritornello.runtime.settings import Settings


class HttpServer:
    def __init__(self, gateway: Gateway, dispatcher: Dispatcher, guard: Guard) -> None:
        self._gateway, self._dispatcher, self._guard = gateway, dispatcher, guard

    def start(self, settings: Settings, port: int, readiness: Readiness) -> None:
        # Browsers run no module of another type, and Windows often has its own idea of these.
        mimetypes.add_type("text/javascript", ".js")
        mimetypes.add_type("text/css", ".css")
        app = Starlette(
            routes=self._routes(settings),
            middleware=[Middleware(SameSite, settings), Middleware(GZipMiddleware, minimum_size=1024, compresslevel=1)],
            exception_handlers={HTTPException: _no_route, RitornelloError: _refused},
        )
        app.state.dispatcher, app.state.guard, app.state.readiness = self._dispatcher, self._guard, readiness
        config = uvicorn.Config(
            app,
            lifespan="off",
            http=TimedProtocol,
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=75,  # Longer than a proxy's usual 60 s, or it would reuse connections as they close.
            ssl_certfile=settings.tls_certificate,
            ssl_keyfile=settings.tls_key,
        )
        self._server = uvicorn.Server(config)
        listener = sockets.listen(settings.host, port)
        drop_those_who_do_not_read(listener)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], name="http", daemon=True)
        self._thread.start()

    def stop(self, grace: float) -> None:
        self._server.should_exit = True
        self._thread.join(grace)

    def _routes(self, settings: Settings) -> list[BaseRoute]:
        return [
            *map(self._call_route, PATHS),
            Route("/healthz", _health),
            Route("/readyz", _readiness),
            *([] if settings.metrics_port else [Route("/metrics", _metrics)]),
            *reference.routes(keyed=bool(settings.api_keys)),
            *web.routes(self._gateway),
        ]

    def _call_route(self, name: str) -> Route:
        def answer(request: object, format: str) -> Response:
            if format != PROTOBUF:
                exports.format_for(RPCS[name].response, format)  # Refuses an unknown one before the work is done.
            return exported(getattr(self._gateway, name)(request), format)

        return Route(PATHS[name], operation(name, RPCS[name].request, answer), methods=["POST"])


async def _health(request: Request) -> Response:
    return Response(b"{}", media_type="application/json")


async def _readiness(request: Request) -> Response:
    """With `?need=any`, one working service is enough: the gateway can then still give half of a guide."""
    states = request.app.state.readiness.states
    need = any if request.query_params.get("need") == "any" else all
    if not need(state == READY for state in states.values()):
        raise RitornelloError("; ".join(f"{part}: {state}" for part, state in states.items()), Code.UNAVAILABLE)
    return Response(orjson.dumps(states), media_type="application/json")


def _metrics(request: Request) -> Response:
    admit(request)
    return Response(prometheus_client.generate_latest(), media_type=prometheus_client.CONTENT_TYPE_LATEST)


async def _no_route(request: Request, fault: Exception) -> Response:
    assert isinstance(fault, HTTPException)
    error = RitornelloError(f"{fault.detail.lower()}; the routes are listed at /docs", Code.NOT_FOUND)
    return problem(error, fault.status_code, fault.headers)


async def _refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, RitornelloError)
    return problem(error)
