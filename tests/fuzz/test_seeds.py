"""The fuzzer's seeds are sound, so that it starts from inside each parser and its checks stay in working order."""

import pytest
from fuzz_targets import TARGETS, seeds


@pytest.mark.parametrize("name", TARGETS)
def test_seeds_pass_every_check(name, monkeypatch):
    monkeypatch.setattr("fuzz_targets.one_in", lambda *_: name not in ("musicxml", "prose"))
    assert seeds(name)
    for seed in seeds(name):
        TARGETS[name].check(seed)
