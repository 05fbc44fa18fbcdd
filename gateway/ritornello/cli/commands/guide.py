"""Make a listening guide: what happens, in order, in the words of each author.

  ritornello guide notes/ --chords score.musicxml -o guide.html
  ritornello guide books/ --work "Beethoven Symphony No. 5" -o fifth.html
  ritornello guide saved.json -o captions.vtt

A saved guide, in JSON or HTML, is opened and written again in the format that you ask for.
"""

import argparse
import os
from pathlib import Path

from ritornello.cli import connection, files, terminal
from ritornello.runtime import messages
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.v1.common_pb2 import File
from ritornello.v1.guide_pb2 import Guide, GuideRequest

SUFFIXES = {".json": "json", ".md": "markdown", ".markdown": "markdown", ".txt": "markdown", ".vtt": "vtt"}
OPTIONS = ("style", "work", "movement", "title", "unit", "method")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="descriptions: files, folders or URLs")
    parser.add_argument("--chords", metavar="FILE", help="a chart or a score (default: chords.* in a folder)")
    parser.add_argument("--style", choices=["song", "classical"], help="by default the prose decides")
    parser.add_argument("--work", metavar="NAME", help="first collect this work's passages from books or pages")
    parser.add_argument("--movement", type=int, choices=range(1, 100), metavar="N", help="the one the chords are of")
    parser.add_argument("--title", help="by default the work, the chart's title or the first heading")
    parser.add_argument("--unit", help="what a bare number in the chart means: seconds, beats or quarters")
    parser.add_argument("--method", help="the method of alignment, as for `ritornello align`")
    parser.add_argument("-o", "--output", metavar="FILE", help="its suffix chooses the format")
    formats = ["html", "markdown", "json", "vtt"]
    parser.add_argument("--format", choices=formats, help="by default HTML for a file, Markdown for standard output")
    connection.add_options(parser)


def run(options: argparse.Namespace) -> int:
    from ritornello.gateway.exports import format_for

    sources, status = _read_sources(options)
    if status and not sources:
        return status
    if options.output:
        files.Inputs([*sources, *filter(None, [options.chords])]).protect(options.output)
    opened = [file for file in sources.values() if _is_saved(file)]
    guide = _reopened(opened[0], len(sources), options) if opened else _made(list(sources.values()), options)
    by_suffix = SUFFIXES.get(Path(options.output).suffix.lower(), "html") if options.output else "markdown"
    data = format_for(Guide, options.format or by_suffix).write(guide)
    files.write(data, options.output)
    return max([status, *(terminal.report(warning) for warning in guide.warnings if not opened)])


def _read_sources(options: argparse.Namespace) -> tuple[dict[str, File], int]:
    """A folder of descriptions may also hold the chart, and a guide from an earlier run."""
    paths = files.expand(options.sources)
    charts = [path for path in paths if Path(path).stem.lower() == "chords" and path not in options.sources]
    options.chords = options.chords or (charts[0] if len(charts) == 1 else None)
    passed_over = {Path(path).resolve() for path in [*charts, options.chords] if path}
    sources, status = {}, 0
    for path in paths:
        try:
            file = files.source(path)
        except RitornelloError as error:
            status = terminal.report(error)
            continue
        if path in options.sources or not (Path(path).resolve() in passed_over or _is_saved(file)):
            sources[path] = file
    return sources, status


def _is_saved(file: File) -> bool:
    from ritornello.gateway.guide import saved

    return saved.is_saved(messages.content(file))


def _made(sources: list[File], options: argparse.Namespace) -> Guide:
    request = GuideRequest(sources=sources, **{name: getattr(options, name) for name in OPTIONS})
    # A guide is passed on to others, who need not learn where its files are kept.
    local = [file for file in request.sources if "://" not in file.name]
    folder = os.path.commonpath([Path(file.name).absolute().parent for file in local] or [Path.cwd()])
    for file in local:
        file.name = Path(file.name).absolute().relative_to(folder).as_posix()
    if options.chords:
        request.chords.CopyFrom(files.source(options.chords))
        request.chords.name = Path(request.chords.name).name
    return connection.connect(options).make_guide(request)


def _reopened(file: File, given: int, options: argparse.Namespace) -> Guide:
    from ritornello.gateway.guide import saved

    try:
        if given > 1 or options.chords or any(getattr(options, name) for name in OPTIONS if name != "title"):
            raise RitornelloError("a saved guide is opened alone, with -o, --format or --title", Code.INVALID_OPTION)
        guide = saved.open_guide(messages.content(file))
    except RitornelloError as error:
        raise error.within(file.name) from None
    guide.title = options.title or guide.title
    return guide
