import json

import pytest

from ritornello.runtime.errors import RitornelloError
from ritornello.segmentation.readers import chart_from_rows

CLEAN = [(0, 1.5, "C:maj"), (1.5, 3, "A:min7"), (3, 4.5, "G:7(b9,#11)")]
G = "G:7(b9,#11)"
OBSERVATIONS = [{"time": start, "duration": end - start, "value": label} for start, end, label in CLEAN]
FORMS = {
    "lab": f"0 1.5 C:maj\n1.5 3 A:min7\n3 4.5 {G}\n",
    "tabs and spaces": f"0\t1.5  C\n\n 1.5 3\tAm7 \n3.0e0\t4.5\t{G}",
    "commas": f"0,1.5,C\n1.5,3,Am7\n3,4.5,{G}",
    "decimal commas": f"0;1,5;C\n1,5;3;Am7\n3;4,5;{G}",
    "decimal commas and spaces": f"0,0 1,5 C\n1,5 3,0 Am7\n3,0 4,5 {G}",
    "quoted decimal commas": f'0,"1,5",C\n"1,5",3,Am7\n3,"4,5","{G}"',
    "header": f"start end chord\n0 1.5 C\n1.5 3 Am7\n3 4.5 {G}",
    "title and empty rows": "sep=,\nMy song,,\n2024 take,,\n,,\n"
    f'Start (s),End (s),Label\n0,1.5,C\n,,\n1.5,3,Am7\n3,4.5,"{G}"',
    "title without a header": f"A song in C\n\n0 1.5 C\n1.5 3 Am7\n3 4.5 {G}",
    "comments": f"# start end chord\n0 1.5 C\n# 1 2 D\n1.5 3 Am7\n3 4.5 {G}",
    "columns in another order": f"Akkord;Ende;Anfang\nC;1,5;0\nAm7;3;1,5\n{G};4,5;3",
    "chord first": f"C 0 1.5\nAm7 1.5 3\n{G} 3 4.5",
    "row numbers": f";start;end;chord\n0;0;1.5;C\n1;1.5;3;Am7\n2;3;4.5;{G}",
    "row numbers without a header": f"1;0;1.5;C\n2;1.5;3;Am7\n3;3;4.5;{G}",
    "section letters": f"0 1.5 C:maj A\n1.5 3 A:min7 A\n3 4.5 {G} B",
    "split labels": f"0 1.5 C major\n1.5 3 A min7\n3 4.5 {G}",
    "confidence": f"0 1.5 C 0.9\n1.5 3 Am7 0.8\n3 4.5 {G} 0.7",
    "durations": f"time;duration;value\n0;1.5;C\n1.5;1.5;Am7\n3;1.5;{G}",
    "durations without a header": f"0 1.5 C\n1.5 1.5 Am7\n3 1.5 {G}",
    "only durations": f"chord;duration\nC;1.5\nAm7;1.5\n{G};1.5",
    "only durations without a header": f"C 1.5\nAm7 1.5\n{G} 1.5",
    "milliseconds": f"start_ms;end_ms;chord\n0;1500;C\n1500;3000;Am7\n3000;4500;{G}",
    "chordino": f'0.000000000,"C"\n1.500000000,"Am7"\n3.000000000,"{G}"\n4.500000000,"N"',
    "sonic annotator": f'"song.wav",0.0,"C"\n,1.5,"Am7"\n,3.0,"{G}"',
    "vamp host": f" 0.000000000: C\n 1.500000000: Am7\n 3.000000000: {G}",
    "audacity": f"0\t1.5\tC major\n\\\t100\t200\n1.5\t3\tA min7\n3\t4.5\t{G}",
    "audacity points": f"0\t0\tC\n1.5\t1.5\tAm7\n3\t3\t{G}",
    "clock": f"0:00 - 0:01.5 C\n0:01.5 - 0:03 Am7\n00:00:03,000 --> 00:00:04,500 {G}",
    "clock in brackets": f"[00:00.00] C\n[00:01.50] Am7\n[00:03.00] {G}",
    "out of order": f"3 4.5 {G}\n0 1.5 C\n1.5 3 Am7",
    "markdown": f"| Start | End | Chord |\n|---|---|---|\n| 0 | 1.5 | C |\n| 1.5 | 3 | Am7 |\n| 3 | 4.5 | {G} |",
    "jams": json.dumps({"annotations": [{"namespace": "beat"}, {"namespace": "chord", "data": OBSERVATIONS}]}),
    "dense jams": json.dumps(
        {"annotations": [{"namespace": "chord", "data": {k: [o[k] for o in OBSERVATIONS] for k in OBSERVATIONS[0]}}]}
    ),
    "old jams": json.dumps(
        {
            "chord": [
                {"data": [{"start": {"value": s}, "end": {"value": e}, "label": {"value": c}} for s, e, c in CLEAN]}
            ]
        }
    ),
    "own json": json.dumps({"chords": [{"start": s, "end": e, "label": c} for s, e, c in CLEAN]}),
    "json rows": json.dumps(CLEAN),
    "salami": f"# metre: 4/4\n\n0.0\tA, intro, | C:maj | A:min7 |, (voice\n3.0\t| {G} . |\n4.5\tend",
}


