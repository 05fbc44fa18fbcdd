"""Score a method, or another tool, on annotated data."""
