"""Guides as HTML. Nothing has an inline style or handler, so a strict content security policy fits all of it."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ritornello.exports.charts import to_chart
from ritornello.exports.colours import COLOURS, INK
from ritornello.exports.page import geometry
from ritornello.exports.page.wording import for_a_reader
from ritornello.guide import clock, messages, parts
from ritornello.guide.names import titled
from ritornello.guide.outline import Outline
from ritornello.music.chord_names import signed
from ritornello.runtime.json_form import to_json
from ritornello.runtime.partial import missing
from ritornello.v1.guide_pb2 import Guide, Movement

STATIC = files("ritornello.exports.page") / "static"
SAVED_MODULES = ("work", "pointing", "choices", "synth", "recording", "player")
"""The modules that a saved guide carries, each after those that it imports."""
POLICY = "default-src 'none'; img-src data:; media-src blob:; base-uri 'none'; form-action 'none'"

templates = Environment(
    loader=PackageLoader("ritornello.exports.page"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals |= {"views": geometry, "pace": clock.pace}
templates.filters |= {
    "for_a_reader": for_a_reader,
    "numbered": enumerate,
    "signed": signed,
    "titled": titled,
    "tint": lambda label: f"is-{label if label in COLOURS else 'other'}",
}


def fragment(guide: Guide, *, editable: bool) -> str:
    """The guide itself, with its JSON for the scripts and for opening it again."""
    outlines, lacks = [Outline(messages.read(movement)) for movement in guide.movements], missing(guide)
    return templates.get_template("guide.html").render(
        guide=guide,
        editable=editable,
        lacks=lacks,
        notes=[warning for warning in guide.warnings if warning not in lacks],
        articles=[
            article(at, *each, editable=editable) for at, each in enumerate(zip(outlines, guide.movements, strict=True))
        ],
        citations=parts.citations(outlines),
        has_places=any(outline.piece and outline.movement.rows for outline in outlines),
        work=Markup(to_json(guide).decode().replace("<", "\\u003c")),
    )


def article(index: int, outline: Outline, message: Movement, *, editable: bool) -> Markup:
    chart = to_chart(message.segmentation).decode() if outline.piece else ""
    template = templates.get_template("movement.html")
    return Markup(template.render(index=index, outline=outline, chart=chart, editable=editable))


def standalone(guide: Guide, *, is_short: bool = False) -> str:
    """One file that needs nothing else."""
    style, script = stylesheet(), _joined_modules()
    return templates.get_template("saved.html").render(
        title=guide.title,
        is_short=is_short,
        policy=Markup(f"{POLICY}; style-src {_digest(style)}; script-src {_digest(script)}"),
        style=Markup(style),
        script=Markup(script),
        guide=Markup(fragment(guide, editable=False)),
    )


@cache
def stylesheet() -> str:
    tints = [f".is-{label} {{ --tint: {colour}; }}" for label, colour in COLOURS.items()]
    sheets = [(STATIC / f"{name}.css").read_text("utf-8") for name in ("base", "deck", "guide", "print")]
    return "\n".join([f":root {{ --on-tint: {INK}; }}", *tints, *sheets])


@cache
def _joined_modules() -> str:
    modules = "\n".join((STATIC / f"{name}.js").read_text("utf-8") for name in SAVED_MODULES)
    return re.sub(r"(?m)^(?:import .*\n|export )", "", modules)


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
