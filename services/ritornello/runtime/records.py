"""Files of annotated data in JSON: one value, or one on each line."""

import json
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from ritornello.runtime.errors import Place, RitornelloError
from ritornello.runtime.text import decode

T = TypeVar("T")
VALUE = re.compile(r"\S")
SPLITS = {"training": "train", "validation": "val", "valid": "val", "dev": "val", "testing": "test"}


def split_named(name: object) -> str:
    """However it is spelt, or nothing for a record that names none."""
    folded = str(name or "").strip().lower()
    return SPLITS.get(folded, folded)


def read_records(file: Path, convert: Callable[[Any, int], Iterable[T]], wanted: str) -> list[T]:
    """`convert` gets each record and its line. `wanted` describes a record, for the error when one is otherwise."""
    found: list[T] = []
    line, start, end = 1, 0, 0
    try:
        text = decode(file.read_bytes())
        while value := VALUE.search(text, end):
            line += text.count("\n", start, start := value.start())
            saved, end = json.JSONDecoder().raw_decode(text, start)
            for record in saved if isinstance(saved, list) else [saved]:
                found += convert(record, line)
    except RitornelloError as error:
        raise RitornelloError(error.message, error.code, Place(str(file), line)) from None
    except OSError as error:
        raise RitornelloError((error.strerror or "cannot be read").lower(), place=Place(str(file))) from None
    except json.JSONDecodeError as error:
        raise RitornelloError(f"not valid JSON: {error.msg.lower()}", place=Place(str(file), error.lineno)) from None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise RitornelloError(f"expected {wanted}", place=Place(str(file), line)) from None
    return found
