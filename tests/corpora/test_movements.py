import pytest

MOZART = "Corpus/Piano_Sonatas/Mozart,_Wolfgang_Amadeus"
BEETHOVEN = "Corpus/Piano_Sonatas/Beethoven,_Ludwig_van"
TABLE = "corpus/Beethoven_Sonatas/sonata40op200no1(Nickname)movt2.csv"
ASAP = "Beethoven/Piano_Sonatas/40-2/xml_score.musicxml"
SONATA = (
    "Time Signature: 3/4\nForm: exposition\nm1 C: I\nForm: second theme\nm2 V\n"
    "Form: development\nm3 vi\nForm: recapitulation\nm4 I\n"
)


def score(lengths, first=1, endings=()):
    """Bars of 4/4 that are so many quarters long, numbered straight through."""
    opening = "<attributes><divisions>1</divisions><time><beats>4</beats><beat-type>4</beat-type></time></attributes>"
    bars = ""
    for number, length in enumerate(lengths, first):
        bars += f'<measure number="{number}">{opening * (number == first)}'
        if number in endings:
            bars += f'<barline location="left"><ending number="{endings.index(number) + 1}" type="start"/></barline>'
        bars += f"<note><pitch><step>C</step><octave>4</octave></pitch><duration>{length}</duration></note></measure>"
    return f'<score-partwise><part id="P1">{bars}</part></score-partwise>'


def test_an_analysis_with_its_own_marks(convert):
    row = convert("classical", {f"{MOZART}/K900/1/analysis_DT.txt": SONATA}).rows["mozart-k900-1"]
    assert (row["artist"], row["title"], row["form"]) == ("Mozart", "K. 900, movement 1", "sonata")
    assert row["chords"] == [[0, 3, "C:maj"], [3, 6, "G:maj"], [6, 9, "A:min"], [9, 12, "C:maj"]]
    assert row["sections"] == [[0, 6, "exposition", "A"], [6, 9, "development", "B"], [9, 12, "recapitulation", "A"]]


def test_analyses_under_other_licences_are_not_read(convert):
    files = {
        f"{MOZART}/K900/1/analysis.txt": "Analyst: DCML\n" + SONATA,
        f"{MOZART}/K900/2/analysis_DCML.txt": SONATA,
        f"{MOZART}/K900/3/analysis.txt": SONATA,
    }
    assert list(convert("classical", files).rows) == ["mozart-k900-3"]


def test_a_table_gives_the_marks_and_the_da_capo_is_played(convert):
    files = {
        f"{BEETHOVEN}/Op200_No1(Nickname)/2/analysis_DT.txt": "Time Signature: 3/4\nm0 b3 C: V\nm1 I\nm2 IV\n",
        TABLE: "1,-1,Menuet,A\n2,1,Trio,A\nRepeat: 1-1,,Menuet da capo,\n",
    }
    row = convert("classical", files).rows["beethoven-op200no1-2"]
    assert row["chords"] == [[0, 1, "G:maj"], [1, 4, "C:maj"], [4, 7, "F:maj"], [7, 8, "G:maj"], [8, 11, "C:maj"]]
    assert row["sections"] == [[0, 4, "opening", "A"], [4, 7, "middle", "B"], [7, 11, "return", "A"]]
    assert (row["source"], row["form"]) == ("When-in-Rome + Taking-Form", "other")


