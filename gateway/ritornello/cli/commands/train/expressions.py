"""Bootstrap passage expressions from prose about music, under each of the paper's filters.

The filters use the word vectors and the labeled LDA in FOLDER, if it has them, and otherwise the shipped ones.
"""

import argparse

from ritornello.cli import prose_training, training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    prose_training.add_options(parser, "TEXTS", seeded=False)


def run(options: argparse.Namespace) -> None:
    from ritornello.alignment.options import FILTERS
    from ritornello.alignment.paper.expressions import KIND, NAME
    from ritornello.alignment.training.expressions import train

    manifest = prose_training.begin(options, NAME, KIND)
    with training.drafting(options, NAME) as folder:
        manifest = train(prose_training.paragraphs(options), folder, manifest)
    print(", ".join(f"{name} {manifest.scores[name]}" for name in FILTERS))
