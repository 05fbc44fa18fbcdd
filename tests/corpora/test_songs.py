import json

import numpy as np

from ritornello.segmentation.evaluation.corpus import read_corpus

HELD_OUT = "0023"
PHRASES = "0.0\tsilence\n1.0\tA, intro, | C:maj | G:maj |\n5.0\tB', verse, | A:min F:maj |\n7.0\tfadeout, | C:maj |\n"


def salami(title="Song", artist="Band"):
    return f"# title: {title}\n# artist: {artist}\n# metre: 4/4\n\n{PHRASES}9.0\tsilence\n10.0\tend\n"


def pop(number, chords, first, second):
    names = ("finalized_chord.txt", "human_label1.txt", "human_label2.txt")
    return {f"POP909/{number}/{name}": text for name, text in zip(names, (chords, first, second), strict=True)}


def test_a_billboard_song_loses_its_silence_and_keeps_its_letters(convert):
    result = convert("billboard", {"9001/salami_chords.txt": salami()})
    assert result.rows["billboard-9001"] == {
        "id": "billboard-9001",
        "title": "Song",
        "artist": "Band",
        "chords": [[1, 3, "C:maj"], [3, 5, "G:maj"], [5, 6, "A:min"], [6, 7, "F:maj"], [7, 9, "C:maj"]],
        "sections": [[1, 5, "intro", "A"], [5, 7, "verse", "B'"], [7, 9, "outro", ""]],
        "split": "train",
    }
    assert [piece.name for piece in read_corpus([result.out / "songs/billboard.jsonl"]).pieces] == ["billboard-9001"]


def test_published_chord_times_are_preferred(convert):
    lab = "0.0\t1.0\tN\n1.0\t2.5\tC:maj\n2.5\t8.0\tG:maj\n8.0\t10.0\tN\n"
    row = convert("billboard", {"a/9001/salami_chords.txt": salami(), "b/9001/full.lab": lab}).rows["billboard-9001"]
    assert row["chords"] == [[1, 2.5, "C:maj"], [2.5, 8, "G:maj"]]
    assert row["sections"][-1] == [7, 8, "outro", ""]


def test_chroma_is_stored_as_levels(convert):
    frames = f'"a, b.wav",0.0,0,0.25,1,4,100{",0" * 19}\n,0.046{",1" * 24}\n'
    result = convert("billboard", {"9001/salami_chords.txt": salami(), "9001/bothchroma.csv": frames})
    chroma = np.load(result.out / "recordings/billboard/billboard-9001.npz")["chroma"]
    assert chroma.dtype == np.uint8
    assert chroma.tolist() == [[0, 7, 14, 28, 31] + [0] * 19, [14] * 24]


def test_duplicates_go_and_no_held_out_artist_is_learnt(convert):
    songs = {
        "0001": salami("Hit", "The Stars"),
        HELD_OUT: salami("Hit", "Stars"),
        "9001": salami("B-side", "Stars"),
        "9002": salami("Don't Go"),
        "9003": salami("dont go"),
    }
    result = convert("billboard", {f"{number}/salami_chords.txt": text for number, text in songs.items()})
    splits = {name: row["split"] for name, row in result.rows.items()}
    assert splits == {f"billboard-{HELD_OUT}": "test", "billboard-9002": "train"}
    assert "billboard-9001 is left out" in result.errors


def test_a_bad_source_is_named_and_loses_nothing_else(convert):
    files = {"9001/salami_chords.txt": "", "9002/salami_chords.txt": salami(), "9002/bothchroma.csv": "a,b\n"}
    result = convert("billboard", files)
    assert (result.status, list(result.rows)) == (0, ["billboard-9002"])
    assert "salami_chords.txt: no chords found: the file is empty" in result.errors
    assert "bothchroma.csv: cannot be read" in result.errors


def test_other_content_is_replaced_only_by_force(convert):
    convert("billboard", {"9001/salami_chords.txt": salami("Old")})
    refused = convert("billboard", {"9001/salami_chords.txt": salami("New")})
    assert (refused.status, refused.rows["billboard-9001"]["title"]) == (1, "Old")
    assert convert("billboard", {}, "--force").rows["billboard-9001"]["title"] == "New"


def test_the_wrong_folder_writes_nothing(convert):
    result = convert("pop909", {"9001/salami_chords.txt": salami()})
    assert result.status == 1
    assert "nothing was converted" in result.errors
    assert not result.out.exists()


def test_pop909_has_its_metre_found_and_a_row_a_bar(convert):
    chords = "C:maj [0, 4, 7] 0 7 \nG:7 [2, 5, 7, 11] 7 4 \n"
    files = pop("990", chords, "i1A2o1\n", "i1A1b2\n") | pop("991", chords, "A3", "A3") | pop("992", chords, "A9", "A9")
    result = convert("pop909", files)
    waltz = result.rows["pop909-990"]
    assert waltz["chords"] == [[0, 3, "C:maj"], [3, 6, "C:maj"], [6, 7, "C:maj"], [7, 9, "G:7"], [9, 11, "G:7"]]
    assert waltz["sections"] == [[0, 3, "intro", "i"], [3, 9, "other", "A"], [9, 11, "outro", "o"]]
    assert waltz["second_sections"] == [[0, 3, "intro", "i"], [3, 6, "other", "A"], [6, 11, "other", "b"]]
    assert [row["beats_per_bar"] for row in result.rows.values()] == [3, 4]
    assert "992: 11 beats of chords do not fill 9 bars" in result.errors


def test_the_splits_are_those_of_the_published_figures(shared_data, examples):
    lines = map(str.split, (examples.parent / "data/splits.txt").read_text().splitlines())
    listed = {name: split for split, *names in lines for name in names}
    for name in ("songs/billboard", "songs/pop909", "songs/classical", "scores/movements"):
        for row in map(json.loads, (shared_data / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()):
            assert listed.get(row["id"], "train") == row["split"]
