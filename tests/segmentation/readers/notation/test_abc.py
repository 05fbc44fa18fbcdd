import pytest

from ritornello.runtime.errors import Code, RitornelloError
from ritornello.segmentation.readers import abc
from ritornello.segmentation.readers.notation import recognise

HEADER = "X:1\nT:Tune\nM:4/4\nL:1/8\nK:C\n"


def typed(chart):
    return " ".join(chord.typed or "N" for chord in chart.chords)


@pytest.mark.parametrize(
    ("music", "chords"),
    [
        ('|:"C"C8|1"F"F8:|2"G"G8:|3"Am"A8|]', "C F C G C Am"),
        ('"C"C8::"G"G8:|', "C C G G"),
        ('|::"C"C8::|"G"G8|', "C C C G"),
        ('"C"C8|C8|"G"Z2|', "C C G G"),
        ('"C"C8||"G"G8:|', "C G G"),
        ('"C"C8!fine!|"G"G8!D.C.!|]', "C G C"),
        ('"C"C8|S"F"F8 O|"G"G8"^D.S. al Coda"||O"Am"A8|', "C F G F Am"),
        ('"C""Am"C4 "slowly"C4|"^G"G8|"Fine""F"F8|', "C C F"),
        ('"C"C8|"F"F8|\\\n% "G"G8|\nw: A|B\n"D"D8|', "C F D"),
        ('"C"C8|\n\n"F"F8|\n\nPlay the "A" part | with spirit', "C F"),
        ('"G"G8|:G8|"D"D8:|', "G G D G D"),
        ('V:1\nC8|C8:|\nV:2\n"C"C8|"G"G8:|', "C G C G"),
    ],
)
def test_chords_as_played(read, music, chords):
    assert typed(*read(HEADER + music)) == chords


@pytest.mark.parametrize(
    ("music", "start"),
    [("C2C/C/", 1.5), ("(3CCC", 1), ("(3:2:2C2C", 1), ("C>C", 1), ("C>", 0.75), ("{CDE}[CEG]3/2", 0.75),
     ("[C2E2]z", 1.5), ("!f!~C//", 0.125), ("[L:1/4]C", 1), ('["Am"CEG]2', 1)],
)  # fmt: skip
def test_lengths(read, music, start):
    [chart] = read(f'{HEADER}"C"{music}"G"G8|')
    assert chart.chords[-1].start == start


def test_folk_spellings(read):
    [chart] = read(HEADER + '"D/f+"C2"c"C2"Gd"C2"(A7)"C2|"D m"C2"E7;Bb7"C2"Ca"C4|')
    assert [chord.label for chord in chart.chords] == ["D:maj/3", "D:maj/b7", "G:dim", "A:7", "D:min", "E:7", "C:aug"]


def test_odd_chord_costs_only_itself(read):
    [chart] = read(HEADER + '"C"C8|\n"Gq7"G8|"F"F8|')
    assert [(chord.label, chord.line) for chord in chart.chords] == [("C:maj", 6), ("X", 7), ("F:maj", 7)]
    assert [(warning.code, warning.place.line) for warning in chart.warnings] == [("unknown_chord", 7)]


def test_pickups_belong_to_the_bar_before(read):
    [chart] = read(HEADER + 'G2|"C"C8|"G"G6::G2|"F"F8|"C"C6:|')
    assert [bar.number for bar in chart.bars] == [0, 1, 2, 1, 2, 3, 4, 3, 4]
    assert [chord.start for chord in chart.chords] == [bar.start for bar in chart.bars]


@pytest.mark.parametrize(
    ("order", "sign", "chords"),
    [("A(BA)2", "|", "C G C G C"), ("B.A3", "|", "G C C C"), ("ABA", ":|", "C C G C C"), ("AABA", ":|", "C C G C")],
)
def test_order_of_parts(read, order, sign, chords):
    [chart] = read(f'X:1\nP:{order}\nK:C\nP:A\n"C"C8{sign}\nP:B\n"G"G8|')
    assert typed(chart) == chords
    assert " ".join(heading.name for heading in chart.headings) == chords.translate(str.maketrans("CG", "AB"))


def test_rehearsal_letters_are_no_chords(read):
    [chart] = read(HEADER + '"A"[CEG]8|C8|C8|C8|"B"[GBd]8|G8|G8|G8|')
    assert chart.inferred
    assert chart.headings == ((0, "A"), (16, "B"))


def test_each_tune_has_its_own_result(read):
    first, empty, last = read('M:3/4\nL:1/4\n\nX:1\nT:L\\"andler\nK:Ddor\n"Dm"D3|\n\nX:2\nK:C\n\nX:3\nK:F#m\n"D"D|')
    assert (first.title, first.key, first.chords[0].end) == ("Ländler", "D dorian", 3)
    assert (empty.place.line, empty.place.item) == (9, 2)
    assert last.key == "F# minor"


def test_pitches_follow_key_accidentals_and_voices():
    [tune] = abc.read(b"X:1\nV:1\nV:2 transpose=-2\nV:3 clef=perc\nK:D\nV:1\nF=Ff|F_B,c'|\nV:2\nD|\nV:3\nD|")
    assert [note.pitch for note in tune().notes] == [66, 65, 77, 66, 58, 85, 60]


@pytest.mark.parametrize("tune", ['K:C\n"C"C999999999|', 'K:C\n"C"Z999999|', 'P:((A99)99)99\nK:C\nP:A\n"C"C|'])
def test_blowing_up_is_refused(read, tune):
    with pytest.raises(RitornelloError, match="limit") as refusal:
        read("X:1\n" + tune)
    assert refusal.value.code is Code.TOO_LARGE


@pytest.mark.parametrize("text", ["{start_of_abc}\n" + HEADER, "K: G\n| G | D |", "m1 C:maj", '{"a": "irealb://"}'])
def test_other_formats_are_left_alone(text):
    assert recognise(text.encode()) is None


@pytest.mark.parametrize("field", ["w:|la la|fade", "W:|a bad cafe", "N:: e.g. a | b"])
def test_a_field_that_starts_with_a_bar_line_is_no_music(read, field):
    tune = 'X:1\nL:1/4\nK:C\n"C"CDEF|\n{}\n"G"GABc|\n'
    assert read(tune.format(field))[0].chords == read(tune.format("%"))[0].chords
