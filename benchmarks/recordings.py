"""Recordings beside the peers. Each side starts from the sound file."""

from collections.abc import Iterator
from pathlib import Path

import librosa
import pandas as pd
from chord_extractor.extractors import Chordino
from synctoolbox.dtw.mrmsdtw import sync_via_mrmsdtw
from synctoolbox.feature.chroma import pitch_to_chroma, quantize_chroma
from synctoolbox.feature.csv_tools import df_to_pitch_features, df_to_pitch_onset_features
from synctoolbox.feature.dlnco import pitch_onset_features_to_DLNCO
from synctoolbox.feature.pitch import audio_to_pitch_features
from synctoolbox.feature.pitch_onset import audio_to_pitch_onset_features

from benchmarks.inputs import Inputs
from benchmarks.measuring import HEADER, Table, compared, race
from ritornello.api import Ritornello
from ritornello.segmentation.readers import read_charts

RATE, FRAMES_A_SECOND, SECONDS_A_QUARTER = 22_050, 50, 0.6


def tables(inputs: Inputs) -> Iterator[Table]:
    local, chordino = Ritornello(), Chordino(roll_on=1)
    songs = race([local.segment, lambda song: chordino.extract(str(song))], inputs.recorded_songs, rounds=1)
    notes = {sound: _notes(sound.with_suffix(".mxl")) for sound in inputs.performances}
    rivals = [
        lambda sound: local.segment(sound.with_suffix(".mxl"), recording=sound),
        lambda sound: _synced(notes[sound], sound),
    ]
    rows = [
        compared("A song's chords, bars and sections", "Chordino, for the chords", *songs),
        compared("Following a score", "synctoolbox, given the notes", *race(rivals, inputs.performances, rounds=1)),
    ]
    yield Table("Recordings", HEADER, rows)


def _notes(score: Path) -> pd.DataFrame:
    notation = read_charts(score.read_bytes())[0].notation
    rows = [
        ((start + offset) * SECONDS_A_QUARTER, length * SECONDS_A_QUARTER, pitch, 0.6, "piano")
        for start, played in zip(notation.starts, notation.order, strict=False)
        for measure, offset, length, pitch, _ in notation.score.notes
        if measure == played
    ]
    return pd.DataFrame(rows, columns=["start", "duration", "pitch", "velocity", "instrument"])


def _synced(notes: pd.DataFrame, sound: Path) -> object:
    """As in its own notebook on aligning audio to a score."""
    samples = librosa.load(sound, sr=RATE)[0]
    heard = quantize_chroma(pitch_to_chroma(audio_to_pitch_features(samples, RATE, FRAMES_A_SECOND)))
    written = quantize_chroma(pitch_to_chroma(df_to_pitch_features(notes, FRAMES_A_SECOND)))
    onsets = [
        pitch_onset_features_to_DLNCO(peaks, feature_rate=FRAMES_A_SECOND, feature_sequence_length=chroma.shape[1])
        for peaks, chroma in (
            (audio_to_pitch_onset_features(samples, RATE), heard),
            (df_to_pitch_onset_features(notes), written),
        )
    ]
    return sync_via_mrmsdtw(heard, written, *onsets, input_feature_rate=FRAMES_A_SECOND)
