"""The default method for songs: chords → steps → features → network → sections."""
