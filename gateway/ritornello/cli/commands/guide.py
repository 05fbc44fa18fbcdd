"""Make a listening guide: what happens, in order, in the words of each author.

  ritornello guide notes/ --chords score.musicxml -o guide.html
  ritornello guide notes/ --recording performance.mp3 -o guide.html
  ritornello guide books/ --work "Beethoven Symphony No. 5" -o fifth.html
  ritornello guide saved.json -o captions.vtt

A chart, a score or a recording among the sources is used as what it is.
A saved guide, in JSON or HTML, is opened and written again in the format that you ask for.
"""

import argparse
import os
from pathlib import Path

from ritornello.cli import connection, terminal, writing
from ritornello.inputs import files
from ritornello.inputs.sources import Sources, note_unread
from ritornello.runtime import messages
from ritornello.runtime.batches import attempt
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.v1.common_pb2 import File
from ritornello.v1.guide_pb2 import Guide, GuideRequest

OTHER_COMMANDS_SUFFIXES = (".csv", ".jams", ".png", ".svg")
SUFFIXES = {
    ".json": "json",
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "markdown",
    ".vtt": "vtt",
    ".lab": "lab",
}
FORMATS = ("html", "markdown", "json", "short", "short-markdown", "vtt", "lab", "audacity", "chart")
OPTIONS = ("style", "work", "movement", "title", "unit", "method")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="descriptions: files, folders or URLs")
    parser.add_argument("--chords", metavar="FILE", help="a chart or a score (default: chords.* in a folder)")
    parser.add_argument(
        "--recording", metavar="FILE", help="sound that times the guide, and without a chart gives its form"
    )
    parser.add_argument(
        "--style", choices=["song", "pop", "tune", "classical"], help="by default the music and the prose decide"
    )
    parser.add_argument("--work", metavar="NAME", help="first collect this work's passages from books or pages")
    parser.add_argument("--movement", type=int, choices=range(1, 100), metavar="N", help="the one the chords are of")
    parser.add_argument("--title", help="by default the work, the chart's title or the first heading")
    parser.add_argument("--unit", help="what a bare number in the chart means: seconds, beats or quarters")
    parser.add_argument("--method", help="the method of alignment, as for `ritornello align`")
    parser.add_argument("-o", "--output", metavar="FILE", help="its suffix chooses the format")
    writing.add_option(parser)
    parser.add_argument("--format", choices=FORMATS, help="by default HTML for a file, Markdown for standard output")
    connection.add_options(parser)


def run(options: argparse.Namespace) -> int:
    from ritornello.exports import format_for

    name = _format_name(options)
    sources, unread = _read_sources(options)
    if unread and not sources:
        return max(map(terminal.report, unread.values()))
    if options.output:
        files.Inputs([*sources, *filter(None, [options.chords, options.recording])]).protect(options.output)
    opened = [file for file in sources.values() if _is_saved(file)]
    guide = _reopened(opened[0], len(sources), options) if opened else _made(list(sources.values()), options)
    note_unread(unread, guide)
    for warning in guide.warnings if not opened else []:
        terminal.report(warning)
    writing.Writer(options.force).write(format_for(Guide, name).write(guide), options.output)
    return int(guide.partial and not opened)


def _format_name(options: argparse.Namespace) -> str:
    if not options.output:
        return options.format or "markdown"
    writing.check_ending(options.output)
    suffix = Path(options.output).suffix.lower()
    if not options.format and suffix in OTHER_COMMANDS_SUFFIXES:
        advice = f"use .html, {', '.join(SUFFIXES)}, or give --format"
        raise RitornelloError(f"no format of a guide ends in {suffix}; {advice}", Code.INVALID_OPTION)
    return options.format or SUFFIXES.get(suffix, "html")


def _read_sources(options: argparse.Namespace) -> tuple[dict[str, File], dict[int, RitornelloError]]:
    """A folder of descriptions may also hold the chart, and the results of earlier runs."""
    named = files.matching(options.sources)
    charts = [path for path in files.expand(named) if Path(path).stem.lower() == "chords" and path not in named]
    options.chords = options.chords or _the_chart(charts)
    passed_over = {Path(path).resolve() for path in [*charts, options.chords] if path}
    paths = [path for path in files.expand_prose(named) if path in named or Path(path).resolve() not in passed_over]
    read = {path: attempt(files.source, path) for path in paths}
    return {path: file for path, file in read.items() if isinstance(file, File)}, Sources(read.values()).unread


def _the_chart(paths: list[str]) -> str | None:
    typed = [path for path in paths if not files.is_own(path)]
    charts = typed or [path for path in paths if path.lower().endswith((".json", ".jams", ".lab"))]
    if len(charts) > 1:
        raise RitornelloError(f"{' and '.join(charts[:4])} may each be the chart; give --chords", Code.INVALID_OPTION)
    return next(iter(charts), None)


def _is_saved(file: File) -> bool:
    from ritornello.guide import saved

    return saved.is_saved(messages.content(file))


def _made(sources: list[File], options: argparse.Namespace) -> Guide:
    request = GuideRequest(sources=sources, **{name: getattr(options, name) for name in OPTIONS})
    # A guide is passed on to others, who need not learn where its files are kept.
    local = [file for file in request.sources if "://" not in file.name]
    folder = os.path.commonpath([Path(file.name).absolute().parent for file in local] or [Path.cwd()])
    for file in local:
        file.name = Path(file.name).absolute().relative_to(folder).as_posix()
    for path, file in ((options.chords, request.chords), (options.recording, request.recording)):
        if path:
            file.CopyFrom(files.source(path))
            file.name = Path(file.name).name
    return connection.connect(options).make_guide(request)


def _reopened(file: File, given: int, options: argparse.Namespace) -> Guide:
    from ritornello.guide import saved

    try:
        if given > 1 or any(getattr(options, name) for name in ("chords", "recording", *OPTIONS) if name != "title"):
            raise RitornelloError("a saved guide is opened alone, with -o, --format or --title", Code.INVALID_OPTION)
        guide = saved.open_guide(messages.content(file))
    except RitornelloError as error:
        raise error.within(file.name) from None
    guide.title = options.title or guide.title
    return guide
