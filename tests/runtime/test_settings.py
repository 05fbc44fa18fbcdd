import re
from dataclasses import fields
from pathlib import Path

import pytest

from ritornello.runtime import limits, settings
from ritornello.runtime.errors import RitornelloError

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", "http"),
        ("PORT", "70000"),
        ("RATE", "nan"),
        ("OPEN", "maybe"),
        ("API_KEYS", "short"),
        ("API_KEYS", ","),
        ("TLS_CA", "no/such/file"),
        ("API_KYES", "a-misspelt-name-of-a-setting"),
        ("TLS_CERTIFICATE", __file__),
        ("LOG_LEVEL", "loud"),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"RITORNELLO_{name}", value)
    with pytest.raises(RitornelloError, match=f"^RITORNELLO_{name} "):
        settings.check_for_serving(settings.load())


def test_an_option_comes_before_the_environment(monkeypatch):
    monkeypatch.setenv("RITORNELLO_PORT", "9000")
    monkeypatch.setenv("RITORNELLO_HOST", "::1")
    loaded = settings.load({"port": 9100, "host": None})
    assert (loaded.port, loaded.host, loaded.on_loopback) == (9100, "::1", True)


def test_secrets_are_not_shown():
    assert "hidden" not in repr(settings.load({"api_keys": "hidden" * 4, "redis_url": "redis://:hidden@cache"}))


def test_the_docs_have_every_setting_and_no_other():
    documented = set(re.findall(r"^\| `([A-Z_]+)`", (DOCS / "settings.md").read_text(encoding="utf-8"), re.M))
    assert documented == {field.name.upper() for field in fields(settings.Settings)}


def test_the_docs_have_every_limit():
    text = (DOCS / "limits.md").read_text(encoding="utf-8")
    stated = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    assert stated
    assert [limit for limit in stated if f"| {limit.most:,} | {limit.counted} |" not in text] == []
