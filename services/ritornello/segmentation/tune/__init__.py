"""Standards, blues, folk tunes and hymns: bars → all the usual ways to cut and letter them → the likeliest."""