def rows(chart):
    return [chord[:3] for chord in chart.chords]


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_chords(read, text):
    chart = read(text)
    assert (rows(chart), chart.unit, chart.warnings) == (CLEAN, "seconds", ())


@pytest.mark.parametrize(
    ("text", "expected", "warnings"),
    [
        ("0 2 C\n2 2 F\n2 4 G", [(0, 2, "C:maj"), (2, 4, "G:maj")], [("empty_chord", 2)]),
        ("0 2.01 C\n2 4 G\n6 8 C", [(0, 2, "C:maj"), (2, 4, "G:maj"), (4, 6, "N"), (6, 8, "C:maj")], [("overlap", 1)]),
        ("0 1 C", [(0, 1, "C:maj")], []),
        ("0 30 N", [(0, 30, "N")], []),
        ("0 1 C\n1 2 huh\n2 3 G", [(0, 1, "C:maj"), (1, 2, "X"), (2, 3, "G:maj")], [("unknown_chord", 2)]),
        ("0 1 huh\n1 2 C\n2 3 G", [(0, 1, "X"), (1, 2, "C:maj"), (2, 3, "G:maj")], [("unknown_chord", 1)]),
        ("0 1 C\n1 2 G\n?? 3 F\n2 3 D", [(0, 1, "C:maj"), (1, 2, "G:maj"), (2, 3, "D:maj")], [("bad_row", 3)]),
        ("n/a,1,C\n1,2,G\n２．０,3,D", [(1, 2, "G:maj"), (2, 3, "D:maj")], [("bad_row", 1)]),
        ("0 1 C\n1 2 G\n2 1e999 F", [(0, 1, "C:maj"), (1, 2, "G:maj")], [("bad_time", 3)]),
        ("0:00 C G\n0:04 F\n0:08 end", [(0, 2, "C:maj"), (2, 4, "G:maj"), (4, 8, "F:maj")], []),
    ],
)
def test_odd_timing_is_repaired(read, text, expected, warnings):
    chart = read(text)
    assert rows(chart) == expected
    assert [(warning.code, warning.place.line) for warning in chart.warnings] == warnings


@pytest.mark.parametrize(
    ("text", "unit", "edges"),
    [
        ("Bar,Chord\n1,C\n2,G\n2,F\n3,C", "quarters", [0, 4, 6, 8, 12]),
        ("Bar,Beat,Chord\n1,1,C\n2,1,G\n,4,F\n3,1,C", "quarters", [0, 4, 7, 8, 12]),
        ("Measure,Chord 1,Chord 2\n1,C,G\n2,F,\n3,C,", "quarters", [0, 2, 4, 8, 12]),
        ("Bar;Beat 1;Beat 2;Beat 3;Beat 4\n1;C;;;G\n2;F;;C;", "quarters", [0, 3, 4, 6, 8]),
        ("0,C,G\n4,F,C", "seconds", [0, 2, 4, 6, 8]),
        ("Section,Chord,Beats\nVerse,C,4\n,G,2\nChorus,F,2\n,C,4", "beats", [0, 4, 6, 8, 12]),
        ("Section\tChords\nVerse\tC G\nChorus\tF - C", "positions", [0, 1, 2, 3, 4]),
        ("Chord,Lyric\nC,down by\nG,the mill\nF,we\nC,wait", "positions", [0, 1, 2, 3, 4]),
    ],
)
def test_spreadsheets_count_as_their_headers_say(read, text, unit, edges):
    chart = read(text)
    assert [chord.typed for chord in chart.chords] == ["C", "G", "F", "C"]
    assert (chart.unit, [chord.start for chord in chart.chords] + [chart.chords[-1].end]) == (unit, edges)


