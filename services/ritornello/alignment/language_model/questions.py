"""What the model is asked, and what counts as an answer."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import orjson

from ritornello.alignment.readers.blocks import Sentence
from ritornello.alignment.results import parts
from ritornello.alignment.results.findings import Ref
from ritornello.alignment.text.reading import MOST_CHARACTERS

T = TypeVar("T")
MOMENTS, MOVEMENTS = (
    Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("moments.txt", "movements.txt")
)
MOST_MOVEMENTS, MOST_IN_A_MOMENT = 99, 24


class Moment(NamedTuple):
    part: str
    name: str
    sentences: list[Ref]


class Movement(NamedTuple):
    form: str
    moments: list[Moment]


class Question(NamedTuple, Generic[T]):
    prompt: str
    schema: dict[str, Any]
    read: Callable[[Any], T]
    """From an answer that fits the schema."""

    def understand(self, reply: str) -> T:
        """Raises ValueError, in words that quote nothing of the reply."""
        said = reply.rpartition("</think>")[2]
        try:
            answer = orjson.loads(said[said.find("{") : said.rfind("}") + 1])
        except orjson.JSONDecodeError:
            raise ValueError("it is not a JSON object") from None
        _check(answer, self.schema, "the answer")
        return self.read(answer)


def moments(sentences: Mapping[Ref, Sentence]) -> Question[dict[int, Movement]]:
    refs = list(sentences)
    listed = _list(_number(1, len(refs)), min(MOST_IN_A_MOMENT, len(refs)))
    moment = _object(part=_choice(parts.STAGES), name=_choice(parts.NAMES), sentences=listed)
    movement = _object(number=_number(1, MOST_MOVEMENTS), form=_choice(parts.FORMS), moments=_list(moment, len(refs)))

    def read(answer: Any) -> dict[int, Movement]:
        found: dict[int, Movement] = {}
        for each in answer["movements"]:
            own = found.setdefault(each["number"], Movement(each["form"], [])).moments
            own += (
                Moment(one["part"], one["name"], sorted({refs[number - 1] for number in one["sentences"]}))
                for one in each["moments"]
            )
        return found

    schema = _object(movements=_list(movement, min(MOST_MOVEMENTS, len(refs))))
    return Question(f"{_numbered(sentences)}\n\n{MOMENTS}", schema, read)


def movements(sentences: Mapping[Ref, Sentence], before: int) -> Question[list[int]]:
    """`before` is the movement in hand where these sentences of one source begin."""

    def read(answer: Any) -> list[int]:
        changes, numbers = {each["sentence"]: each["movement"] for each in answer["changes"]}, [before]
        for number in range(1, len(sentences) + 1):
            numbers.append(changes.get(number, numbers[-1]))
        return numbers[1:]

    change = _object(sentence=_number(1, len(sentences)), movement=_number(1, MOST_MOVEMENTS))
    earlier = f"\nThe text just before these sentences was about movement {before}.\n" * bool(before)
    return Question(
        f"{_numbered(sentences)}\n\n{MOVEMENTS}{earlier}", _object(changes=_list(change, len(sentences))), read
    )


def _numbered(sentences: Mapping[Ref, Sentence]) -> str:
    """Each sentence is a quoted string on one line, so that none can pass for another, or for the instructions."""
    lines, sources = [], list[int]()
    for number, (ref, sentence) in enumerate(sentences.items(), 1):
        if ref.source not in sources:
            sources.append(ref.source)
            lines.append(f"\nSOURCE {len(sources)}")
        quoted = orjson.dumps(" ".join(sentence.text[:MOST_CHARACTERS].split())).decode()
        lines.append(f"{number} {'heading ' * sentence.heading}{quoted}")
    return "\n".join(lines).strip()


def _object(**fields: Any) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _list(items: dict[str, Any], most: int) -> dict[str, Any]:
    return {"type": "array", "items": items, "maxItems": most}


def _number(least: int, most: int) -> dict[str, Any]:
    return {"type": "integer", "minimum": least, "maximum": most}


def _choice(choices: Iterable[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(choices)}


def _check(value: Any, schema: dict[str, Any], name: str) -> None:
    match schema:
        case {"properties": fields}:
            if not (isinstance(value, dict) and value.keys() >= fields.keys()):
                raise ValueError(f"{name} must be an object with {', '.join(fields)}")
            for field, wanted in fields.items():
                _check(value[field], wanted, f"`{field}`")
        case {"items": items, "maxItems": most}:
            if not (isinstance(value, list) and len(value) <= most):
                raise ValueError(f"{name} must be a list of at most {most}")
            for item in value:
                _check(item, items, f"each of {name}")
        case {"minimum": least, "maximum": most} if not (type(value) is int and least <= value <= most):
            raise ValueError(f"{name} must be a whole number from {least} to {most}")
        case {"enum": choices} if value not in choices:
            raise ValueError(f"{name} must be one of {orjson.dumps(choices).decode()}")
