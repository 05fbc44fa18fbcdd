"""Train the aligner on movements whose sentences are linked.

MOVEMENTS are JSON rows, saved guides, corrected results of `ritornello align --format json`, or labelled works such
as the project's own. Those whose `split` is not train are left out. Training starts from the shipped models, so one
movement is enough. Use the result with `--model FOLDER`.
"""

import argparse

from ritornello.cli import prose_training, terminal, training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    prose_training.add_options(parser, "MOVEMENTS")
    prose_training.add_books(parser)
    parser.add_argument(
        "--from-scratch",
        action="store_true",
        help="start from nothing, with any word vectors and expressions in FOLDER; whole works teach finding movements",
    )
    parser.add_argument(
        "--tune-encoder", action="store_true", help="also tune the sentence encoder, from a download; takes far longer"
    )


def run(options: argparse.Namespace) -> None:
    from ritornello.alignment.evaluation.corpus import read_corpus
    from ritornello.alignment.training.aligner import Training

    corpus = read_corpus(options.inputs, "train", options.books)
    more = ["--books", "BOOKS"] * bool(options.books) + ["--from-scratch"] * options.from_scratch
    manifest = prose_training.begin(options, "aligner", "", more + ["--tune-encoder"] * options.tune_encoder)
    job = Training(corpus, manifest, options.from_scratch, options.tune_encoder, options.seed, terminal.progress)
    with training.drafting(options, *job.names) as folder:
        job.run(folder)
    print(", ".join(f"{name}: {count}" for name, count in job.manifest.scores.items()))
