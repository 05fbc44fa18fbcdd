"""The same music, and the same prose, written in each format that has a reader."""

import html
import io
import json
import textwrap
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import quote

import docx
import mido
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate

from benchmarks.inputs import Rows, lab
from ritornello.music.harte import pitches

NAMES = ["C", "Db", "D", "Eb", "E", "F", "Gb", "G", "Ab", "A", "Bb", "B"]
DEGREES = ["I", "bII", "II", "bIII", "III", "IV", "#IV", "V", "bVI", "VI", "bVII", "VII"]


def triads(rows: Rows) -> list[tuple[int, bool]]:
    """A root, and whether the chord is minor, for each row."""
    return [(chord.root if (chord := pitches(label)) else 0, ":min" in label) for _, _, label in rows]


def lines(rows: Rows, minor: str = "m") -> Iterator[list[str]]:
    names = [NAMES[root] + minor * is_minor for root, is_minor in triads(rows)]
    return (names[first : first + 4] for first in range(0, len(names), 4))


def jams(rows: Rows) -> str:
    data = [{"time": start, "duration": end - start, "value": label, "confidence": 1} for start, end, label in rows]
    return json.dumps({"file_metadata": {}, "annotations": [{"namespace": "chord", "data": data}]})


def salami(rows: Rows) -> str:
    phrases = [rows[first : first + 4] for first in range(0, len(rows), 4)]
    body = "".join(f"{phrase[0][0]}\t| {' | '.join(row[2] for row in phrase)} |\n" for phrase in phrases)
    return f"# title: Song\n# metre: 4/4\n# tonic: C\n\n{body}{rows[-1][1]}\tend\n"


def musicxml(rows: Rows) -> str:
    bars = (
        f'<measure number="{number}"><attributes><divisions>1</divisions></attributes><harmony><root>'
        f"<root-step>{NAMES[root][0]}</root-step><root-alter>{1 - len(NAMES[root])}</root-alter></root>"
        f"<kind>{'minor' if minor else 'major'}</kind></harmony><note><rest/><duration>4</duration></note></measure>\n"
        for number, (root, minor) in enumerate(triads(rows), 1)
    )
    return f'<?xml version="1.0"?>\n<score-partwise><part id="P1">{"".join(bars)}</part></score-partwise>'


def romantext(rows: Rows) -> str:
    numerals = [DEGREES[root].lower() if minor else DEGREES[root] for root, minor in triads(rows)]
    return "Time Signature: 4/4\n\n" + "".join(f"m{n} {'C: ' * (n == 1)}{each}\n" for n, each in enumerate(numerals, 1))


def midi(rows: Rows) -> bytes:
    track = mido.MidiTrack()
    for root, minor in triads(rows):
        notes = [48 + root, 64 + root - minor, 67 + root]
        track.extend(mido.Message("note_on", note=note) for note in notes)
        track.extend(mido.Message("note_off", note=note, time=960 * (note == notes[0])) for note in notes)
    mido.MidiFile(tracks=[track]).save(file=(file := io.BytesIO()))
    return file.getvalue()


def word(paragraphs: Sequence[str]) -> bytes:
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(file := io.BytesIO())
    return file.getvalue()


def pdf(paragraphs: Sequence[str]) -> bytes:
    style = getSampleStyleSheet()["BodyText"]
    SimpleDocTemplate(file := io.BytesIO()).build([Paragraph(html.escape(text), style) for text in paragraphs])
    return file.getvalue()


def abc(rows: Rows) -> str:
    return "X:1\nM:4/4\nL:1/8\nK:C\n" + "\n".join("".join(f'"{name}"C8|' for name in line) for line in lines(rows))


def ireal(rows: Rows) -> str:
    bars = "|".join(f"{name}   " for line in lines(rows, "-") for name in line)
    return "irealbook://" + quote(f"Song=Nobody=Pop=C=n=[T44{bars}Z")


CHARTS: dict[str, Callable[[Rows], str | bytes]] = {
    ".lab": lab,
    "CSV": lambda rows: "start;end;chord\n" + lab(rows).replace("\t", ";"),
    "JAMS": jams,
    "salami": salami,
    "list": lambda rows: " ".join(name for line in lines(rows) for name in line),
    "bar chart": lambda rows: "\n".join(f"| {' | '.join(line)} |" for line in lines(rows)),
    "ChordPro": lambda rows: "\n".join(" ".join(f"[{name}]sing on" for name in line) for line in lines(rows)),
    "chords over lyrics": lambda rows: "\n".join("    ".join(line) + "\nsing the words along" for line in lines(rows)),
    "MusicXML": musicxml,
    "ABC": abc,
    "iReal Pro": ireal,
    "RomanText": romantext,
    "MIDI": midi,
}
PROSE: dict[str, Callable[[Sequence[str]], str | bytes]] = {
    "text": lambda paragraphs: "\n\n".join(map(textwrap.fill, paragraphs)),
    "Markdown": lambda paragraphs: "\n\n".join(["# Notes", *paragraphs]),
    "HTML": lambda paragraphs: "<!doctype html><body>" + "".join(f"<p>{html.escape(p)}</p>\n" for p in paragraphs),
    "PDF": pdf,
    ".docx": word,
}
