"""Segment a song and a sonata movement, and align three descriptions of that movement."""

import argparse

from ritornello.cli import connection, terminal, writing
from ritornello.cli.tables import sections, side_by_side
from ritornello.gateway.examples import example
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.v1.alignment_pb2 import AlignRequest
from ritornello.v1.segmentation_pb2 import SegmentRequest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    connection.add_options(parser)


def run(options: argparse.Namespace) -> None:
    gateway, song, sonata = connection.connect(options), example("song"), example("k545")
    _show("The sections of a song", sections.table(gateway.segment(SegmentRequest(file=song.chords))))
    form = gateway.segment(SegmentRequest(file=sonata.chords, style="classical"))
    _show("The form of the first movement of Mozart's K. 545", sections.table(form))
    try:
        alignment = gateway.align(AlignRequest(sources=sonata.sources))
    except RitornelloError as error:
        if error.code != Code.MODEL_MISSING:
            raise
        terminal.report(error)
        alignment = gateway.align(AlignRequest(sources=sonata.sources, method="learnt-words"))
    _show("Three descriptions of that movement, side by side", side_by_side.table(alignment))
    print("Next: `ritornello serve` opens all this in a browser, and `ritornello --help` lists the commands.")


def _show(title: str, table: bytes) -> None:
    writing.show(f"{title}\n{'=' * len(title)}\n".encode() + table + b"\n")
