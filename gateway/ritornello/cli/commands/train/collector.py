"""Fit the collector and its labeled LDA to books in which some works and paragraphs are labelled.

WORKS has a JSON object on each line: a work's `name`, the `ranges` ([book, first line, last line]) where the books
discuss it, and the `sentences` that describe its music. Rows whose `split` is not train are left out.
Use the result with `--model FOLDER`.
"""

import argparse
from pathlib import Path

from ritornello.cli import training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("works", type=Path, metavar="WORKS", help="the works, as JSON lines")
    parser.add_argument("books", type=Path, metavar="BOOKS", help="the folder of .txt books that they refer to")
    parser.add_argument("--paragraphs", type=Path, metavar="CSV", help="rows of book, first line, last line, classes")
    training.add_options(parser, seeded=False)


def run(options: argparse.Namespace) -> None:
    from ritornello.alignment.evaluation.books import PARAGRAPHS, Books, read_works
    from ritornello.alignment.training import collector

    books = Books(options.books)
    works = read_works(options.works, "train", books)
    labels = ["--paragraphs", options.paragraphs.name] if options.paragraphs else []
    command, data = training.provenance(options, "collector", [options.works, options.books], labels)
    with training.drafting(options, "lda", "collector") as folder:
        collector.train(books, works, options.paragraphs or PARAGRAPHS, folder, command, data)
