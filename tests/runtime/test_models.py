import json

import pytest

from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.models import MANIFEST, Manifest, read_manifest, write_manifest


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "table.npy").write_bytes(b"weights")
    write_manifest(tmp_path, Manifest("segmenter", "ritornello train segmenter", []))
    return tmp_path


def test_other_weights_have_another_fingerprint(folder):
    before = read_manifest(folder, "segmenter")
    (folder / "table.npy").write_bytes(b"weigh")
    with pytest.raises(RitornelloError, match="do not match its fingerprint"):
        read_manifest(folder, "segmenter")
    write_manifest(folder, before)
    assert read_manifest(folder, "segmenter").fingerprint != before.fingerprint


def test_a_model_of_another_kind_or_a_later_format_is_refused(folder):
    with pytest.raises(RitornelloError, match="kind 'segmenter'"):
        read_manifest(folder, "aligner")
    (folder / MANIFEST).write_text(json.dumps({"format_version": 2}))
    with pytest.raises(RitornelloError, match="later release"):
        read_manifest(folder, "segmenter")
