import json

import numpy as np
import pytest
from sounds import BAR, CHORUS, CODECS, VERSE, encoded, played

from ritornello.api import Code, File, Ritornello, RitornelloError, export
from ritornello.music.chord_spellings import to_harte, transposed
from ritornello.segmentation.audio.chroma import STEP, chroma_of
from ritornello.segmentation.audio.decoding import RATE
from ritornello.segmentation.chart import Chord
from ritornello.segmentation.training import synthesis

SONG = " ".join([VERSE, CHORUS, VERSE, CHORUS, CHORUS])
SHEET = f"[Verse]\n| {' | '.join(VERSE.split())} |\n[Chorus]\n| {' | '.join(CHORUS.split())} |\n"
TUNE = (
    "X:1\nM:4/4\nL:1/4\nK:C\n|: [C,E]G[E,c]G | [F,A]c[D,f]d | [G,,B]d[G,g]f | [A,,e]c[A,A]2 :|\n"
    "|: [E,^G]B[E,,e]d | [A,,c]A[^F,d]c | [G,B]D[G,,F]B | [C,c]E[C,,C]2 :|\n"
)


@pytest.fixture(scope="module")
def ritornello():
    return Ritornello()


def sound(samples, *how, **more):
    return File(name="take", content=encoded(samples, *how, **more))


def share_right(result, chords=SONG, start=0.0, bar=BAR):
    def heard(seconds):
        return next((each.label for each in result.chords if each.start <= seconds < each.end), "N")

    def triad(label):
        return label.partition(":")[0], "min" in label

    names = chords.split()
    return np.mean([triad(heard(start + (at + 0.5) * bar)) == triad(to_harte(name)) for at, name in enumerate(names)])


def performance(score_notes, order, seconds_a_quarter=0.5):
    """The bars of a score in this order, slowing down a little, and when each starts."""
    starts = 1 + np.cumsum([0, *(4 * seconds_a_quarter * (1 + at / 40) for at in range(len(order)))])
    samples, ticks = np.zeros(round((starts[-1] + 2) * RATE)), np.arange(RATE) / RATE
    for at, bar in enumerate(order):
        for _, beat, _, pitch, _ in (note for note in score_notes if note[0] == bar):
            first, hertz = round(np.interp(beat, [0, 4], starts[at : at + 2]) * RATE), 440 * 2 ** ((pitch - 69) / 12)
            tone = sum(0.6**k * np.sin(2 * np.pi * (k + 1) * hertz * ticks) for k in range(4))
            samples[first : first + RATE] += tone * np.exp(-5 * ticks)
    return samples, starts[:-1]


@pytest.mark.parametrize("format", CODECS)
def test_every_format_gives_the_key_the_chords_and_sections_in_seconds(ritornello, format):
    result = ritornello.segment(sound(played(SONG), format, 48_000 if format == "ogg" else 22_050))
    assert (result.unit, result.key, result.chords_inferred) == ("seconds", "C major", True)
    assert share_right(result) > 0.85
    assert len(result.sections) > 2
    assert b"| Am" in export(result, "chart")


@pytest.mark.parametrize("format", ["wav", "flac", "mp3", "ipod"])
def test_a_title_in_an_old_encoding_changes_nothing(ritornello, format):
    clean = encoded(played(SONG), format, title="Traumerei")
    legacy = clean.replace(b"Traumerei", "Träumerei".encode("cp1252"))
    assert legacy != clean
    assert ritornello.segment(File(content=legacy)) == ritornello.segment(File(content=clean))


def test_tuning_away_from_440_and_silence_at_the_ends(ritornello):
    padded = np.pad(played(SONG), 6 * RATE)
    result = ritornello.segment(sound(padded, speed=1.01))
    assert result.sections[0].start == pytest.approx(6, abs=1)
    assert share_right(result, start=6 / 1.01, bar=BAR / 1.01) > 0.85


def test_chroma_as_csv_is_a_recording_too(ritornello):
    rows = (
        f",{at * STEP:.6f},{','.join(map('{:g}'.format, row))}\n" for at, row in enumerate(chroma_of(played(SONG)).rows)
    )
    assert share_right(ritornello.segment(File(text='"a.wav"' + "".join(rows)))) > 0.85


@pytest.mark.parametrize("seed", range(5))
def test_speech_noise_and_silence_get_a_message(ritornello, seed):
    samples = synthesis.unmusical(20, np.random.default_rng(seed)) * bool(seed)
    with pytest.raises(RitornelloError, match="no music was heard"):
        ritornello.segment(sound(samples))


