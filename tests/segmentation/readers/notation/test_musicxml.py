import io
import zipfile

import pytest

from ritornello.runtime.errors import RitornelloError

WHOLE = "<note><pitch><step>C</step><octave>4</octave></pitch><duration>4</duration></note>"
CLOSE = '<barline><repeat direction="backward"/></barline>'


def harmony(root, kind="major", more=""):
    return f"<harmony><root><root-step>{root}</root-step></root><kind>{kind}</kind>{more}</harmony>"


def degree(number, alter, kind):
    fields = f"<degree-value>{number}</degree-value><degree-alter>{alter}</degree-alter>"
    return f"<degree>{fields}<degree-type>{kind}</degree-type></degree>"


def direction(text, tag="words"):
    return f"<direction><direction-type><{tag}>{text}</{tag}></direction-type></direction>"


def part(*bars, name="P1"):
    measures = "".join(f'\n<measure number="{number}">{bar}</measure>' for number, bar in enumerate(bars, 1))
    return f'<part id="{name}">{measures}</part>'


def score(*bars):
    return f"<score-partwise><work><work-title>Ländler</work-title></work>{part(*bars)}</score-partwise>"


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in members.items():
            archive.writestr(f"{name}.xml", text)
    return content.getvalue()


def rows(chart):
    return [(chord.start, chord.label) for chord in chart.chords]


@pytest.mark.parametrize(
    "bar",
    [
        harmony("D") + harmony("A", more="<offset>2</offset>") + WHOLE,
        harmony("D") + WHOLE + harmony("A", more="<offset>-2</offset>"),
        harmony("D") + harmony("A") + WHOLE,
        harmony("D") + WHOLE + "<backup><duration>2</duration></backup>" + harmony("A"),
    ],
)
def test_second_chord_of_a_whole_note(read, bar):
    [chart] = read(score("<attributes><divisions>1</divisions></attributes>" + bar))
    assert rows(chart) == [(0, "D:maj"), (2, "A:maj")]


@pytest.mark.parametrize(
    ("symbol", "label"),
    [
        (harmony("C", "none"), "N"),
        (harmony("C", "dominant", degree(9, -1, "add")), "C:7(b9)"),
        (harmony("C", "dominant", degree(3, 0, "subtract") + degree(4, 0, "add")), "C:sus4(b7)"),
        (harmony("C", "suspended-fourth", degree(7, 0, "add")), "C:sus4(b7)"),
        (harmony("C", "minor-seventh", degree(5, -1, "alter")), "C:hdim7"),
        (harmony("C", "minor", "<bass><bass-step>E</bass-step><bass-alter>-1</bass-alter></bass>"), "C:min/b3"),
        (harmony("C", "other").replace("<kind>", '<kind text="m6">'), "C:min6"),
        (harmony("C", "minor").replace("<kind>", '<kind text="M">'), "C:min"),
    ],
)
def test_kinds(read, symbol, label):
    assert rows(*read(score(symbol + WHOLE, harmony("G") + WHOLE))) == [(0, label), (4, "G:maj")]


def test_odd_chord_costs_only_itself(read):
    [chart] = read(score(harmony("C") + WHOLE, harmony("G", "mystic") + WHOLE, harmony("F") + WHOLE))
    assert rows(chart) == [(0, "C:maj"), (4, "X"), (8, "F:maj")]
    assert [warning.place.line for warning in chart.warnings] == [3]


def test_signs_marks_and_key(read):
    key = "<attributes><key><fifths>-3</fifths><mode>minor</mode></key></attributes>"
    first = key + direction("A", "rehearsal") + harmony("C", "minor") + WHOLE
    [chart] = read(score(first, WHOLE + direction("Fine") + CLOSE, harmony("G") + WHOLE + '<sound dacapo="yes"/>'))
    assert [bar.number for bar in chart.bars] == [1, 2, 1, 2, 3, 1, 2]
    assert [chord.typed for chord in chart.chords] == ["Cm", "Cm", "Cm", "Cm", "G", "Cm", "Cm"]
    assert (chart.title, chart.key, chart.headings) == ("Ländler", "C minor", ((0, "A"), (8, "A"), (20, "A")))


