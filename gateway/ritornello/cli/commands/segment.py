"""Find the form of songs or movements, and name their sections.

Reads chord sheets, bar charts, ChordPro, iReal Pro, .lab, CSV, JAMS, MusicXML, ABC, RomanText and MIDI, and recordings
as MP3, M4A, WAV, FLAC, Ogg, Opus or Sonic Annotator's chroma, whatever the file is called.
"""

import argparse

from ritornello.cli import connection, output
from ritornello.cli.arguments import whole
from ritornello.cli.batches import Batches
from ritornello.cli.tables import sections
from ritornello.exports import Format
from ritornello.inputs import files
from ritornello.v1.segmentation_pb2 import Segmentation, SegmentBatchRequest, SegmentRequest

CHART = "chart"
STYLES = ("song", "pop", "tune", "classical")
METHODS = """the paper's pitchclass2vec, word2vec, fasttext, pitchclass2vec-word2vec or pitchclass2vec-fasttext, or its
baselines form-raw, form-simple, random or template"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a file, a folder of them, or - for standard input")
    parser.add_argument("--recording", metavar="FILE", help="follow the chart or the score through this recording")
    parser.add_argument("--style", choices=STYLES, help="by default chosen from the piece; a song is pop or a tune")
    parser.add_argument("--method", metavar="NAME", help=f"instead of the default: {METHODS}")
    parser.add_argument("--unit", choices=["seconds", "beats", "quarters"], help="of bare numbers (default: seconds)")
    parser.add_argument("--roman", action="store_true", help="add Roman numerals")
    parser.add_argument(
        "--use-headings", action=argparse.BooleanOptionalAction, help="keep the chart's own, as is the default"
    )
    parser.add_argument("--piece", type=whole, metavar="N", help="only that piece of a collection")
    output.add_options(
        parser, "lab, chord-lab, jams, csv, audacity, svg, png, svg-matrix, png-matrix, chart (to play from)"
    )
    connection.add_options(parser)


def run(options: argparse.Namespace) -> int:
    paths, gateway = files.expand(options.files), connection.connect(options)
    chosen = {name: vars(options)[name] for name in ("style", "method", "unit", "roman", "use_headings", "piece")}
    own: dict[str, Format] = {
        output.TABLE: Format(".txt", "text/plain", sections.table),
        CHART: Format("", "text/plain", _with_headings),
    }
    chosen["recording"] = files.read(options.recording) if options.recording else None
    out = output.Output(options, Segmentation, own, [*paths, *filter(None, [options.recording])])
    batches = Batches(lambda requests: gateway.segment_batch(SegmentBatchRequest(requests=requests)), size=64)

    def request_for(path: str) -> SegmentRequest:
        return SegmentRequest(file=files.read(path), **chosen)

    with out:
        for path, request, results in batches.answers(paths, request_for, "Segmenting"):
            for warning in (warning for result in results for warning in result.warnings):
                batches.report(warning)
            for each in [(request.file.content, results)] if options.format == CHART else results:
                several = len(paths) > 1 or (len(results) > 1 and options.format != CHART)
                with batches.reporting(request.file.name):
                    out.write(each, path, several=several)
    return batches.status


def _with_headings(chart: tuple[bytes, list[Segmentation]]) -> bytes:
    """A typed chart keeps its very bytes."""
    from ritornello.exports import charts

    original, songs = chart
    return charts.with_headings(original, *songs) if songs[0].sheet else b"\n".join(map(charts.to_chart, songs))
