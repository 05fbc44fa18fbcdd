"""Small ensembles over signals made by hand: the method learnt-words, and the parts for the paper's methods."""