def test_da_capo_after_a_trio_plays_the_minuet_alone(read):
    bar = harmony("C") + WHOLE
    [chart] = read(score(bar, WALTZ + bar, direction("Trio") + bar, direction("Menuetto da capo") + bar, bar + CLOSE))
    assert [bar.number for bar in chart.bars][-3:] == [4, 5, 2]


def barline(style):
    return f"<barline><bar-style>{style}</bar-style></barline>"


FINAL = barline("light-heavy")
WALTZ = "<attributes><time><beats>3</beats><beat-type>4</beat-type></time></attributes>"


@pytest.mark.parametrize(
    ("ending", "opening", "number", "pieces"),
    [
        (FINAL, direction("Andante"), 3, 2),
        (FINAL, "", 1, 2),
        ("", WALTZ, 1, 2),
        ("", direction("II. Adagio"), 3, 2),
        (CLOSE, direction("Sarabande"), 3, 2),
        (CLOSE, WALTZ + direction("Presto"), 3, 2),
        (CLOSE, direction("Presto"), 3, 1),
        (FINAL, WALTZ, 3, 1),
        (FINAL, direction("Trio"), 1, 1),
        (FINAL, direction("Menuetto II"), 1, 1),
        (FINAL, direction("Var. 1") + direction("Adagio"), 1, 1),
        (direction("Fine") + FINAL, direction("Andante"), 3, 1),
        (barline("light-light"), WALTZ + direction("Allegro"), 3, 1),
        ("", WALTZ + direction("Allegro"), 3, 1),
    ],
)
def test_where_a_movement_begins(read, ending, opening, number, pieces):
    content = score(*[WHOLE] * 15, WHOLE + ending, opening + WHOLE, WHOLE)
    assert len(read(content.replace('number="17"', 'number="1"') if number == 1 else content)) == pieces


def test_a_title_that_hangs_on_an_early_bar_starts_no_movement(read):
    assert len(read(score(WHOLE, WHOLE, direction("2. Satz") + WHOLE, *[WHOLE] * 9))) == 1


def test_symbols_that_name_no_chord_leave_the_chords_to_the_notes(read):
    [chart] = read(score(*[harmony("C", "none") + WHOLE] * 2))
    assert (chart.inferred, chart.chords[0].label) == (True, "C:maj")


@pytest.mark.parametrize(
    ("kind", "inversion", "label"),
    [("major", 1, "Eb:maj/3"), ("minor", 2, "Eb:min/5"), ("dominant", 3, "Eb:7/b7"), ("major", 0, "Eb:maj")],
)
def test_inversions(read, kind, inversion, label):
    symbol = harmony("E", kind, f"<inversion>{inversion}</inversion>").replace(
        "</root>", "<root-alter>-1</root-alter></root>"
    )
    assert rows(*read(score(symbol + WHOLE))) == [(0, label)]


def sound(**attributes):
    return "<sound {}/>".format(" ".join(f'{name.replace("_", "-")}="{value}"' for name, value in attributes.items()))


AGAIN = CLOSE.replace("/>", ' after-jump="yes"/>')


@pytest.mark.parametrize(
    ("signs", "order"),
    [
        ([">" + AGAIN + sound(fine="yes"), ">" + sound(dacapo="yes")], [1, 1, 2, 1, 1]),
        ([">" + CLOSE + sound(fine="yes"), ">" + direction("D.C. con repetizione")], [1, 1, 2, 1, 1]),
        ([sound(segno="a"), sound(segno="b"), ">" + sound(dalsegno="a")], [1, 2, 3, 1, 2, 3]),
        (
            [">" + sound(tocoda="x"), ">" + sound(tocoda="y"), ">" + sound(dacapo="yes"), sound(coda="y")],
            [1, 2, 3, 1, 2, 4],
        ),
        (["", sound(forward_repeat="yes"), ">" + CLOSE], [1, 2, 3, 2, 3]),
        (["", "", direction("Menuetto II"), ">" + direction("Menuetto I da capo")], [1, 2, 3, 4, 1, 2]),
    ],
)
def test_the_road_through_the_signs(read, signs, order):
    [chart] = read(score(*(WHOLE + sign[1:] if sign.startswith(">") else sign + WHOLE for sign in signs)))
    assert [bar.number for bar in chart.bars] == order


