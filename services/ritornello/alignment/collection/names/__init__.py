"""The names of works and composers: as a user types them, as books print them, and which mean the same."""
