"""Builds the collector's two models from books, labelled paragraphs and works whose places in the books are known."""
