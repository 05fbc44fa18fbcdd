"""Train the aligner on movements whose sentences are linked.

MOVEMENTS are JSON rows, saved guides, or corrected results of `ritornello align --format json`. Rows whose `split`
is not train are left out. Training starts from the shipped aligner, so one movement is enough. Use the result with
`--model FOLDER`.
"""

import argparse

from ritornello.cli import prose_training, training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    prose_training.add_options(parser, "MOVEMENTS")
    parser.add_argument(
        "--from-scratch",
        action="store_true",
        help="start from nothing, with any word vectors and expressions in FOLDER",
    )


def run(options: argparse.Namespace) -> None:
    from ritornello.alignment.evaluation.movements import read_movements
    from ritornello.alignment.learnt.model import KIND, NAME
    from ritornello.alignment.methods import Models
    from ritornello.alignment.training.aligner import train
    from ritornello.runtime import settings
    from ritornello.runtime.cache import Cache, Memory
    from ritornello.runtime.limits import MB

    movements = read_movements(options.inputs, "train")
    more = ["--from-scratch"] * options.from_scratch
    manifest = prose_training.begin(options, NAME, KIND, more)
    with training.drafting(options, NAME) as folder:
        models = Models(Cache(Memory(512 * MB)), folder, settings.load().encoder)
        train(movements, models, folder / NAME, manifest, from_scratch=options.from_scratch, seed=options.seed)
    print(f"movements: {len(movements)}, links: {sum(len(movement.links) for movement in movements)}")
