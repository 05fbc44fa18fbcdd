"""Made-up sound for the recogniser: chords as a lone player or a small band might play them, and what is no music."""

from collections.abc import Sequence

import numpy as np

from ritornello.music.harte import pitches
from ritornello.segmentation.audio.decoding import RATE
from ritornello.segmentation.audio.spectra import hertz
from ritornello.segmentation.chart import Chord

SCALE_STEPS = (-2, -1, 1, 2)


def played(chords: Sequence[Chord], random: np.random.Generator, beat: float) -> np.ndarray:
    """From the first chord's start. `beat` is in seconds."""
    origin = chords[0].start
    sound = np.zeros(round((chords[-1].end - origin + 3) * RATE), np.float32)
    voices, tuning = [_Voice(random) for _ in range(3)], random.uniform(-0.35, 0.35)
    broken, pulse, sung = random.random() < 0.5, beat / random.choice([0.5, 1, 2, 3, 4]), random.random() < 0.7

    def add(voice: int, pitch: int, start: float, length: float, loudness: float) -> None:
        note, first = voices[voice].note(pitch + tuning, min(length, 2.5)), round((start - origin) * RATE)
        sound[first : first + len(note)] += loudness * random.uniform(0.6, 1) * note

    for start, end, label, *_ in chords:
        if not (chord := pitches(label)):
            continue
        tones = sorted(52 + (note - 52) % 12 for note in chord.notes)
        add(0, 36 + (chord.bass - 36) % 12 + 12 * (random.random() < 0.2), start, end - start, 1.0)
        for step, onset in enumerate(np.arange(start, end - pulse / 2, pulse if broken else max(pulse, beat))):
            for pitch in [tones[step % len(tones)]] if broken else tones:
                add(1, pitch, onset, min(2 * max(pulse, beat), end - onset), 0.6)
            if sung and random.random() < 0.7:
                passing = random.choice(SCALE_STEPS) * (random.random() < 0.3)
                add(2, random.choice(tones) + 12 + passing, onset, pulse, 0.9)
    sound = sound[: round((chords[-1].end - origin) * RATE)]
    return sound + _noise(len(sound), random) * sound.std() * 10 ** random.uniform(-2.5, -0.5)


def unmusical(seconds: float, random: np.random.Generator) -> np.ndarray:
    """Hiss, applause or speech."""
    size, kind = round(seconds * RATE), random.integers(4)
    if kind == 0:
        return _noise(size, random)
    if kind == 1:
        claps = np.convolve(random.random(size) < random.uniform(10, 300) / RATE, np.exp(-np.arange(150) / 40), "same")
        return _noise(size, random) * claps.astype(np.float32)
    voice = 2 ** (random.uniform(6.4, 8) + random.uniform(0.06, 0.25) * _wandering(size, random.uniform(3, 8), random))
    phase, sound = 2 * np.pi * np.cumsum(voice) / RATE, np.zeros(size)
    formants = [centre * 2 ** (0.35 * _wandering(size, 7, random)) for centre in (500, 1500)]
    for partial in range(1, 16):
        resonance = sum(1 / (1 + np.square((partial * voice - formant) / 120)) for formant in formants)
        sound += np.sin(partial * phase) * (resonance + 0.15) / partial * (partial * voice < RATE / 2)
    syllables = (_wandering(size, 7, random) + 0.6).clip(0, 1) * (_wandering(size, 1, random) > -0.8)
    return (sound * syllables + _noise(size, random) * 10 ** random.uniform(-3, -1.5)).astype(np.float32)


class _Voice:
    def __init__(self, random: np.random.Generator) -> None:
        self._partials = random.uniform(0.3, 0.85) ** np.arange(8) * random.uniform(0.4, 1, 8)
        self._fading, self._notes = random.choice([0.2, 1, 2, 4]), dict[float, np.ndarray]()

    def note(self, pitch: float, seconds: float) -> np.ndarray:
        if pitch not in self._notes:
            times, frequencies = np.arange(3 * RATE, dtype=np.float32) / RATE, hertz(np.array(pitch)) * np.arange(1, 9)
            waves = np.sin(2 * np.pi * times[:, None] * frequencies.astype(np.float32))
            self._notes[pitch] = waves @ (self._partials * (frequencies < RATE / 2)) * np.exp(-self._fading * times)
        size = round(seconds * RATE) + RATE // 20
        return self._notes[pitch][:size] * np.minimum(np.arange(size, 0, -1) / (RATE // 20), 1)


def _noise(size: int, random: np.random.Generator) -> np.ndarray:
    noise = np.convolve(random.normal(size=size), random.uniform(0, 0.97) ** np.arange(40), "same")
    return (noise / noise.std()).astype(np.float32)


def _wandering(size: int, turns_a_second: float, random: np.random.Generator) -> np.ndarray:
    places = np.arange(size) * turns_a_second / RATE
    return np.interp(places, np.arange(int(places[-1]) + 2), random.normal(size=int(places[-1]) + 2))
