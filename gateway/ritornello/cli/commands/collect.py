"""Find the passages that describe a work's music, in files, folders of whole books and web pages.

    ritornello collect "Beethoven Symphony No. 5" books/ https://example.org/notes.html

Reads plain text, Markdown, HTML, PDF and .docx. Prints the best passage first; with --format json, one on each line.
"""

import argparse
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from ritornello.cli import connection, terminal, writing
from ritornello.cli.tables import passages
from ritornello.inputs import files
from ritornello.runtime import limits, messages
from ritornello.runtime.batches import attempt
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.v1.collection_pb2 import Collection, CollectRequest
from ritornello.v1.common_pb2 import File

FORMATS = {"table": passages.table, "json": passages.json_lines}
SOURCES_AT_ONCE = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("work", metavar="WORK", help='the composer and the work, such as "Smetana: Vltava"')
    parser.add_argument("sources", nargs="*", metavar="SOURCE", help="a file, a folder, a URL, or - for standard input")
    parser.add_argument("--search", metavar="URL", help="also ask this SearXNG instance for pages")
    parser.add_argument("--pages", type=int, default=20, metavar="N", help="how many of those to read (default: 20)")
    parser.add_argument("--method", choices=("default", "lda"), help="lda is the paper's labeled LDA")
    parser.add_argument("--limit", type=int, default=0, metavar="N", help="the most passages to print (default: 60)")
    parser.add_argument("-f", "--format", choices=FORMATS, help="table (the default), or json")
    parser.add_argument("-o", "--output", metavar="FILE", help="write there, not to standard output")
    writing.add_option(parser)
    connection.add_options(parser)


def run(options: argparse.Namespace) -> int:
    if not options.sources and not options.search:
        raise RitornelloError("give files, folders or URLs to collect from, or --search", Code.INVALID_OPTION)
    if not 0 <= options.limit < 2**31 or options.pages < 1:
        raise RitornelloError("--limit and --pages take a positive number", Code.INVALID_OPTION)
    gateway, paths = connection.connect(options), list(dict.fromkeys(files.expand_prose(options.sources)))
    limits.COLLECTED_SOURCES.check(len(paths) + options.pages * bool(options.search))
    if options.output:
        files.Inputs(paths).protect(options.output)
    request, unread = CollectRequest(work=options.work, method=options.method, limit=options.limit), []
    with ThreadPoolExecutor(SOURCES_AT_ONCE) as pool:
        for source in terminal.progress(pool.map(partial(attempt, files.source), paths), len(paths), "Reading"):
            if isinstance(source, File):
                request.sources.append(source)
            else:
                unread.append(messages.problem(source))
                terminal.report(source)
        given = {source.name for source in request.sources}
        for source in _found(options, paths, pool) if options.search else ():
            if isinstance(source, File):
                request.sources.append(source)
            else:
                terminal.report(source)
    if not request.sources:
        raise RitornelloError("no source could be read")
    collection = gateway.collect(request)
    for error in collection.errors:
        terminal.report(error)
    # A search always turns up pages that cannot be used; only the user's own sources leave the answer partial.
    lost = [*unread, *(error for error in collection.errors if error.place.file in given)]
    _write(Collection(passages=collection.passages, errors=lost, partial=bool(lost)), options)
    return int(bool(lost))


def _found(options: argparse.Namespace, given: list[str], pool: ThreadPoolExecutor) -> Iterator[File | RitornelloError]:
    from ritornello.inputs import fetching

    query = f"{options.work} analysis program notes"
    found, fault = fetching.search(options.search, query, options.pages)
    yield from [fault] if fault else []
    urls = [url for url in found if url not in given]
    pages = pool.map(lambda url: attempt(fetching.fetch, url, options.search), urls)
    yield from terminal.progress(pages, len(urls), "Fetching")


def _write(collection: Collection, options: argparse.Namespace) -> None:
    if not collection.passages:
        print(f"ritornello: no passage describes {terminal.printable(options.work)}", file=sys.stderr)
    name = options.format or ("json" if (options.output or "").lower().endswith((".json", ".jsonl")) else "table")
    writing.Writer(options.force).write(FORMATS[name](collection), options.output)
