"""Train the weights by which a guide puts sentences on bars.

WORKS are labelled descriptions, as in the project's data/works, whose movements name their scores or are songs. Those
with `split: val`, which the aligner has not learnt from, teach it to leave general commentary out.
Use the result with `ritornello guide --model FOLDER`.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ritornello.cli import training
from ritornello.inputs import files
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.models import Manifest, write_manifest
from ritornello.v1.common_pb2 import File
from ritornello.v1.guide_pb2 import Guide, GuideRequest

if TYPE_CHECKING:
    from ritornello.alignment.evaluation.works import Outline, Work
    from ritornello.guide.making.services import Services
    from ritornello.guide.placing.training import Example


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("works", nargs="+", type=Path, metavar="WORKS", help="files or folders")
    parser.add_argument("--scores", type=Path, required=True, metavar="FOLDER", help="the scores that they name")
    training.add_options(parser, seeded=False)


def run(options: argparse.Namespace) -> int:
    from ritornello.alignment.evaluation.works import is_work, read_work
    from ritornello.gateway import assembly
    from ritornello.guide.placing import placer
    from ritornello.guide.placing.training import train
    from ritornello.runtime.settings import load

    gateway = assembly.gateway(load())
    works = (read_work(path, None) for path in map(Path, files.expand(list(map(str, options.works)))) if is_work(path))
    splits: dict[str, list[Example]] = {"train": [], "val": []}
    for work in works:
        if work.split in splits:
            splits[work.split] += examples_of(work, options.scores, gateway)
    if not (examples := splits["train"]):
        raise RitornelloError("none of these works has a labelled page and its score")
    command, credits = training.provenance(options, "placer", options.works, ["--scores", "SCORES"])
    with training.drafting(options, placer.NAME) as folder:
        (folder / placer.NAME).mkdir(exist_ok=True)
        weights, scores = train(examples, splits["val"])._asdict(), {"movements": len(examples)}
        write_manifest(folder / placer.NAME, Manifest(placer.NAME, command, credits, [], weights, scores))
    return 0


def examples_of(work: "Work", scores: Path, gateway: "Services") -> Iterator["Example"]:
    """Each movement goes through the services as a user's would."""
    from ritornello.guide import making, messages, settling
    from ritornello.guide.placing.training import Example

    sources = [File(name=each.name, text=each.text) for each in work.descriptions]
    labels = {
        (each.name, sentence.text): label
        for each in work.descriptions
        for sentence, label in zip(each.sentences, each.labels, strict=True)
    }
    for number, outline in work.outlines.items():
        if not sources or not (chords := _music(outline, scores)):
            continue
        try:
            making.draft(guide := Guide(), GuideRequest(sources=sources, chords=chords, movement=number), gateway)
        except RitornelloError:
            continue
        settling.prepare(movement := messages.read(next(each for each in guide.movements if each.segmentation.chords)))
        found = ((ref, labels.get((movement.sources[ref[0]].name, movement[ref].text))) for ref in movement.refs())
        bars = {ref: label[1:] for ref, label in found if label and label.placed and label.movement == number}
        yield Example(movement, bars)


def _music(outline: "Outline", scores: Path) -> File | None:
    """For a song, a chart that has its headings and bars."""
    if outline.form == "song" and outline.stretches and outline.stretches[-1].last > 2 * len(outline.stretches):
        sections = (f"[{each.part}]\n{'| C ' * (each.last - each.first + 1)}|\n" for each in outline.stretches)
        return File(text="".join(sections))
    found = sorted(scores.glob(f"{outline.score}.*")) if outline.score else []
    return files.read(str(found[0])) if found else None
