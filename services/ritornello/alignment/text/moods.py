"""How loud, how bright and how late the music is that a sentence tells of.

One author's "fortissimo" is another's "storm". The seed words reach all others through the word vectors.
"""

from collections.abc import Sequence

import numpy as np

from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.runtime.numerics import unit

# Each group of words pulls along the axes of energy, brightness, lateness and weight of sound.
GROUPS = {
    "stormy furious wild violent tumult agitated fierce rage fury tempest turbulent frenzy savage storm": (1, -1, 0, 0),
    "calm quiet peaceful tranquil serene peace repose placid rest stillness soothing": (-1, 0, 0, 0),
    "loud fortissimo crash thunder blast mighty tremendous force ff full power": (1, 0, 0, 1),
    "soft softly pianissimo faint whisper hushed muted delicate pp distant": (-1, 0, 0, 0),
    "quick fast rapid rushing allegro presto vivace lively swift speed animated": (1, 0, 0, 0),
    "slow slowly adagio largo andante lento sustained broad": (-1, 0, 0, 0),
    "joyous merry gay jubilant cheerful happy joy festive gaiety rejoicing bright": (0, 1, 0, 0),
    "sad mournful grief lament sorrow melancholy plaintive sigh wail despair anguish pain suffering": (0, -1, 0, 0),
    "triumphant triumph victory glory exultant majestic splendor grand glorious heroic apotheosis": (1, 1, 0, 1),
    "dark gloomy sombre ominous sinister mysterious threatening terror dread weird gloom": (0, -1, 0, 0),
    "love tender sweet lovely lyric passionate longing yearning amorous beautiful song cantabile": (-1, 1, 0, 0),
    "playful humorous mocking grotesque sportive laughter capricious jest ironical scherzando": (0, 1, 0, -1),
    "heaven celestial angels ethereal light vision radiant divine": (-1, 1, 0, 0),
    "battle war conflict struggle strife fight martial march enemy": (1, -1, 0, 0),
    "death dies funeral grave dirge fate doom": (0, -1, 0, 0),
    "dance waltz rhythm dancing peasants revel": (0, 1, 0, 0),
    "fades vanishes dying subsides away disappears ends silence": (-1, 0, 0.5, 0),
    "rises grows crescendo climax mounting increasing swells culminates": (1, 0, 0, 0),
    "begins opens opening introduction beginning first": (0, 0, -1, 0),
    "returns again repeated reappears return once": (0, 0, 0.5, 0),
    "close end final coda conclusion last": (0, 0, 1, 0),
    "trumpets trombones brass horns fanfare drums solemn": (0, 0, 0, 1),
    "flute oboe clarinet violin harp graceful delicate": (0, 0, 0, -1),
}
UNRELATED = 0.35
"""A word no nearer than this to a group has none of its mood."""
SEED = 0.7


class Moods:
    def __init__(self, vectors: WordVectors) -> None:
        seeds = [vectors.find(group.split()) for group in GROUPS]
        centres = unit(np.array([vectors.directions[rows].sum(axis=0) for rows in seeds]))
        nearness = vectors.directions @ centres.T
        for group, rows in enumerate(seeds):
            nearness[rows, group] = np.maximum(nearness[rows, group], SEED)
        self._strengths = np.maximum(nearness - UNRELATED, 0) ** 2
        self._pulls = np.array(list(GROUPS.values()), dtype=np.float32)
        up, down = np.maximum(self._pulls, 0), np.maximum(-self._pulls, 0)
        self._axes = 5 * unit((up / up.sum(axis=0) - down / down.sum(axis=0)).T @ centres).T

    def of(self, rows: np.ndarray, starts: Sequence[int], gists: np.ndarray) -> np.ndarray:
        """Each axis twice for each sentence: by its telling words, whose `rows` begin at `starts`, and by its gist."""
        strengths = np.sqrt(np.add.reduceat(self._strengths[rows], starts))
        return np.hstack([np.tanh(strengths @ self._pulls), gists @ self._axes])
