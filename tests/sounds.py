"""Recordings of our own making."""

import functools
import io

import av
import numpy as np

from ritornello.music.chord_spellings import to_harte
from ritornello.segmentation.audio.decoding import RATE
from ritornello.segmentation.chart import Chord
from ritornello.segmentation.training import synthesis

BAR = 2.0
VERSE, CHORUS = "C Am F G C Am Dm G", "F G Em Am F G C C"
CODECS = {"wav": "pcm_s16le", "flac": "flac", "mp3": "libmp3lame", "ipod": "aac", "ogg": "libopus"}


@functools.cache
def played(chords, seed=1):
    """A chord to a bar."""
    bars = [Chord(at * BAR, (at + 1) * BAR, to_harte(name)) for at, name in enumerate(chords.split())]
    return synthesis.played(bars, np.random.default_rng(seed), BAR / 4)


def encoded(samples, format="wav", rate=24_000, speed=1.0, **tags):
    file = io.BytesIO()
    with av.open(file, "w", format) as container:
        container.metadata.update(tags)
        stream = container.add_stream(CODECS[format], rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(
            (0.7 * samples / (np.abs(samples).max() or 1)).astype("f4")[None], "flt", "mono"
        )
        frame.sample_rate = round(RATE * speed)
        for each in (frame, None):
            container.mux(stream.encode(each))
    return file.getvalue()
