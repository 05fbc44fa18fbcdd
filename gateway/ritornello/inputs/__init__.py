"""The files and web pages that a user names. Servers never use this."""
