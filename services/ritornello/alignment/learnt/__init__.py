"""The learnt aligner: signals for each pair of sentences, weighed in the light of their order."""
