"""Markdown in which users' text stays text."""

import re


def escape(text: str) -> str:
    """On one line, with nothing that starts emphasis, a link, a tag, a heading, a list or a table cell."""
    line = re.sub(r"[\\`*_\[\]<>|~&#$]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^([0-9]*)([-+=]|(?<=[0-9])[.)])", r"\1\\\2", line)
