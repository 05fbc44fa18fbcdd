import contextlib
import gzip
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from servers import free_port

from ritornello.inputs import fetching
from ritornello.runtime import limits
from ritornello.runtime.errors import RitornelloError

MUSIC = "The first movement opens with a soft oboe melody over the strings, which rises to a climax for the brass."
PAGE = f"<h1>Dvořák: Symphony No. 7</h1><p>{MUSIC}</p>"


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.languages.add(self.headers["accept-language"])
        path = urlsplit(self.path).path
        with contextlib.suppress(OSError):
            if path == "/drip":
                while not self.server.closing.wait(0.02):
                    self.wfile.write(b"H")
                return
            status, headers, body = self.server.pages.get(path, (404, {}, b""))
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        server.url, server.asked, server.closing = f"http://127.0.0.1:{server.server_port}", [], threading.Event()
        server.languages = set()
        server.pages = {
            "/robots.txt": (200, {}, b"User-agent: *\nDisallow: /private\n"),
            "/note": (200, {"content-type": "text/html; charset=windows-1250"}, PAGE.encode("cp1250")),
            "/private": (200, {}, PAGE.encode()),
            "/moved": (301, {"location": "/note"}, b""),
            "/sneak": (302, {"location": "/private"}, b""),
            "/loop": (302, {"location": "/loop"}, b""),
            "/file": (302, {"location": "file:///note"}, b""),
            "/inward": (302, {"location": f"http://localhost:{server.server_port}/note"}, b""),
        }
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
    fetching._rules.cache_clear()


def test_a_page_is_followed_and_read_in_the_charset_of_its_header(site):
    page = fetching.fetch(f"{site.url}/moved")
    assert (page.name, page.text) == (f"{site.url}/moved", PAGE)
    assert site.asked == ["/robots.txt", "/moved", "/note"]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/private", "robots.txt forbids"),
        ("/sneak", "robots.txt forbids"),
        ("/loop", "more than 5 redirects"),
        ("/file", "only addresses that start with http"),
        ("/inward", "a private address"),
        ("/lost", "404 Not Found"),
    ],
)
def test_a_page_that_is_not_fetched_says_why(site, path, message):
    with pytest.raises(RitornelloError, match=f"{path}: .*{message}"):
        fetching.fetch(site.url + path)
    assert not {"/private", "/note"} & set(site.asked)


def test_a_missing_robots_txt_allows_all_and_a_failing_one_nothing(site):
    site.pages["/robots.txt"] = (503, {}, b"")
    with pytest.raises(RitornelloError, match="503"):
        fetching.fetch(f"{site.url}/private")
    del site.pages["/robots.txt"]
    assert fetching.fetch(f"{site.url}/private").content == PAGE.encode()


def test_the_size_limit_holds_for_a_compressed_page(site):
    site.pages["/huge"] = (200, {"content-encoding": "gzip"}, gzip.compress(bytes(limits.FILE_BYTES.most + 1), 1))
    with pytest.raises(RitornelloError, match="over the limit"):
        fetching.fetch(f"{site.url}/huge")


def test_the_time_limit_holds_for_a_server_that_drips(site, monkeypatch):
    monkeypatch.setattr(fetching, "SECONDS", 0.3)
    with pytest.raises(RitornelloError, match="not fetched within"):
        fetching.fetch(f"{site.url}/drip")


def test_a_search_goes_on_past_the_pages_that_fail(site, cli):
    results = [{"url": site.url + path, "title": "Notes"} for path in ("/lost", "/private", "/note")]
    site.pages["/search"] = (200, {}, json.dumps({"results": results}).encode())
    result = cli("collect", "Dvorak Symphony No. 7", "--search", site.url, "--format", "json")
    (passage,) = map(json.loads, result.stdout.splitlines())
    assert (result.returncode, passage["source"], passage["text"]) == (0, f"{site.url}/note", MUSIC)
    assert len(result.stderr.splitlines()) == 2
    assert parse_qs(urlsplit(site.asked[0]).query)["q"][0].startswith("Dvorak Symphony No. 7")


@pytest.mark.parametrize(("answer", "message"), [((403, {}, b""), "search.formats"), ((200, {}, b"[1]"), "SearXNG")])
def test_a_search_engine_that_gives_no_json_says_what_to_change(site, answer, message):
    site.pages["/search"] = answer
    with pytest.raises(RitornelloError, match=message):
        fetching.search(site.url, "Vltava", 5)


@pytest.mark.parametrize("format", ["html", "markdown", "json"])
def test_no_credential_reaches_a_result_or_a_message(cli, site, format):
    address = site.url.replace("//", "//name:hunter2@")
    done = cli("guide", f"{address}/note?token=hunter2", f"{address}/lost", f"{address}x/", "--format", format)
    assert "oboe" in done.stdout
    assert "hunter2" not in done.stdout + done.stderr


def test_no_credential_of_a_server_reaches_a_message(cli, site):
    address = site.url.replace("//", "//name:hunter2@")
    for arguments in (["embed", "chords", "C", "--server"], ["collect", "Holst: The Planets", "--search"]):
        failed = cli(*arguments, address)
        assert (failed.returncode, "hunter2" in failed.stderr) == (1, False)


@pytest.mark.parametrize(("scheme", "status"), [("socks5", 0), ("http", 0), ("gopher", 1)])
def test_a_proxy_is_not_asked_for_this_machine_and_a_bad_one_is_named(cli, site, scheme, status):
    done = cli("align", f"{site.url}/note", env=os.environ | {"ALL_PROXY": f"{scheme}://127.0.0.1:{free_port()}"})
    assert (done.returncode, "ALL_PROXY" in done.stderr) == (status, bool(status))


def test_a_search_whose_engines_are_silent_says_so(cli, site):
    site.pages["/search"] = 200, {}, b'{"results": [], "unresponsive_engines": [["brave", "too many requests"]]}'
    assert "brave: too many requests" in cli("collect", "Holst: The Planets", "--search", site.url).stderr
    assert site.languages == {"en,*;q=0.5"}
