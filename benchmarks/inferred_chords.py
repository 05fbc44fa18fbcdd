"""How well chords worked out from notes agree with the Roman-numeral analyses in music21's corpus.

    python benchmarks/inferred_chords.py [--part tuning]

The weights were chosen on the `tuning` part: chorales 1 to 10 and the third book of madrigals.
"""

import argparse
import importlib.util
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import mir_eval
import numpy as np

from ritornello.music.harte import pitches
from ritornello.segmentation.harmony.chords_from_notes import infer
from ritornello.segmentation.readers import musicxml, romantext
from ritornello.segmentation.readers.notation.score import Score, Symbol

CORPUS = Path(importlib.util.find_spec("music21").origin).parent / "corpus"
MEASURES = {"Root": "root", "Triad": "triads", "With seventh": "tetrads", "Triad and bass": "triads_inv"}
STEP = 0.5
MATCHING = 0.75
"""Where fewer of a score's notes belong to the analyst's chords, the two differ in key or in bar numbers."""


def pairs(part: str) -> Iterator[tuple[str, Path, Path]]:
    """The kind of piece, its score and its analysis."""
    for number, analysis in enumerate(sorted(CORPUS.glob("bach/choraleAnalyses/*.rntxt")), 1):
        bwv = re.sub(r"\(.*\)|s$", "", re.search(r"BWV: (\S+)", analysis.read_text("latin-1"))[1])
        if (number <= 10) == (part == "tuning"):
            yield "Bach chorales", min(CORPUS.glob(f"bach/bwv{bwv}[.-]*xl")), analysis
    for analysis in sorted(CORPUS.glob("monteverdi/*.rntxt")):
        if analysis.name.startswith("madrigal.3.") == (part == "tuning"):
            yield "Monteverdi madrigals", analysis.with_suffix(".mxl"), analysis


def sample(score: Score, symbols: list[list[Symbol]]) -> dict[tuple[int, float], tuple[str, int, float]]:
    """For each bar number and eighth note in it, the chord in force, and the measure and offset that it falls at."""
    samples, elapsed, label = {}, defaultdict(float), "N"
    for index, (measure, changes) in enumerate(zip(score.measures, symbols, strict=True)):
        labels, offsets = [label, *(change.spelling for change in changes)], [change.offset for change in changes]
        for offset in np.arange(0, measure.length, STEP):
            samples[measure.number, elapsed[measure.number] + offset] = (
                labels[bisect_right(offsets, offset)],
                index,
                offset,
            )
        elapsed[measure.number] += measure.length
        label = labels[-1]
    return samples


def reference(score: Score, analysis: Score) -> dict[tuple[int, float], str] | None:
    """The analyst's chord at each sample of the score, or None if the analysis is of another edition."""
    analysed = sample(analysis, [measure.symbols for measure in analysis.measures])
    notes = defaultdict(list)
    for note in score.notes:
        notes[note.measure].append(note)
    chords, fits = {}, []
    for place, (_, index, offset) in sample(score, [[] for _ in score.measures]).items():
        if place in analysed and (chord := pitches(analysed[place][0])):
            chords[place] = analysed[place][0]
            fits += [
                note.pitch % 12 in chord.notes for note in notes[index] if 0 <= offset - note.offset < note.duration
            ]
    return chords if fits and np.mean(fits) >= MATCHING else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=["report", "tuning"], default="report")
    agreement, passed_over = defaultdict(list), []
    for kind, score_path, analysis_path in pairs(parser.parse_args().part):
        score = next(musicxml.read(score_path.read_bytes()))()
        chords = reference(score, next(romantext.read(analysis_path.read_bytes()))())
        if chords is None:
            passed_over.append(analysis_path.stem)
            continue
        found = sample(score, infer(score))
        both = list(chords.values()), [found[place][0] for place in chords]
        scores = [getattr(mir_eval.chord, measure)(*both) for measure in MEASURES.values()]
        agreement[kind].append([values[values >= 0].mean() for values in scores])
    print("| Pieces |", " | ".join(MEASURES), "|\n" + "|---" * (1 + len(MEASURES)) + "|")
    for kind, rows in agreement.items():
        print(f"| {len(rows)} {kind} |", " | ".join(f"{mean:.3f}" for mean in np.mean(rows, axis=0)), "|")
    print("Passed over, as score and analysis do not match:", ", ".join(passed_over) or "none")


if __name__ == "__main__":
    main()
