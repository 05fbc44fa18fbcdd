"""Rebuilds the word vectors, the passage expressions and the aligner. Serving never imports this."""
