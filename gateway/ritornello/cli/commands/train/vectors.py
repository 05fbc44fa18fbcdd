"""Train word vectors on books or other prose about music.

The paper's methods and `embed words` use them with `--model FOLDER`. The learnt methods do so once
`ritornello train aligner --from-scratch` has written to the same folder.
"""

import argparse

from ritornello.cli import prose_training, training
from ritornello.cli.arguments import whole


def add_arguments(parser: argparse.ArgumentParser) -> None:
    prose_training.add_options(parser, "TEXTS")
    parser.add_argument("--epochs", type=whole, default=8, metavar="N", help="passes (default: 8)")


def run(options: argparse.Namespace) -> None:
    from ritornello.alignment.embeddings.vectors import KIND, NAME
    from ritornello.alignment.training.vectors import train

    epochs = max(options.epochs, 1)
    manifest = prose_training.begin(options, NAME, KIND, ["--epochs", epochs])
    with training.drafting(options, NAME) as folder:
        manifest = train(prose_training.paragraphs(options), folder / NAME, manifest, epochs=epochs, seed=options.seed)
    print(f"{manifest.scores['words']:,} words")
