import itertools
import json
import random
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ritornello.music.chord_spellings import to_harte
from ritornello.music.pitch import pitch_class
from ritornello.segmentation.chart import Bar, Chart, Chord
from ritornello.segmentation.classical import outline
from ritornello.segmentation.classical.method import ClassicalMethod
from ritornello.segmentation.classical.model import PRIOR, believe
from ritornello.segmentation.classical.written import as_written
from ritornello.segmentation.evaluation.corpus import in_split, read_corpus
from ritornello.segmentation.evaluation.scoring import score
from ritornello.segmentation.harmony.key_finding import find_key

FLATS, SHARPS = "C Db D Eb E F Gb G Ab A Bb B", "B# C# D D# Fb E# F# G G# A A# Cb"


def moved(text, semitones, names=FLATS):
    parts = (to_harte(name).partition(":") for name in text.split())
    return " ".join(f"{names.split()[(pitch_class(root) + semitones) % 12]}:{rest}" for root, _, rest in parts)


FIRST = "C C G7/D C/E F C/E G7/B C Am Em/G F C/E Dm/F G7 C"
SECOND = "C/E G7/F C/E A7 Dm G7/B C E7 Am Fm/Ab C/G F#dim7 C/G G7 C C7 F/C Bdim/D C G7 C C"
EXPOSITION = f"{FIRST} Am D7/F# G A7 D D {moved(SECOND, 7)}"
DEVELOPMENT = "Gm Eb Bb/D F7/C Bb D7 Gm A7/C# Dm Bb7 A E7/G# Am B7 Em C#dim7 Dm Ab7 G Cm/G G G7"
RECAPITULATION = f"{FIRST} F Dm Bb D7/F# G G {SECOND}"
INTRODUCTION = "Cm Cm Ab Ab Db/F Db/F F#dim7 G Cm/G G"
CODA = "Ab Eb7/G Ab Db Bbm Fm Db/F G7 Am F Dm7 G7 C F C"
MINUET = "C G/B Am Em F D7/F# G G", "Gm A7 Dm Fm G7 E7 Am G C G/B Am Em F G7 C C"
TRIO = "F F C7/G F/A Bb Gm7 C7 F", "D7 Gm/D Eb Bbm Db7 C F/C C7 F C7/G F/A Gm/Bb F/C C7 F F"
REFRAIN = "C Em F G7 C/E Dm7 G G C Em F A7 Dm G7 C C"
EPISODES = "G D7/A G/B Am/C B7 Em A7 D Bm Em Am D7 G G7", "Am E7/B Am/C Dm Bb E7 F Dm6 D#dim7 E Am E Bb7 G7"


def chart(text, scale=1.0, shift=0.0):
    labels = enumerate(map(to_harte, text.split()))
    return Chart(tuple(Chord(shift + at * scale, shift + (at + 1) * scale, label) for at, label in labels), "seconds")


SHIPPED = ClassicalMethod.load(None)


def sections_of(piece):
    return SHIPPED.analyse(piece).sections


def starts_of(passages):
    return [0, *itertools.accumulate(len(passage.split()) for passage in passages)][:-1]


@pytest.mark.parametrize(
    ("passages", "labels", "letters"),
    [
        ([EXPOSITION, DEVELOPMENT, RECAPITULATION], "exp dev rec", "ABA"),
        ([EXPOSITION, EXPOSITION, DEVELOPMENT, RECAPITULATION, CODA], "exp exp dev rec cod", "AABAC"),
        ([INTRODUCTION, EXPOSITION, EXPOSITION, DEVELOPMENT, RECAPITULATION], "int exp exp dev rec", "ABBCB"),
        ([EXPOSITION, EXPOSITION, *[DEVELOPMENT, RECAPITULATION] * 2], "exp exp dev rec dev rec", "AABABA"),
        ([EXPOSITION, DEVELOPMENT, moved(EXPOSITION, 5)], "exp dev rec", "ABA"),
        ([EXPOSITION, RECAPITULATION], "exp rec", "AA"),
        ([" ".join(MINUET), " ".join(TRIO), " ".join(MINUET)], "ope mid ret", "ABA"),
        (["{0} {0} {1} {1}".format(*MINUET), "{0} {0} {1} {1}".format(*TRIO), " ".join(MINUET)], "ope mid ret", "ABA"),
        (["{0} {0} {1} {1}".format(*MINUET), "{0} {0} {1} {1}".format(*TRIO)], "ope mid", "AB"),
        ([REFRAIN, EPISODES[0], REFRAIN, EPISODES[1], REFRAIN, CODA], "ope mid ret mid ret cod", "ABACAD"),
        ([REFRAIN, EPISODES[1], REFRAIN], "ope mid ret", "ABA"),
    ],
)
def test_forms(passages, labels, letters):
    found = sections_of(chart(" ".join(passages)))
    assert " ".join(section.label[:3] for section in found) == labels
    assert "".join(section.letter for section in found) == letters
    assert [section.start for section in found] == pytest.approx(starts_of(passages), abs=1)


def test_k545_returns_in_the_subdominant(cli, examples):
    result = json.loads(
        cli("segment", examples / "k545" / "chords.txt", "--style", "classical", "--format", "json").stdout
    )
    found = [(section["label"], section["first_bar"]) for section in result["sections"]]
    assert found == [("exposition", 1), ("development", 29), ("recapitulation", 42)]


