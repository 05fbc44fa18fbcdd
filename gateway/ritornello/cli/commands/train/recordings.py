"""Train the two networks that read recordings: the recogniser of chords and bars, and the finder of sections.

SONGS are as for `train segmenter`, with their chords timed in seconds. The folder of recordings has sound, or Sonic
Annotator's chroma, under the same names. Training starts from the shipped models. Use them with `--model FOLDER`.
"""

import argparse
from pathlib import Path

from ritornello.cli import chord_training, training

NAMES = ("recogniser", "recordings")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    chord_training.add_options(parser, adapts=True)
    parser.add_argument("--recordings", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--only", choices=NAMES, help="train just one of the two")


def run(options: argparse.Namespace) -> int:
    from ritornello.segmentation.evaluation.corpus import in_split
    from ritornello.segmentation.evaluation.recordings import with_recordings
    from ritornello.segmentation.training.recogniser import train_recogniser
    from ritornello.segmentation.training.recordings import train_sections

    corpus, status = chord_training.read(options.songs)
    recordings = with_recordings(in_split(corpus.pieces, "train"), options.recordings)
    trainers = dict(zip(NAMES, (train_recogniser, train_sections), strict=True))
    names, more = [options.only] if options.only else NAMES, ["--recordings", "RECORDINGS"]
    with training.drafting(options, *names) as folder:
        run = chord_training.run_of(options, folder, "recordings", more + ["--from-scratch"] * options.from_scratch)
        for name in names:
            trainers[name](recordings, run, from_scratch=options.from_scratch)
    print(f"learnt from {len(recordings)} recordings")
    return status
