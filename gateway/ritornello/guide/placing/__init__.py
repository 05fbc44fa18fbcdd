"""Puts sentences on the music. Each author's account is a chain over the bars, whose weights are learnt."""