@pytest.mark.parametrize(
    "content", [b"ID3\x03" + b"\0" * 500, b"RIFF\0\0\0\0WAVEfmt ", b"OggS" + b"#EXTM3U\nother.wav\n" * 9]
)
def test_a_damaged_file_or_a_playlist_is_refused(ritornello, content):
    with pytest.raises(RitornelloError, match="damaged"):
        ritornello.segment(File(content=content))


def test_a_chorus_that_is_written_once_is_found_each_time_and_in_another_key(ritornello):
    higher = " ".join(transposed(name, 2, flats=False) for name in SONG.split())
    result = ritornello.segment(File(text=SHEET), recording=sound(played(higher)))
    assert [each.label for each in result.sections] == ["verse", "chorus", "verse", "chorus", "chorus"]
    assert [each.start for each in result.sections] == pytest.approx(np.arange(5) * 8 * BAR, abs=1)
    assert (result.transposition, result.key) == (2, "D major")


@pytest.mark.parametrize("order", ["0123 0123 4567 4567", "0123 4567", "0123 0123 4567"])
def test_a_score_is_followed_whichever_repeats_are_taken(ritornello, order):
    from ritornello.segmentation.readers import read_charts

    bars = list(map(int, order.replace(" ", "")))
    samples, starts = performance(read_charts(TUNE.encode())[0].notation.score.notes, bars)
    result = ritornello.segment(File(text=TUNE), recording=sound(samples))
    assert [bar.number - 1 for bar in result.bars] == bars
    assert [bar.start for bar in result.bars] == pytest.approx(starts, abs=0.15)


@pytest.mark.parametrize("page", [SHEET, TUNE], ids=["sheet", "score"])
def test_a_recording_of_other_music_is_refused(ritornello, page):
    with pytest.raises(RitornelloError, match="does not seem to be of this music") as raised:
        ritornello.segment(File(text=page), recording=sound(played("Ebm B Dm F# Cm E Bbm A " * 4)))
    assert (raised.value.code, raised.value.place.file) == (Code.INVALID_INPUT, "take")


@pytest.mark.parametrize("scheme", ["http", "grpc"])
def test_uploads_give_the_same_answer(ritornello, server, scheme):
    remote = Ritornello(server.http if scheme == "http" else f"grpc://{server.grpc}")
    assert remote.segment(sound(played(SONG))) == ritornello.segment(sound(played(SONG)))


def test_a_users_recordings_train_and_score_the_networks(cli, tmp_path):
    chords = [[at * BAR, (at + 1) * BAR, name] for at, name in enumerate(SONG.split())]
    names = ["verse", "bridge", "verse", "bridge", "bridge"]
    row = {"id": "mine", "chords": chords, "sections": [[16 * at, 16 * at + 16, name] for at, name in enumerate(names)]}
    (tmp_path / "songs.jsonl").write_text(json.dumps(row))
    (tmp_path / "mine.wav").write_bytes(encoded(played(SONG)))
    data = [tmp_path / "songs.jsonl", "--recordings", tmp_path]
    for only in (["recogniser", "--epochs", 1], ["recordings"]):
        assert cli("train", "recordings", *data, "--only", *only, "-o", tmp_path / "models").returncode == 0
    before, after = (
        json.loads(cli("evaluate", "segmentation", *data, "--format", "json", *model).stdout)
        for model in ([], ["--model", tmp_path / "models"])
    )
    assert after["label_accuracy"] > before["label_accuracy"]
    assert after["majmin"] > 0.8


def test_a_sonata_is_not_heard_as_verses_and_choruses(ritornello, examples):
    score, random = ritornello.segment(examples / "k545/chords.txt"), np.random.default_rng(0)
    quarters = np.arange(0, score.chords[-1].end + 1, 4)
    seconds = np.cumsum(2 * np.exp(0.25 * np.sin(quarters / 11)))
    chords = [Chord(*np.interp([each.start, each.end], quarters, seconds), each.label) for each in score.chords]
    treble = np.diff(synthesis.played(chords, random, 0.5), n=2)  # As a piano is, beside a band.
    assert ritornello.segment(sound(treble / np.abs(treble).max())).style == "classical"
    assert ritornello.segment(sound(played(SONG))).style == "song"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t").replace("\n", "\r"),
        lambda text: f"My song,,\n\n{text.replace(',', ', ')},,,\n  \n",
        lambda text: "".join('"' + line.replace(",", '","') + '",\n' for line in text.splitlines()),
    ],
)
def test_chroma_that_a_spreadsheet_saved(ritornello, saved):
    rows = chroma_of(played(VERSE)).rows
    text = "".join(f",{at * STEP:.6f},{','.join(map('{:g}'.format, row))}\n" for at, row in enumerate(rows))
    clean, other = (ritornello.segment(File(name="chroma", text=each)) for each in (text, saved(text)))
    assert other == clean
    assert len(clean.chords) > 6
