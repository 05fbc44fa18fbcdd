"""Learning segmenters and chord embeddings from annotated songs."""
