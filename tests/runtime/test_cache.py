import sqlite3
import stat
import tracemalloc

import orjson
from hypothesis import given
from hypothesis import strategies as st

from ritornello.runtime.cache import ENTRY_OVERHEAD, Cache, Memory
from ritornello.runtime.stores.disk import Disk


def fetch(cache, items, scope="model"):
    """The values, and the items that had to be computed."""
    computed = []

    def compute(indices):
        computed.extend(items[index] for index in indices)
        return [scope.encode() + items[index] for index in indices]

    return cache.fetch("test", scope, items, compute), computed


@given(st.lists(st.lists(st.binary(max_size=2), max_size=8), max_size=8), st.integers(0, 2000))
def test_no_size_of_cache_changes_an_answer(calls, capacity):
    cache = Cache(Memory(capacity), Memory(3 * capacity))
    for items in calls:
        assert fetch(cache, items)[0] == [b"model" + item for item in items]


def test_an_item_is_computed_once_for_each_scope():
    cache = Cache(Memory(10_000))
    assert fetch(cache, [b"a", b"b", b"a"])[1] == [b"a", b"b"]
    assert fetch(cache, [b"b", b"c"])[1] == [b"c"]
    assert fetch(cache, [b"b"], "new model") == ([b"new modelb"], [b"b"])


def test_memory_drops_what_was_used_longest_ago():
    memory = Memory(2 * (ENTRY_OVERHEAD + 1))
    memory.write({b"a": b"1", b"b": b"2"})
    memory.read([b"a"])
    memory.write({b"c": b"3"})
    assert memory.read([b"a", b"b", b"c"]) == [b"1", None, b"3"]


def test_memory_takes_about_its_capacity():
    tracemalloc.start()
    cache = Cache(Memory(500_000))
    for number in range(5_000):
        cache.fetch("test", "model", [b"%d" % number], lambda indices: [orjson.dumps(indices)])
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 250_000 < held < 1_000_000


def test_the_disk_outlasts_the_process_and_is_private(tmp_path):
    fetch(Cache(Disk(tmp_path, 60)), [b"a"])
    assert fetch(Cache(Disk(tmp_path, 60)), [b"a"]) == ([b"modela"], [])
    assert stat.S_IMODE((tmp_path / "cache.sqlite").stat().st_mode) == 0o600


def test_a_changed_value_on_disk_is_a_miss(tmp_path):
    fetch(Cache(Disk(tmp_path, 60)), [b"a"])
    with sqlite3.connect(tmp_path / "cache.sqlite") as database:
        database.execute("UPDATE entries SET value = CAST(value || 'x' AS BLOB)")
    assert fetch(Cache(Disk(tmp_path, 60)), [b"a"]) == ([b"modela"], [b"a"])


def test_a_damaged_file_is_begun_again(tmp_path):
    (tmp_path / "cache.sqlite").write_bytes(b"rubbish" * 1000)
    assert fetch(Cache(Disk(tmp_path, 60)), [b"a"]) == ([b"modela"], [b"a"])
    assert fetch(Cache(Disk(tmp_path, 60)), [b"a"]) == ([b"modela"], [])


def test_a_folder_that_cannot_be_made_changes_no_answer(tmp_path):
    (tmp_path / "file").touch()
    assert fetch(Cache(Disk(tmp_path / "file" / "cache", 60)), [b"a"])[0] == [b"modela"]
