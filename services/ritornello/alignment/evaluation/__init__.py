"""Labelled movements, and scores against them. Serving never imports this."""
