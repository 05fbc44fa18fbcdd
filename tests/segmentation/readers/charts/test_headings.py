import json
from pathlib import Path

import pytest

from ritornello.music.sections import fold_label
from ritornello.runtime.errors import RitornelloError
from ritornello.segmentation.evaluation.annotated import annotated_files, read_sections
from ritornello.segmentation.evaluation.corpus import read_corpus
from ritornello.segmentation.readers.headings import opening_line, own_heading, sections_from_headings

FOLDED = {
    "intro": ["Intro", "fade in", "Guitar intro", "fadein"],
    "verse": ["Verse 2", "V1", "verse_a", "Strophe"],
    "prechorus": ["Pre-Chorus", "prechorus 2"],
    "chorus": ["CHORUS", "Final chorus", "chorus a"],
    "refrain": ["Refrain"],
    "bridge": ["Bridge", "Middle 8"],
    "instrumental": ["solo", "Trumpet", "Guitar Solo"],
    "transition": ["pre-verse", "Turnaround"],
    "theme": ["main theme"],
    "outro": ["Coda", "fade out", "Ending"],
    "other": ["B", "The quiet bit", "universe"],
}
CHORDS = "0 4 C\n4 8 G\n8 12 F\n"
SECTIONS = [(0, 4, "verse", "A"), (4, 12, "chorus", "B")]


def plain(sections):
    return [section[:4] for section in sections]


@pytest.mark.parametrize(("label", "names"), FOLDED.items())
def test_names_fold_to_labels(label, names):
    assert {fold_label(name) for name in names} == {label}


def test_headings_give_sections_with_letters(read):
    chart = read("D\n\n[Verse 1]\nC G\n[Chorus]\nF\n[Verse 2]\nC G")
    assert plain(sections_from_headings(chart)) == [
        (0, 1, "intro", "A"),
        (1, 3, "verse", "B"),
        (3, 4, "chorus", "C"),
        (4, 6, "verse", "B"),
    ]
    assert sections_from_headings(read("C G")) == []


def test_stated_letters_are_kept(read):
    chart = read("Intro: | C |\nA1: | G |\nB: | F |\nA2: | G |")
    assert [section.letter for section in sections_from_headings(chart)] == ["C", "A", "B", "A"]


def test_a_section_has_the_letter_of_the_music_that_it_repeats(read):
    chart = read("Intro: D\nVerse: C\nRefrain: F G\nSolo (over chorus chords)\nSolo 2: E\nOutro: same as intro")
    assert "".join(section.letter for section in sections_from_headings(chart)) == "ABCCDA"


def test_the_parts_of_a_sonata_keep_their_names(read):
    chart = read("[Exposition]\nC G\n[Development]\nAm\n[Recapitulation]\nC\n[Coda]\nC")
    assert [section[2:4] for section in sections_from_headings(chart)] == [
        ("exposition", "A"),
        ("development", "B"),
        ("recapitulation", "A"),
        ("coda", "C"),
    ]


def test_a_section_opens_on_the_nearest_line(read):
    chart = read("C G Am F\n[Chorus]\nF C G G")
    assert [(opening_line(chart, start), own_heading(chart, start)) for start in (1, 3)] == [(1, ""), (3, "Chorus")]


def test_annotated_files_of_every_kind_are_found(tmp_path):
    def layer(namespace, rows):
        return {"namespace": namespace, "data": [{"time": t, "duration": d, "value": v} for t, d, v in rows]}

    layers = [layer("chord", [(0, 12, "C")]), layer("segment_open", [(0, 4, "Verse 1"), (4, 8, "Chorus")])]
    files = {
        "a.lab": CHORDS,
        "a.sections.lab": "0 4 verse one\n4 12 chorus\n12 13 silence",
        "b_chords.csv": CHORDS.replace(" ", ","),
        "b_segments.csv": "start,end,label,letter\n0,4,verse,A\n4,12,chorus,B",
        "c.jams": json.dumps({"annotations": layers}),
        "chords/d.lab": CHORDS,
        "sections/d.lab": "0\t4\tVerse\n4\t12\tChorus",
        "e/salami_chords.txt": "# metre: 4/4\n0\tA, verse, | C:maj |\n4\tB, chorus, | G:maj |\n12\tend",
        "f.txt": "Verse: | C |\nChorus: | G | F |",
        "unannotated.lab": CHORDS,
        "README.md": "Our songs.",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    found = {file.name: plain(sections) for file, _, sections in annotated_files(tmp_path)[0]}
    assert found == dict.fromkeys(["a.lab", "b_chords.csv", "c.jams", "d.lab", "salami_chords.txt", "f.txt"], SECTIONS)
    assert [Path(fault.place.file).name for fault in annotated_files(tmp_path)[1]] == ["unannotated.lab"]
    assert [plain(piece.sections) for piece in read_corpus([tmp_path / "a.lab"]).pieces] == [SECTIONS]
    with pytest.raises(RitornelloError, match="no annotated pieces"):
        read_corpus([tmp_path / "unannotated.lab"])


@pytest.mark.parametrize(
    "text",
    [
        "0 4 0\n4 12 1\n",
        "0.0,4.0,A\n4.0,12.0,B",
        '{"sections": [{"start": 0, "end": 4, "label": "x"}, {"start": 4, "end": 12, "label": 7}]}',
    ],
)
def test_sections_from_other_tools_stay_apart(tmp_path, text):
    (tmp_path / "estimate").write_text(text)
    assert [section[:4] for section in read_sections(tmp_path / "estimate")] == [
        (0, 4, "other", "A"),
        (4, 12, "other", "B"),
    ]
