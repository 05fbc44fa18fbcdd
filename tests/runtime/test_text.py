import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.text import decode

WORDS = ["C", "Am", "C°", "Cø7", "|", "—", "café", "Ländler", "“softly”", "It’s", "the", "theme", "×", "\n"]


@given(st.lists(st.sampled_from(WORDS), max_size=30), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
def test_text_is_the_same_however_it_was_saved(words, encoding):
    text = " ".join(words)
    assert decode(text.replace("\n", "\r\n").encode(encoding)) == text


def test_lyrics_in_another_windows_encoding():
    text = "Am Dm\nШла я вечером домой по дороге длинной"
    assert decode(text.encode("cp1251")) == text


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(64), random.Random(0).randbytes(4096)])
def test_binary_is_refused(content):
    with pytest.raises(RitornelloError, match="binary"):
        decode(content)
