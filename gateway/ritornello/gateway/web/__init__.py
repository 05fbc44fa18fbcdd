"""The web page, and the rendering that it shares with a saved guide."""
