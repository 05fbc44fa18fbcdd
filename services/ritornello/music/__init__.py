"""One definition of each musical term, for every reader, sentence and correction."""
