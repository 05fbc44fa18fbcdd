"""What a release saved must open whole in every later one. Never write these files again; add new ones."""

import json
from pathlib import Path

from ritornello.api import export
from ritornello.gateway.guide.saved import open_guide


def contains(whole, part):
    if isinstance(part, dict):
        return all(name in whole and contains(whole[name], value) for name, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(contains, whole, part))
    return whole == part


def test_a_guide_in_format_1_opens_whole():
    saved = Path(__file__).with_name("saved-in-format-1.json").read_bytes()
    guide = open_guide(saved)
    assert contains(json.loads(export(guide))["movements"], json.loads(saved)["movements"])
    assert b"The chorus lifts." in export(guide, "html")
