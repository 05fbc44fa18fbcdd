"""The `ritornello` command."""
