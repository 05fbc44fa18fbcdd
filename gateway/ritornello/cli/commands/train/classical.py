"""Fit the outline of the classical style, which finds a sonata's or a ternary form's parts from chords alone.

SONGS are JSON rows, saved guides or results, or folders of annotated chord files. Each movement needs an exposition
and a recapitulation, or an opening and a return. The weights start from theory, which the movements adjust. Rows
whose `split` is val are scored, and those of test are left out. Use the result with `--model FOLDER`.
"""

import argparse

from ritornello.cli import chord_training, training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    chord_training.add_options(parser)


def run(options: argparse.Namespace) -> int:
    from ritornello.segmentation.classical.method import ClassicalMethod
    from ritornello.segmentation.evaluation.corpus import in_split
    from ritornello.segmentation.evaluation.scoring import score
    from ritornello.segmentation.training.classical import train_outline

    (pieces, _), status = chord_training.read(options.songs)
    taught, held_out = in_split(pieces, "train"), [piece for piece in pieces if piece.split == "val"]
    with training.drafting(options, "classical") as folder:
        manifest = train_outline(taught, chord_training.run_of(options, folder, "classical", []))
    print(f"learnt from {manifest.parameters['movements']} of {len(taught)} movements")
    if held_out:
        method = ClassicalMethod.load(options.output)
        scores = score((piece, method.analyse(piece.chart).sections) for piece in held_out)
        figures = "pairwise F {pairwise_f}, label accuracy {label_accuracy}, boundary F {boundary_f_3s} within 3 beats"
        print(f"on {scores['songs']} movements held out: {figures.format(**scores)}")
    return status
