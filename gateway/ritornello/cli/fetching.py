"""Pages from the web, within limits and as robots.txt allows. Only the command line fetches."""

import functools
import ipaddress
import queue
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import httpx
import orjson
from protego import Protego

from ritornello.runtime import limits
from ritornello.runtime.errors import Code, Place, RitornelloError
from ritornello.v1.common_pb2 import File

AGENT = "Ritornello"
SECONDS = 20.0
"""For a page, from asking for robots.txt to the last byte."""
REDIRECTS = 5
SEARCH_PAGES = 5


class Answer(NamedTuple):
    status: int
    content: bytes
    charset: str


def fetch(url: str, found_by: str = "") -> File:
    """`found_by` is the search engine that gave the address, if the user did not."""
    answer = _in_time(url, lambda: _follow(url, found_by or url, _require_permission))
    if answer.status != httpx.codes.OK:
        raise RitornelloError(f"the server answered {_status(answer)}", place=Place(url))
    # Servers declare Latin-1 for pages in any encoding, so it is left to the readers to find that one.
    if (
        answer.charset
        and not answer.charset.startswith(("utf", "iso-8859-1", "latin"))
        and not _is_utf8(answer.content)
    ):
        with suppress(LookupError, ValueError):
            return File(name=url, text=answer.content.decode(answer.charset, "replace"))
    return File(name=url, content=answer.content)


def search(instance: str, query: str, most: int) -> list[str]:
    """The addresses of the first pages that a SearXNG instance finds."""
    found: dict[str, None] = {}
    for page in range(1, SEARCH_PAGES + 1):
        before = len(found)
        try:
            found |= dict.fromkeys(_results(instance, query, page))
        except RitornelloError:
            if not found:
                raise
        if len(found) == before or len(found) >= most:
            break
    return list(found)[:most]


def _results(instance: str, query: str, page: int) -> list[str]:
    def ask() -> Answer:
        base = httpx.URL(instance)
        path = base.path.rstrip("/").removesuffix("/search") + "/search"
        url = base.copy_with(path=path).copy_merge_params({"q": query, "format": "json", "pageno": page})
        return _follow(str(url), instance)

    answer = _in_time(instance, ask)
    if answer.status != httpx.codes.OK:
        advice = "; add json to search.formats in its settings.yml" * (answer.status == httpx.codes.FORBIDDEN)
        raise RitornelloError(f"the search engine answered {_status(answer)}{advice}", place=Place(instance))
    try:
        return [
            result["url"] for result in orjson.loads(answer.content)["results"] if isinstance(result.get("url"), str)
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise RitornelloError("this did not answer as a SearXNG instance does", place=Place(instance)) from None


def _in_time(url: str, get: Callable[[], Answer]) -> Answer:
    """A timeout on each read does not stop a server that sends a byte now and then."""
    outcome: queue.SimpleQueue[Answer | Exception] = queue.SimpleQueue()

    def work() -> None:
        try:
            outcome.put(get())
        except Exception as fault:
            outcome.put(fault)

    threading.Thread(target=work, daemon=True).start()
    try:
        if isinstance(answer := outcome.get(timeout=SECONDS), Exception):
            raise answer
        return answer
    except RitornelloError as error:
        raise error.within(url) from None
    except (queue.Empty, httpx.TimeoutException):
        raise RitornelloError(f"not fetched within {SECONDS:g} seconds", place=Place(url)) from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as fault:
        raise RitornelloError(f"cannot be fetched: {fault}", place=Place(url)) from None


def _follow(start: str, trusted: str, check: Callable[[httpx.URL], None] = lambda _: None) -> Answer:
    url = httpx.URL(start)
    for _ in range(REDIRECTS + 1):
        if url.scheme not in ("http", "https") or not url.host:
            raise RitornelloError("only addresses that start with http:// or https:// are fetched")
        if url.host != httpx.URL(trusted).host and _is_private(url.host):
            raise RitornelloError(f"this leads to {url.host}, a private address; give it yourself if you want it read")
        check(url)
        with _client().stream("GET", url) as response:
            if not response.has_redirect_location:
                content = _body(response) if response.is_success else b""
                textual = response.headers.get("content-type", "").lower().startswith("text/")
                return Answer(response.status_code, content, (textual and response.charset_encoding) or "")
            url = url.join(response.headers["location"])
    raise RitornelloError(f"more than {REDIRECTS} redirects")


def _body(response: httpx.Response) -> bytes:
    if response.headers.get("content-encoding", "gzip").lower() not in ("gzip", "identity"):
        raise RitornelloError("the page is compressed in a way that was not asked for")
    limits.FILE_BYTES.check(int(response.headers.get("content-length", 0)))
    content = bytearray()
    for chunk in response.iter_bytes():
        limits.FILE_BYTES.check(len(content) + len(chunk))
        content += chunk
    return bytes(content)


def _require_permission(url: httpx.URL) -> None:
    if not _rules(str(url.join("/robots.txt"))).can_fetch(str(url), AGENT):
        raise RitornelloError("the site's robots.txt forbids fetching this; save it from a browser", Code.FORBIDDEN)


@functools.lru_cache(maxsize=256)
def _rules(url: str) -> Protego:
    """As RFC 9309 has it: without a robots.txt all is allowed, and while its server fails nothing is."""
    answer = _follow(url, url)
    if answer.status >= httpx.codes.INTERNAL_SERVER_ERROR:
        raise RitornelloError(f"the site answered {_status(answer)} for its robots.txt; try again later")
    return Protego.parse(answer.content[: limits.MB // 2].decode("utf-8-sig", "replace"))


def _is_utf8(content: bytes) -> bool:
    return content.decode(errors="ignore").encode() == content


def _is_private(host: str) -> bool:
    try:
        return not all(ipaddress.ip_address(found[4][0]).is_global for found in socket.getaddrinfo(host, None))
    except socket.gaierror:
        return False  # A proxy may know the name; otherwise the request fails.


@functools.cache
def _client() -> httpx.Client:
    return httpx.Client(headers={"user-agent": AGENT, "accept-encoding": "gzip"}, timeout=SECONDS)


def _status(answer: Answer) -> str:
    return f"{answer.status} {httpx.codes.get_reason_phrase(answer.status)}".strip()
