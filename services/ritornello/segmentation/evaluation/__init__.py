"""Scoring sections against annotations."""
