"""Converters from the public sets to the rows that the shipped models learn from."""
