"""Chords and keys: their spellings, notes and functions."""
