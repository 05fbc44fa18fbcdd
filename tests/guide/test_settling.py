"""The one form, and the places of the rows."""

from hypothesis import given
from hypothesis import strategies as st

from ritornello.guide import saved

SONG = [("intro", 4), ("verse", 8), ("chorus", 8), ("verse", 8), ("chorus", 8), ("bridge", 4), ("chorus", 8)]
KEYS = [("C major", 1, 12), ("G major", 13, 28), ("G minor", 29, 32), ("A minor", 33, 41), ("C major", 42, 73)]


def placings(guide):
    """Those of the first source's sentences, in its order."""
    movement = guide.movements[0]
    rows = zip(movement.alignment.rows, movement.placings, strict=True)
    found = {ref.sentence: placing for row, placing in rows for ref in row.sentences if not ref.source}
    return [found[number] for number in sorted(found)]


def firsts(guide):
    return [placing.first_bar for placing in placings(guide)]


def form(guide):
    return [(section.label, section.first_bar) for section in guide.movements[0].segmentation.sections]


def test_the_first_row_of_a_part_starts_with_it(guide_of):
    assert firsts(guide_of(["exposition", "development; part=development", "recapitulation; part=recapitulation"])) == [
        1,
        29,
        42,
    ]


def test_stated_bars_are_kept_to_the_bar(guide_of):
    found = placings(guide_of(["exposition; bars=1-4", "exposition; bars=14-17", "development; bars=31"]))
    assert [(each.first_bar, each.certainty, each.basis) for each in found] == [
        (bar, "stated", "bars") for bar in (1, 14, 31)
    ]
    assert [each.last_bar for each in found[:2]] == [4, 17]


def test_bars_that_only_look_back_do_not_move_a_row(guide_of):
    rows = ["exposition; bars=1", "exposition; bars=14", "development; bars=29"]
    assert firsts(guide_of([*rows, "recapitulation; bars=3; text=The tune from bar 3 returns."]))[-1] >= 42


def test_of_two_bar_numbers_the_one_that_fits_is_taken(guide_of):
    assert firsts(guide_of(["exposition; bars=1", "development; bars=29", "recapitulation; bars=3; bars=44"]))[-1] in (
        42,
        44,
    )


def test_a_key_places_a_row(guide_of):
    guide = guide_of(["exposition; bars=1", "exposition; key=dominant", "development; bars=29"], keys=KEYS)
    assert firsts(guide)[1] in (13, 14)


def test_a_repeated_exposition_is_told_on_its_first_pass(guide_of):
    parts, numbers = [("exposition", 8), ("exposition", 8), ("development", 8)], [*range(1, 9), *range(1, 17)]
    guide = guide_of(["exposition; bars=1", "exposition; bars=5-8", "development; bars=9"], parts, numbers=numbers)
    assert [placing.start for placing in placings(guide)] == [0, 16, 64]


def test_a_song_is_placed_by_the_names_of_its_sections(guide_of):
    rows = ["; section=verse 1", "; section=chorus 2", "; section=bridge", "; section=chorus", "; section=verse 2"]
    assert [placing.section for placing in placings(guide_of(rows, SONG, style="song"))] == [1, 4, 5, 6, 3]


def test_a_time_is_a_place_only_when_the_chords_are_timed(guide_of):
    timed, untimed = (
        placings(guide_of(["", "; time=65"], SONG, style="song", unit=unit))[1] for unit in ("seconds", "positions")
    )
    assert (timed.start, timed.certainty) == (65, "stated")
    assert untimed.certainty != "stated"


def test_a_stated_start_moves_the_boundary_and_is_mentioned_once(guide_of):
    rows = [
        "exposition",
        "recapitulation; part=recapitulation; bars=42; text=The recapitulation begins at bar 42.",
        "coda; part=coda; bars=70-73; text=Coda (bars 70-73): a fanfare.",
    ]
    guide = guide_of(rows, [("exposition", 28), ("development", 30), ("recapitulation", 15)])
    assert form(guide) == [("exposition", 1), ("development", 29), ("recapitulation", 42), ("coda", 70)]
    assert [each.part for each in placings(guide)] == ["exposition", "recapitulation", "coda"]
    (disagreement,) = guide.movements[0].disagreements
    assert "bar 42" in disagreement and "bar 59" in disagreement


def test_nothing_is_claimed_that_was_not_said(guide_of):
    guide = guide_of(["introduction", "development", "coda; text=It ends with cheerful chords."])
    assert [label for label, _ in form(guide)] == ["exposition", "development", "recapitulation"]
    assert not guide.movements[0].disagreements


def test_the_authors_form_holds_where_the_music_shows_none(guide_of):
    rows = [
        "exposition; bars=1; text=It is in sonata form.",
        "development; part=development; bars=9",
        "recapitulation; bars=17",
    ]
    guide = guide_of(rows, [("opening", 24)])
    assert form(guide) == [("exposition", 1), ("development", 9), ("recapitulation", 17)]
    assert (guide.movements[0].segmentation.form, len(guide.movements[0].disagreements)) == ("sonata", 1)


def test_a_bar_that_the_score_lacks_gets_a_message_and_no_place(guide_of):
    guide = guide_of(["opening; bars=1", "opening; bars=29"], [("opening", 12)])
    assert firsts(guide) == [1]
    assert "names bar 29, but the music ends at bar 12" in guide.movements[0].disagreements[0]


def test_a_section_that_the_chords_lack_is_mentioned(guide_of):
    movement = guide_of(["; section=verse", "; section=outro"], SONG, style="song").movements[0]
    assert list(movement.disagreements) == ["The descriptions speak of an outro, but the chords show none."]


def test_pointers_to_figures_are_left_out_of_the_rows(guide_of):
    texts = ["The theme is as follows:", "See Example 4.", "Horns call."]
    movement = guide_of([f"exposition; text={text}" for text in texts]).movements[0]
    kept = {ref.sentence for row in movement.alignment.rows for ref in row.sentences if not ref.source}
    assert kept == {2}


FACTS = st.one_of(
    st.builds("bars={}-{}".format, st.integers(0, 90), st.integers(0, 90)),
    st.builds("time={}".format, st.integers(0, 400)),
    st.sampled_from(["key=G major", "key=A", "key=tonic", "theme=second", "theme=closing", "bars=x", "variation=2"]),
    st.sampled_from(["section=chorus", "section=verse 2", "section=chorus last", "section=outro", "section=verse 9"]),
)
PARTS = st.sampled_from(["", "introduction", "exposition", "development", "recapitulation", "coda", "middle"])
ROWS = st.lists(st.builds(lambda part, facts: "; ".join([part, *facts]), PARTS, st.lists(FACTS, max_size=3)))


@given(ROWS, st.booleans(), st.sampled_from(["beats", "seconds"]))
def test_every_row_lands_inside_the_piece(guide_of, rows, song, unit):
    guide = guide_of(rows, SONG, style="song", unit=unit) if song else guide_of(rows, keys=KEYS)
    saved.check(guide)
    for placing in guide.movements[0].placings:
        section = guide.movements[0].segmentation.sections[placing.section]
        assert section.start <= placing.start < section.end