def test_each_movement_has_its_own_title_key_bars_notes_and_jumps(read):
    def key(sharps):
        return f"<attributes><key><fifths>{sharps}</fifths><mode>major</mode></key></attributes>"

    low = WHOLE.replace(">C<", ">F<")
    first, second = read(
        score(key(0) + WHOLE, WHOLE + FINAL, key(-1) + direction("Largo") + low, low + direction("D.C."))
    )
    assert (first.title, first.key, rows(first)) == ("Ländler: Movement 1", "C major", [(0, "C:maj"), (4, "C:maj")])
    assert (second.title, second.key) == ("Ländler: Largo", "F major")
    assert [bar.number for bar in second.bars] == [1, 2, 1, 2]
    assert {chord.label for chord in second.chords} == {"F:maj"}


def test_quartet_with_no_final_bar_lines(corpus):
    from ritornello.segmentation.readers import musicxml

    movements = [piece() for piece in musicxml.read((corpus / "beethoven/opus18no4.mxl").read_bytes())]
    assert [movement.key for movement in movements] == ["C minor", "C major", "C minor", "C minor"]


def test_concert_pitch_part_gives_the_chords(read):
    clarinet = "<attributes><transpose><chromatic>-2</chromatic></transpose></attributes>" + harmony("D") + WHOLE
    parts = part(clarinet, harmony("A") + WHOLE) + part(harmony("C") + WHOLE, WHOLE, name="P2")
    assert rows(*read(f"<score-partwise>{parts}</score-partwise>")) == [(0, "C:maj"), (4, "C:maj")]


def test_timewise_zipped_and_saved_again_read_alike(read):
    bars = [harmony("C") + WHOLE, harmony("G") + WHOLE + CLOSE]
    measures = "".join(f'<measure number="{at}"><part id="P1">{bar}</part></measure>' for at, bar in enumerate(bars))
    declared = '<?xml version="1.0" encoding="UTF-8"?>\r\n' + score(*bars)
    saved = [zipped(song=declared), declared.encode("utf-16"), declared.encode("cp1252")]
    for content in [f"<score-timewise>{measures}</score-timewise>", *saved]:
        assert rows(*read(content)) == [(0, "C:maj"), (4, "G:maj"), (8, "C:maj"), (12, "G:maj")]
    assert {read(content)[0].title for content in saved} == {"Ländler"}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: '<!DOCTYPE a [<!ENTITY b "c">]>' + score("&b;"), "entities"),
        (lambda: score("<a>" * 1000 + "</a>" * 1000), "levels of nesting"),
        (lambda: score("<a/>" * 600_000), "in one bar"),
        (lambda: score(harmony("C") + WHOLE.replace("<duration>4", "<duration>1e300")), "quarter notes"),
        (lambda: score(harmony("C") + WHOLE + CLOSE.replace("/>", ' times="99999999"/>')), "50,000 bars"),
        (lambda: score(harmony("C") + WHOLE)[:-30], "line 2: this MusicXML is damaged"),
        (lambda: score(""), "no chords found in Ländler"),
        (lambda: zipped(song=bytes(65 << 20)), "unpacked from an archive"),
        (lambda: zipped(document="<document/>"), "holds no MusicXML"),
        (lambda: zipped(song=score(WHOLE))[:-30], "archive is damaged"),
    ],
)
def test_refusals(read, make, message):
    with pytest.raises(RitornelloError, match=message):
        read(make())


@pytest.mark.parametrize("name", ["berlinAlexandersRagtime.mxl", "fosterBrownHair.mxl"])
def test_lead_sheets_agree_with_music21(read, corpus, name):
    import music21

    from ritornello.music.harte import pitches

    path = corpus / "leadSheet" / name
    played = music21.converter.parse(path, forceSource=True, storePickle=False).parts[0].expandRepeats().flatten()
    expected = {(symbol.offset, frozenset(symbol.pitchClasses)) for symbol in played[music21.harmony.ChordSymbol]}
    [chart] = read(path.read_bytes())
    assert expected <= {(chord.start, pitches(chord.label).notes) for chord in chart.chords if chord.label != "N"}
    assert chart.chords[-1].end == played.highestTime