def test_a_symphony_with_a_repeated_exposition(convert):
    tables = {
        "form/harmony.csv": "onset,offset,key,degree,quality,inversion,roman number\n0,7,b-,1,m,0,i\n"
        "8,10,c,7,d7,1,vii-65\n10,12,c,7,M,0,VII\n12,14,c,5/5,D7,3,V42/V\n14,16,c,4,a6,0,Gr+6\n"
        "16,20,c,-2,M,1,N6\n20,24,f+,1,m,2,i64\n",
        "form/form_analysis.csv": "phrase onset,phrase offset,section,theme\n0,4,Exposition,1st\n4,8,Exposition,2nd\n"
        "8,12,Exposition,1st\n12,15,Exposition,2nd\n15,20,Development,\n20,24,Recapitulation,1st\n",
        "temporal_attributes/downbeat.csv": "onset\n0\n4\n8\n12\n16\n20\n",
    }
    row = convert("classical", {f"dv1/annotations/{name}": text for name, text in tables.items()}).rows["dvorak-sym9-1"]
    assert row["chords"][:2] == [[0, 4, "Bb:min"], [4, 8, "Bb:min"]]
    assert [chord[2] for chord in row["chords"][2:]] == [
        "B:dim7/b3",
        "Bb:maj",
        "D:7/b7",
        "Ab:7",
        "Db:maj/3",
        "F#:min/5",
    ]
    assert [section[:3] for section in row["sections"]] == [
        [0, 8, "exposition"],
        [8, 16, "exposition"],
        [16, 20, "development"],
        [20, 24, "recapitulation"],
    ]


def test_labels_move_to_the_numbers_of_the_file(convert):
    table = (
        "1,-1,Exposition,First Subject Group\n2,1,,Second Subject Group\n3,1,,\nRepeat: 1-3,,,\n"
        "4,1,Development,Retransition\n5-6=1-2,,Recapitulation,\n7,1,Coda,\n"
    )
    music = score([1] + [4] * 8, endings=(4, 5))
    result = convert("scores", {TABLE: table, ASAP: music})
    row = result.rows["beethoven-op200no1-2"]
    assert row["sections"] == [[1, 5, "exposition"], [6, 6, "development"], [7, 8, "recapitulation"], [9, 9, "coda"]]
    assert row["themes"] == [
        [1, 2, "first theme"],
        [3, 5, "second theme"],
        [7, 7, "first theme"],
        [8, 8, "second theme"],
    ]
    assert (row["source"], row["labels_licence"]) == ("ASAP + Taking-Form", "MIT")
    assert (result.out / "scores" / row["file"]).read_text() == music


@pytest.mark.parametrize(
    ("names", "form", "labels"),
    [
        ("A|B|A'|C|A|Coda", "rondo", "opening middle return middle return coda"),
        ("Scherzo|Trio|Scherzo reprise", "ternary", "opening middle return"),
        ("Theme|Variation 1|Variation 2", "variations", "theme variation variation"),
    ],
)
def test_forms(convert, names, form, labels):
    table = "".join(f"{bar},1,{name}\n" for bar, name in enumerate(names.split("|"), 1))
    row = convert("scores", {TABLE: table, ASAP: score([4] * table.count("\n"))}).rows["beethoven-op200no1-2"]
    assert row["form"] == form
    assert row["sections"] == [[bar, bar, label] for bar, label in enumerate(labels.split(), 1)]


def test_variations_start_after_their_upbeat(convert):
    analysis = "Form: Theme a\nm0 b4 C: I\nm1 V\nForm: Variation 1 a\nm2 I\nForm: Variation 1 b\nm3 V\nm4 I\n"
    files = {
        "Variations_and_Grounds/Beethoven,_Ludwig_van/_/WoO_99/analysis_B.txt": analysis,
        "Beethoven/B099/Krn/Wo099.xml": score([1, 4, 4, 4, 4], first=0),
    }
    assert convert("scores", files).rows["beethoven-woo99"]["sections"] == [[0, 2, "theme"], [3, 4, "variation"]]


def test_the_projects_own_labels_need_a_score_of_their_length(convert):
    files = {
        "Bach/Prelude/bwv_846/xml_score.musicxml": score([4] * 35),
        "Bach/Prelude/bwv_860/xml_score.musicxml": score([4] * 5),
        TABLE: "1,1,Exposition\n20,1,Recapitulation\n40,1,\n",
        ASAP: score([4] * 5),
    }
    result = convert("scores", files)
    (row,) = result.rows.values()
    assert (row["file"], row["sections"]) == ("bach-bwv846-1.musicxml", [[1, 35, "opening"]])
    assert row["model_labelled"]
    assert "bach-bwv860-1: no score of 19 bars" in result.errors
    assert "the form marks are for 40 bars, but the music has 5" in result.errors
