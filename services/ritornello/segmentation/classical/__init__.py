"""The classical style: repeats folded → an outline from the chords → signs → the likeliest form, parts and themes."""
