"""Finds when each part of a chart or a score is played in a recording."""
