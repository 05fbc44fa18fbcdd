"""Types of command-line arguments."""

import argparse
from typing import Any

from ritornello.inputs import files


def whole(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**31 - 1}")
    return int(text)


class Paths(argparse.Action):
    """Paths, of the argument's type, among which there may be patterns."""

    def __call__(
        self, parser: argparse.ArgumentParser, options: argparse.Namespace, values: Any, _: Any = None
    ) -> None:
        kind: Any = self.type or str
        setattr(options, self.dest, [kind(path) for path in files.matching(values)])
