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
from ritornello.runtime.credentials import without_credentials
from ritornello.runtime.errors import Code, Place, RitornelloError
from ritornello.runtime.http_client import cause, open_client
from ritornello.v1.common_pb2 import File

AGENT = "Ritornello"
SECONDS = 20.0
"""For a page, from asking for robots.txt to the last byte."""
REDIRECTS = 5
SEARCH_PAGES = 3
"""A SearXNG instance's limiter allows four requests for JSON in an hour."""
HEADERS = {
    "user-agent": AGENT,
    "accept": "text/html,application/json;q=0.9,*/*;q=0.8",
    "accept-encoding": "gzip",
    "accept-language": "en,*;q=0.5",
}
SEARCH_ADVICE = {
    403: "; add json to search.formats in its settings.yml",
    429: "; its limiter allows few requests for JSON, so wait, or add your address to its pass_ip",
}


class Answer(NamedTuple):
    status: int
    content: bytes
    charset: str


def fetch(url: str, found_by: str = "") -> File:
    """`found_by` is the search engine that gave the address, if the user did not."""
    answer = _in_time(url, lambda: _follow(url, found_by or url, _require_permission))
    if answer.status != httpx.codes.OK:
        raise RitornelloError(f"the server answered {_status(answer)}", place=Place(url))
    url = without_credentials(url)
    # Servers declare Latin-1 for pages in any encoding, so it is left to the readers to find that one.
    if (
        answer.charset
        and not answer.charset.startswith(("utf", "iso-8859-1", "latin"))
        and not _is_utf8(answer.content)
    ):
        with suppress(LookupError, ValueError):
            return File(name=url, text=answer.content.decode(answer.charset, "replace"))
    return File(name=url, content=answer.content)


def search(instance: str, query: str, most: int) -> tuple[list[str], RitornelloError | None]:
    """The addresses of the first pages that a SearXNG instance finds, and any fault that cut the search short."""
    found: dict[str, None] = {}
    for page in range(1, SEARCH_PAGES + 1):
        before = len(found)
        try:
            found |= dict.fromkeys(_results(instance, query, page))
        except RitornelloError as error:
            if not found:
                raise
            return list(found), error
        if len(found) == before or len(found) >= most:
            break
    nothing = RitornelloError("the search found no pages; try another name for the work", place=Place(instance))
    return list(found)[:most], None if found else nothing


def _results(instance: str, query: str, page: int) -> list[str]:
    def ask() -> Answer:
        base = httpx.URL(instance)
        path = base.path.rstrip("/").removesuffix("/search") + "/search"
        url = base.copy_with(path=path).copy_merge_params({"q": query, "format": "json", "pageno": page})
        return _follow(str(url), instance)

    answer = _in_time(instance, ask)
    if answer.status != httpx.codes.OK:
        advice = SEARCH_ADVICE.get(answer.status, "")
        raise RitornelloError(f"the search engine answered {_status(answer)}{advice}", place=Place(instance))
    try:
        reply = orjson.loads(answer.content)
        urls = [result["url"] for result in reply["results"] if isinstance(result.get("url"), str)]
        silent = "; ".join(": ".join(engine) for engine in reply.get("unresponsive_engines") or [])
    except (ValueError, KeyError, TypeError, AttributeError):
        raise RitornelloError("this did not answer as a SearXNG instance does", place=Place(instance)) from None
    if silent and not urls and page == 1:
        raise RitornelloError(f"its search engines did not answer ({silent[:300]})", Code.UNAVAILABLE, Place(instance))
    return urls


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
        raise RitornelloError(f"cannot be fetched: {cause(fault)}", place=Place(url)) from None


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
    return open_client(headers=HEADERS, timeout=SECONDS)


def _status(answer: Answer) -> str:
    return f"{answer.status} {httpx.codes.get_reason_phrase(answer.status)}".strip()
