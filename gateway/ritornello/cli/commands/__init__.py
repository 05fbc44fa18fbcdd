"""A module for each command, with `add_arguments(parser)` and `run(options)`; a package for each group of commands."""
