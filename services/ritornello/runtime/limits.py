"""Every limit on the size of input, stated once."""

from typing import NamedTuple

from ritornello.runtime.errors import Code, RitornelloError

MB = 1 << 20


class Limit(NamedTuple):
    most: int
    counted: str
    advice: str = "split the input into smaller parts"

    def check(self, amount: float) -> None:
        if amount > self.most:
            raise self.refusal()

    def refusal(self) -> RitornelloError:
        return RitornelloError(f"over the limit of {self.most:,} {self.counted}; {self.advice}", Code.TOO_LARGE)


REQUEST_BYTES = Limit(160 * MB, "bytes in a request")
RECORDING_BYTES = Limit(144 * MB, "bytes in a recording")
RECORDING_SECONDS = Limit(90 * 60, "seconds in a recording")
FILE_BYTES = Limit(16 * MB, "bytes in a file")
UNPACKED_BYTES = Limit(64 * MB, "bytes unpacked from an archive")
BATCH_ITEMS = Limit(1_000, "items in a batch")
BATCH_CHORDS = Limit(1_000_000, "chords in a batch")
EMBEDDED_ITEMS = Limit(10_000, "chords, words or sentences to embed")
NEAREST = Limit(100, "nearest neighbours", "ask for fewer")

FOLLOWED_PIECES = Limit(40, "pieces of a file to look for in a recording")
FOLLOWED_CELLS = Limit(20_000_000, "beats of a recording times chords of the chart to follow")
CHORDS = Limit(50_000, "chords in a piece, with repeats played out")
BARS = Limit(50_000, "bars in a piece, with repeats played out")
NOTES = Limit(500_000, "notes in a score")
QUARTERS = Limit(200_000, "quarter notes in a piece")
BEATS = Limit(50_000, "beats in a score whose chords are worked out from its notes")
VOICES = Limit(1_000, "parts or voices in a score")
MIDI_BYTES = Limit(3 * MB // 4, "bytes in a MIDI file")
BAR_BYTES = Limit(2 * MB, "bytes of MusicXML in one bar")
CHART_CHARACTERS = Limit(2_000_000, "characters in a typed chart")
CHART_LINES = Limit(100_000, "lines in a typed chart")
PIECES = Limit(5_000, "pieces in a file")
FILE_CHORDS = Limit(1_000_000, "chords in a file, with repeats played out")
FILE_QUARTERS = Limit(1_000_000, "quarter notes in a file")

SOURCES = Limit(32, "sources to align")
SENTENCES = Limit(3_000, "sentences in a source")
SOURCE_CHARACTERS = Limit(1_000_000, "characters in a source to align")
ALL_SENTENCES = Limit(8_000, "sentences in all the sources of a movement")
COLLECTED_SOURCES = Limit(1_000, "sources to collect from in a request")
TAGS = Limit(1_000_000, "elements in a web page or a Word document")
PAGES = Limit(2_000, "pages in a PDF")
NESTING = Limit(200, "levels of nesting")
LINKS = Limit(250_000, "links between sentences")
