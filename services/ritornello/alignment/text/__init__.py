"""What a sentence says: its words and its musical facts."""
