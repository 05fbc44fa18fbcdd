"""Chart → chords → features → network → sections."""
