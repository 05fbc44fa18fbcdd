"""Linking by a language model that the user names. It sees numbered sentences, and answers with numbers."""
