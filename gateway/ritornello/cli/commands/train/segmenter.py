"""Train a song segmenter on annotated songs.

SONGS are JSON rows, saved guides or results, or folders of annotated chord files. The default method starts from
the shipped model, so a few songs are enough. Use the result with `--model FOLDER`.
"""

import argparse

from ritornello.cli import chord_training, training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    chord_training.add_options(parser, adapts=True)
    parser.add_argument("--method", default="", metavar="NAME", help="default, or one of the paper's LSTMs")


def run(options: argparse.Namespace) -> int:
    from ritornello.runtime.errors import choose
    from ritornello.segmentation.evaluation.corpus import in_split
    from ritornello.segmentation.methods import NETWORKS

    name = choose("method", options.method, NETWORKS)
    corpus, status = chord_training.read(options.songs)
    more = ["--method", name, *["--from-scratch"] * options.from_scratch]

    from ritornello.segmentation.training.segmenter import train_segmenter

    with training.drafting(options, name) as folder:
        run = chord_training.run_of(options, folder, "segmenter", more)
        manifest = train_segmenter(name, corpus.pieces, run, from_scratch=options.from_scratch)
    print(f"{len(in_split(corpus.pieces, 'train'))} of {len(corpus.pieces)} songs were for training")
    if scores := manifest.scores.get("val"):
        figures = "pairwise F {pairwise_f}, label accuracy {label_accuracy}, boundary F {boundary_f}"
        print(f"on {scores['songs']} songs held out: {figures.format(**scores)}")
    return status