def test_a_repeat_starts_where_the_score_goes_back():
    """The first ending is the same as the bars that lead in, so only the bar numbers tell where it ends."""
    piece = chart(f"D7 G7 {EXPOSITION} D7 G7 {EXPOSITION} {DEVELOPMENT} {RECAPITULATION}")
    again = len(EXPOSITION.split()) + 4
    bars = tuple(Bar(at, at + 1 if at < again else at - again + 3) for at in range(len(piece.chords)))
    found = sections_of(Chart(piece.chords, "quarters", bars=bars))
    assert [section.start for section in found if section.label == "exposition"][1] == again


@given(st.integers(0, 11), st.sampled_from([FLATS, SHARPS]), st.floats(0.05, 500), st.floats(0, 1e4))
def test_key_spelling_and_time_do_not_matter(semitones, names, scale, shift):
    text = " ".join([INTRODUCTION, EXPOSITION, EXPOSITION, DEVELOPMENT, RECAPITULATION, CODA])
    found = sections_of(chart(moved(text, semitones, names), scale, shift))
    restored = [(round((section.start - shift) / scale), *section[2:]) for section in found]
    assert restored == [(section.start, *section[2:]) for section in sections_of(chart(text))]


@pytest.mark.parametrize("text", ["C", "N", "N C N", "C G " * 3, "C " * 2000, DEVELOPMENT])
def test_music_without_a_form_stays_whole(text):
    found = SHIPPED.analyse(chart(text))
    assert (found.form, [section[:3] for section in found.sections]) == ("none", [(0, len(text.split()), "opening")])


@given(st.integers(0, 2**32))
def test_any_chords_are_covered_once(seed):
    draw = random.Random(seed)
    passages = [draw.choices(f"N {DEVELOPMENT}".split(), k=draw.randint(1, 14)) for _ in range(draw.randint(1, 5))]
    labels = [to_harte(name) for passage in draw.choices(passages, k=draw.randint(1, 12)) for name in passage]
    edges = itertools.accumulate(draw.choices([1e-4, 0.5, 1, 4, 1e4], [1, 9, 9, 9, 0.3], k=len(labels)), initial=0)
    piece = Chart(tuple(Chord(*span, label) for span, label in zip(itertools.pairwise(edges), labels, strict=True)), "")
    found = sections_of(piece)
    assert [0, *(section.end for section in found)] == [*(section.start for section in found), piece.chords[-1].end]
    assert all(section.start < section.end and 0 <= section.confidence <= 1 for section in found)


def test_the_longest_piece_takes_bounded_memory():
    draw = random.Random(1)
    outer, inner = (" ".join(draw.choices(f"{FIRST} {DEVELOPMENT}".split(), k=size)) for size in (18_000, 14_000))
    piece = chart(f"{outer} {inner} {outer}")
    tracemalloc.start()
    found = sections_of(piece)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found[-1].start == pytest.approx(32_000, abs=500)
    assert peak < 100 << 20


def test_marginals_agree_with_summing_every_placing():
    piece = chart(f"{REFRAIN} {EPISODES[0]} {REFRAIN}")
    options = outline.options_of(as_written(piece, find_key(piece)).folding, minor=False)
    weights, chances = iter(PRIOR[0]), np.ones([len(edges) for edges in options.edges])
    for factor, layers in options.features.items():
        table = np.exp(sum(next(weights) * layer for layer in layers)) * options.allowed.get(factor, 1)
        chances *= np.expand_dims(table, [axis for axis in range(4) if axis not in factor])
    belief = believe(options, PRIOR[0])
    assert belief.log_total == pytest.approx(np.log(chances.sum()), abs=1e-4)
    for factor, marginal in belief.marginals.items():
        summed = chances.sum(axis=tuple(axis for axis in range(4) if axis not in factor))
        assert marginal == pytest.approx(summed / chances.sum(), abs=1e-4)


def test_accuracy_on_the_public_movements(shared_data):
    pieces = in_split(read_corpus([shared_data / "songs" / "classical.jsonl"]).pieces, "test")
    scores = score((piece, sections_of(piece.chart)) for piece in pieces)
    assert scores["label_accuracy"] > 0.85
    assert scores["boundary_f_3s"] > 0.55


def annotate(path, labels):
    passages = [EXPOSITION, DEVELOPMENT, *RECAPITULATION.rsplit(" C7 ", 1)]
    passages[-1] = f"C7 {passages[-1]}"
    chords = [chord[:3] for chord in chart(" ".join(passages)).chords]
    spans = itertools.pairwise([*starts_of(passages), len(chords)])
    row = {"chords": chords, "sections": [[*span, label] for span, label in zip(spans, labels, strict=True)]}
    path.write_text((json.dumps(row) + "\n") * 24)
    return path


def test_training_learns_what_the_user_calls_a_coda(cli, tmp_path):
    rows = annotate(tmp_path / "mine.jsonl", ["exposition", "development", "recapitulation", "coda"])
    for folder in ("once", "again"):
        assert "24 of 24 movements" in cli("train", "classical", rows, "-o", tmp_path / folder).stdout
    method = ClassicalMethod.load(tmp_path / "once")
    assert method.fingerprint == ClassicalMethod.load(tmp_path / "again").fingerprint != SHIPPED.fingerprint
    piece = chart(f"{EXPOSITION} {DEVELOPMENT} {RECAPITULATION}")
    assert (sections_of(piece)[-1].label, method.analyse(piece).sections[-1].label) == ("recapitulation", "coda")


def test_training_refuses_songs(cli, tmp_path):
    rows = annotate(tmp_path / "songs.jsonl", ["verse", "chorus", "verse", "outro"])
    result = cli("train", "classical", rows, "-o", tmp_path / "models")
    assert result.returncode == 1
    assert "needs an exposition and a recapitulation" in result.stderr
    assert not list(tmp_path.glob("models/*"))
