"""Annotated pieces with their recordings."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ritornello.music.harte import NO_CHORD, pitches
from ritornello.runtime.errors import Place, RitornelloError
from ritornello.runtime.sound import is_recording
from ritornello.segmentation.audio.chroma import STEP, Chroma
from ritornello.segmentation.audio.recording import Recording
from ritornello.segmentation.chart import Chord, Section
from ritornello.segmentation.evaluation.corpus import Piece
from ritornello.segmentation.segmenter import Segmenter, Wish

PACKING = 14
"""In a .npz file, the array `chroma` has a byte for each value: its square root times this."""


class Recorded(NamedTuple):
    piece: Piece
    chroma: Chroma


def with_recordings(pieces: Sequence[Piece], folder: Path) -> list[Recorded]:
    """Those timed pieces for which the folder has sound or chroma of the same name."""
    files: dict[str, list[Path]] = {}
    for file in sorted(filter(Path.is_file, folder.rglob("[!.]*"))):
        for name in {file.relative_to(folder).with_suffix("").as_posix(), file.stem, file.parent.name}:
            files.setdefault(name, []).append(file)
    timed = (piece for piece in pieces if piece.chart.unit == "seconds")
    found = [Recorded(piece, own) for piece in timed if (own := next(_chroma_in(files.get(piece.name, [])), None))]
    if not found:
        message = "no recording here has the name of an annotated piece whose chords are timed in seconds"
        raise RitornelloError(message, place=Place(str(folder)))
    return found


def heard_by(segmenter: Segmenter, wish: Wish, recorded: Recorded) -> tuple[list[Section], float]:
    """The sections within the annotated time, and the share of its major, minor and silent time that is heard right."""
    truth = recorded.piece.chart.chords
    start, end = truth[0].start, truth[-1].end
    try:
        ear = segmenter.ear(recorded.chroma)
        sections = segmenter.analyse_recording(wish, ear).sections
    except RitornelloError:
        return [Section(start, end, "other", "A")], 0.0
    times = np.arange(start, end, STEP)
    wanted, found = _triads_at(truth, times), _triads_at(ear.chart.chords, times)
    cut = (each._replace(start=max(each.start, start), end=min(each.end, end)) for each in sections)
    return [each for each in cut if each.start < each.end], float((wanted == found)[wanted >= 0].mean())


def _triads_at(chords: Sequence[Chord], times: np.ndarray) -> np.ndarray:
    """-1 where the chord is neither major nor minor nor none."""

    def triad(label: str) -> int:
        if not (chord := pitches(label)):
            return 24 if label == NO_CHORD else -1
        has = {(note - chord.root) % 12 for note in chord.notes}
        return chord.root if {4, 7} <= has else chord.root + 12 if {3, 7} <= has else -1

    triads = np.array([24, *(triad(chord.label) for chord in chords), 24])
    return triads[np.searchsorted([chords[0].start, *(chord.end for chord in chords)], times, "right")]


def _chroma_in(files: Sequence[Path]) -> Iterator[Chroma]:
    for file in files:
        try:
            if file.suffix == ".npz" and "chroma" in (arrays := np.load(file)):
                rows = np.square(arrays["chroma"] / np.float32(PACKING))
                yield Chroma(rows, len(rows) * STEP)
            elif is_recording(content := file.read_bytes()):
                yield Recording(content).chroma
        except RitornelloError as error:
            raise error.within(str(file)) from None
