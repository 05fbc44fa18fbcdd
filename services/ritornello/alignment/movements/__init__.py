"""Which movement each sentence is about, found for all the texts about a work together."""