def test_a_bare_number_means_the_unit_given(read):
    assert read("0 4 C\n4 8 G", "beats").unit == "beats"
    assert read("0:00 C\n0:04 G", "beats").unit == "seconds"
    assert read("C G", "beats").unit == "positions"


def test_commas_that_both_separate_and_mark_decimals_are_refused(read):
    with pytest.raises(RitornelloError, match="commas mark decimals"):
        read("0,0,1,5,C\n1,5,3,25,G\n3,25,4,75,F")


def test_odd_jams_loads(read):
    data = [{"time": 0, "duration": None, "value": "D:hdim"}, {"time": 2, "duration": 2, "value": "G"}]
    document = {
        "file_metadata": {"artist": ["A", "B"], "duration": None},
        "annotations": [{"namespace": "chord", "data": data}],
    }
    chart = read(json.dumps(document).replace('"G"', '"G", "confidence": NaN'))
    assert rows(chart) == [(0, 2, "D:hdim7"), (2, 4, "G:maj")]
    assert [warning.message for warning in chart.warnings] == ["read D:hdim as D:hdim7"]


def test_broken_json_names_its_line(read):
    with pytest.raises(RitornelloError, match="line 2: not valid JSON"):
        read('{"annotations":\n [}')


def test_salami_plays_repeats_and_weighs_short_bars(read):
    chart = read("# title: T\n# metre: 4/4\n0\tsilence\n1\tB', verse, | C:maj . . G:7 | (2/4) * | x2\n13\tend")
    assert [(chord.start, chord.label) for chord in chart.chords] == [
        *[(0, "N"), (1, "C:maj"), (4, "G:7"), (5, "X")],
        *[(7, "C:maj"), (10, "G:7"), (11, "X")],
    ]
    assert chart.headings == ((1, "B', verse"),)


def test_rows_may_lack_their_ends_or_all_their_times():
    assert rows(chart_from_rows([(0, 0, "C"), (0, 0, "G")])) == [(0, 1, "C:maj"), (1, 2, "G:maj")]
    assert rows(chart_from_rows([(0, 0, "C"), (3, 0, "G")])) == [(0, 3, "C:maj"), (3, 6, "G:maj")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Beat 1,Beat 2,Beat 3,Beat 4\nC,,G,\nF,,,", "C@0 G@2 F@4 8"),
        ("Beat 1\tBeat 2\tBeat 3\nC\tG\tF\nC", "C@0 G@1 F@2 C@3 6"),
        ("Bar,Beat 1,Beat 2,Beat 3\n1,C,,G\n2,F,,", "C@0 G@2 F@3 6"),
        ("sep=;\nBar 1;Bar 2;Bar 3;Bar 4\nC;;Am F;\nG", "C@0 C@4 Am@8 F@10 G@12 16"),
        ("Bar,Bar 1,Bar 2\n1,C,G\n3,F,C", "C@0 G@4 F@8 C@12 16"),
        ("Section,Bar 1,Bar 2,Repeats\nVerse,C,G,2\nChorus,F,,", "C@0 G@4 C@8 G@12 F@16 20"),
        ("Section,Chords,,\nVerse,C,G,Am\nChorus,F,C,", "C@0 G@1 Am@2 F@3 C@4 5"),
        ("Section,Chords,Times\nVerse,C G,2\nChorus,F,x1", "C@0 G@1 C@2 G@3 F@4 5"),
        ("Chord,Beats,Repeats\nC,4,2\nG,2,", "C@0 C@4 G@8 10"),
        ("sep=;\n\nC;G", "C@0 G@1 2"),
    ],
)
def test_a_spreadsheet_keeps_its_bars_and_its_counts(read, text, expected):
    chart = read(text)
    found = [f"{chord.typed}@{chord.start:g}" for chord in chart.chords] + [f"{chart.chords[-1].end:g}"]
    assert (found, chart.title, chart.warnings) == (expected.split(), "", ())


@pytest.mark.parametrize("text", ["Start,End,Chord,Times\n0,2,C,2\n2,4,G,1", "Chord,Times\nC,a few\nG,1"])
def test_a_count_that_is_not_played_is_reported(read, text):
    assert [(warning.code, warning.place.line) for warning in read(text).warnings] == [("unread_repeat", 2)]
