"""Recordings: sound → chroma → chords and bars; and following a chart or a score through them."""
