"""Give the vectors of chords, words or sentences."""
