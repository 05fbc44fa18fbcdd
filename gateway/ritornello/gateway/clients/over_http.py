"""A client for the gateway, over HTTP."""

import contextlib
import functools
import ssl
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import httpx
from google.protobuf.message import DecodeError, Message

from ritornello.gateway.paths import PATHS, PROTOBUF, RPCS
from ritornello.runtime import contract, limits
from ritornello.runtime.errors import Code, Place, RitornelloError
from ritornello.runtime.http_client import cause, open_client


class HttpClient:
    """Has a method for each unary call of the gateway."""

    def __init__(self, url: str, ca: Path | None, timeout: float, headers: Mapping[str, str]) -> None:
        self._url = url
        self._client = open_client(
            headers={"content-type": PROTOBUF, "accept": PROTOBUF, **headers},
            timeout=httpx.Timeout(timeout, connect=5),
            verify=ssl.create_default_context(cafile=ca) if ca else True,
        )
        for name in PATHS:
            setattr(self, name, functools.partial(self._call, RPCS[name]))

    def probe(self) -> None:
        if (response := self._send("GET", "/readyz")).status_code != httpx.codes.OK:
            raise self._error(response)

    def answers(self) -> bool:
        """Whether anything at the address speaks HTTP."""
        with contextlib.suppress(httpx.HTTPError, httpx.InvalidURL):
            return bool(self._client.get(f"{self._url}/healthz", timeout=3))
        return False

    def _call(self, rpc: contract.Rpc, request: Message) -> Any:
        body = request.SerializeToString()
        limits.REQUEST_BYTES.check(len(body))
        response = self._send("POST", PATHS[rpc.name], body)
        if response.headers.get("content-type") == PROTOBUF:
            with contextlib.suppress(DecodeError):
                return rpc.response.FromString(response.content)
        raise self._error(response)

    def _send(self, method: str, path: str, body: bytes | None = None) -> httpx.Response:
        try:
            return self._client.request(method, self._url + path, content=body)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            message = f"no answer from a gateway at {self._url} ({cause(error)})"
            raise RitornelloError(message, Code.UNAVAILABLE) from None

    def _error(self, response: httpx.Response) -> RitornelloError:
        try:
            problem = response.json()
            return RitornelloError(problem["detail"], Code[problem["code"].upper()], Place(**problem["place"]))
        except (ValueError, KeyError, TypeError):
            message = f"{self._url} answered with status {response.status_code}, and not as a gateway does"
            return RitornelloError(message, Code.UNAVAILABLE)
