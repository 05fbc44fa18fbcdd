from hypothesis import given
from hypothesis import strategies as st

SONG = [("intro", 4), ("verse", 8), ("chorus", 8), ("verse", 8), ("chorus", 8), ("bridge", 4), ("chorus", 8)]
KEYS = [("C major", 1, 12), ("G major", 13, 28), ("G minor", 29, 32), ("A minor", 33, 41), ("C major", 42, 73)]


def bars(guide):
    return [(placing.first_bar, placing.last_bar) for placing in guide.movements[0].placings]


def firsts(guide):
    return [first for first, _ in bars(guide)]


def certainties(guide):
    return [placing.certainty for placing in guide.movements[0].placings]


def test_rows_without_pins_share_their_part(guide_of):
    guide = guide_of(["exposition", "exposition", "development", "recapitulation", "recapitulation"])
    assert bars(guide) == [(1, 14), (15, 28), (29, 41), (42, 57), (58, 73)]
    assert certainties(guide) == ["likely", "rough", "likely", "likely", "rough"]


def test_bar_numbers_pin_a_row_and_the_next_follows_them(guide_of):
    guide = guide_of(["exposition; bars=1-4", "exposition", "exposition; bars=14-17", "development; bars=31"])
    assert bars(guide) == [(1, 4), (5, 13), (14, 17), (31, 41)]
    assert certainties(guide) == ["stated", "rough", "stated", "stated"]


def test_bars_that_only_look_back_do_not_move_a_row(guide_of):
    rows = ["exposition; bars=1", "exposition; bars=14", "development; bars=29", "recapitulation; bars=3"]
    assert firsts(guide_of(rows)) == [1, 14, 29, 42]


def test_of_two_bar_numbers_the_one_that_fits_is_taken(guide_of):
    assert firsts(guide_of(["exposition", "development", "recapitulation; bars=3; bars=44"])) == [1, 29, 44]


def test_keys_and_themes_pin_a_row(guide_of):
    rows = ["exposition", "exposition; key=dominant", "development", "development; key=A minor", "recapitulation"]
    guide = guide_of([*rows, "recapitulation; theme=second"], keys=KEYS)
    assert firsts(guide) == [1, 13, 29, 33, 42, 58]
    assert [placing.basis for placing in guide.movements[0].placings][1::2] == ["key", "key", "theme"]


def test_a_repeated_exposition_is_told_on_its_first_pass(guide_of):
    form = [("exposition", 8), ("exposition", 8), ("development", 8)]
    guide = guide_of(["exposition", "exposition; bars=5-8", "development"], form, numbers=[*range(1, 9), *range(1, 17)])
    assert [(placing.start, placing.end) for placing in guide.movements[0].placings] == [(0, 16), (16, 32), (64, 96)]


def test_a_song_is_placed_by_the_names_of_its_sections(guide_of):
    rows = ["; section=verse", "; section=chorus 2", "", "; section=bridge", "; section=chorus", "; section=verse 2"]
    guide = guide_of(rows, SONG, style="song")
    assert [placing.section for placing in guide.movements[0].placings] == [1, 4, 4, 5, 6, 3]


def test_a_time_pins_a_row_only_when_the_chords_are_timed(guide_of):
    timed, untimed = (guide_of(["", "; time=65"], SONG, style="song", unit=unit) for unit in ("seconds", "positions"))
    assert (timed.movements[0].placings[1].start, certainties(timed)[1]) == (65, "stated")
    assert certainties(untimed)[1] == "rough"


def test_both_forms_are_kept_when_they_differ(guide_of):
    rows = [
        "exposition",
        "development; bars=29",
        "recapitulation; part=recapitulation; bars=42",
        "coda; part=coda; bars=70",
    ]
    movement = guide_of(rows, [("exposition", 28), ("development", 30), ("recapitulation", 15)]).movements[0]
    assert list(movement.disagreements) == [
        "The descriptions have a coda, but the chords do not set one apart.",
        "The descriptions start the recapitulation at bar 42; the chords suggest bar 59.",
    ]
    assert [section.start / 4 + 1 for section in movement.told_form] == [1, 29, 42, 70]
    assert [section.start / 4 + 1 for section in movement.segmentation.sections] == [1, 29, 59]


def test_a_guessed_part_gives_way_to_the_chords(guide_of):
    rows = ["introduction; bars=1", "development; bars=25", "development; part=development; bars=29", "coda; bars=70"]
    movement = guide_of(rows).movements[0]
    assert [each.part for each in movement.placings] == ["exposition", "exposition", "development", "recapitulation"]
    assert not movement.disagreements


def test_the_prose_keeps_its_form_against_none_or_another_kind(guide_of):
    rows = ["exposition", "development; part=development", "recapitulation"]
    for form, words in [
        ([("opening", 9)], "no clear form"),
        ([("opening", 4), ("middle", 4), ("return", 4)], "simpler"),
    ]:
        movement = guide_of(rows, form).movements[0]
        assert [section.label for section in movement.told_form] == ["exposition", "development", "recapitulation"]
        assert [words in each for each in movement.disagreements] == [True]


def test_forms_that_agree_raise_no_doubt(guide_of):
    rows = ["exposition; bars=5", "development; bars=35", "recapitulation; part=recapitulation; bars=42"]
    assert not guide_of(rows).movements[0].disagreements


def test_a_section_that_the_chords_lack_keeps_its_name(guide_of):
    movement = guide_of(["; section=verse", "; section=outro", "; section=chorus 4"], SONG, style="song").movements[0]
    assert movement.placings[1].part == "outro"
    assert list(movement.disagreements) == [
        "The descriptions speak of an outro, but the chords do not show one.",
        "The descriptions speak of a fourth chorus, but the chords show only 3.",
    ]


FACTS = st.one_of(
    st.builds("bars={}-{}".format, st.integers(0, 90), st.integers(0, 90)),
    st.builds("time={}".format, st.integers(0, 400)),
    st.sampled_from(["key=G major", "key=A", "key=tonic", "theme=second", "theme=closing", "bars=x", "bars=9"]),
    st.sampled_from(["section=chorus", "section=verse 2", "section=chorus last", "section=outro", "section=verse 9"]),
)
PARTS = st.sampled_from(["", "introduction", "exposition", "development", "recapitulation", "coda", "middle"])
ROWS = st.lists(st.builds(lambda part, facts: "; ".join([part, *facts]), PARTS, st.lists(FACTS, max_size=3)))


@given(ROWS, st.booleans(), st.sampled_from(["beats", "seconds"]))
def test_every_row_lands_inside_the_piece(guide_of, rows, song, unit):
    movement = (guide_of(rows, SONG, style="song", unit=unit) if song else guide_of(rows, keys=KEYS)).movements[0]
    assert len(movement.placings) == len(rows)
    for placing in movement.placings:
        section = movement.segmentation.sections[placing.section]
        assert section.start <= placing.start < section.end
        assert placing.start < placing.end <= movement.segmentation.chords[-1].end
