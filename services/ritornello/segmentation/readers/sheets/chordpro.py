"""ChordPro's directives, on top of all that a typed chart may have."""

import math
import re

from ritornello.music.sections import fold_label
from ritornello.runtime import limits
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.readers import notation
from ritornello.segmentation.readers.sheets import cues
from ritornello.segmentation.readers.sheets.cues import Cue
from ritornello.segmentation.readers.sheets.habits import Habits
from ritornello.segmentation.readers.sheets.measures import read_measures
from ritornello.segmentation.readers.sheets.song import Line
from ritornello.segmentation.readers.sheets.tokens import Token, times_in, tokenise
from ritornello.segmentation.readers.sheets.typed import TypedReader

DIRECTIVE = r"\s*\{\s*(?:(?i:meta)[:\s]+)?([A-Za-z_]+)(?:-[\w!]+)?(?:[:\s](.*?))?\}"
SHORT_BLOCKS = {"c": "chorus", "v": "verse", "b": "bridge", "t": "tab", "g": "grid", "p": "part"}
COMMENTS = ("c", "comment", "ci", "comment_italic", "cb", "comment_box", "highlight", "gc", "guitar_comment")
UNREAD_BLOCKS = ("abc", "ly", "svg", "strum")
FINEST_CELL = 12
ABC_BLOCK = 1_000
"""The chords that a block counts for besides its own, since a short one can be long to play."""


class ChordProReader(TypedReader):
    def __init__(self, habits: Habits) -> None:
        super().__init__(habits)
        self.block = ""
        self.held: list[str] = []

    def take(self, number: int, line: str, comment: bool = False) -> None:
        directive = re.match(DIRECTIVE, line)
        name = directive[1].lower() if directive else ""
        if re.fullmatch(r"end_of_\w+|eo[cvbtgp]", name):
            self._end_block(number)
        elif self.block in UNREAD_BLOCKS:
            self.held.append(line)
        elif directive:
            self._obey(number, name, (directive[2] or "").strip(" :"))
            if rest := line[directive.end() :].strip():
                self._take_rest(number, rest)
        elif self.block == "grid":
            self._take_grid(number, line)
        elif not line.lstrip().startswith("#"):
            self._take_rest(number, line)

    def _take_rest(self, number: int, line: str) -> None:
        """Words and chords, which a directive may follow on the same line."""
        words, brace, after = line.partition("{")
        if words.strip() or not brace:
            super().take(number, words, comment=self.block == "tab")
        if brace and after.count("{") < 4 and re.match(DIRECTIVE, brace + after):
            self.take(number, brace + after)

    def _obey(self, number: int, name: str, value: str) -> None:
        song = self.song
        if block := re.fullmatch(r"start_of_(\w+)|so([cvbtgp])", name):
            self._begin_block(number, block[1] or SHORT_BLOCKS[block[2]], value)
        elif name in COMMENTS and value:
            super().take(number, value, comment=True)
        elif name == "chorus":
            label = _label(value)
            song.begin(Cue(label if fold_label(label) == "chorus" else "Chorus", times_in(label), again=True), number)
        elif name in ("title", "t"):
            song.title = song.title or value
        elif name == "key":
            song.set_key(value)
        elif name == "capo":
            song.set_capo(value, number)
        elif name == "time":
            song.set_metre(value)
        elif name == "flow":
            song.order, song.order_line = cues.read_order(value), number
        elif name == "transpose" and not song.shifts.obey(number, value):
            song.warn("transpose", "this is no number of semitones, so the chords are read as typed", number)
        elif name not in ("define", "chord", "tag", "transpose") and fold_label(name) != "other":
            super().take(number, f"{name}: {value}", comment=True)
        elif name not in ("define", "chord"):
            self.report_if_chords(number, value)

    def _begin_block(self, number: int, block: str, value: str) -> None:
        self.block, self.held = block, []
        label = self._after_segno(_label(value)).strip()
        if block == "grid" and not re.search("[A-Za-z]{2}", label):
            label = ""
        if block in ("tab", "grid", "textblock", *UNREAD_BLOCKS):
            if label:
                self.song.begin(Cue(label), number)
            return
        self.song.end()
        self.song.fenced = True
        name = label if fold_label(label) != "other" or fold_label(block) == "other" else ""
        self.song.begin(cues.marked_cue(name or block.capitalize(), "", self.habits.is_chord), number)

    def _end_block(self, number: int) -> None:
        if self.block == "abc":
            self._take_abc(number - len(self.held) - 1)
        elif self.block == "ly":
            self.song.warn("unread_chords", "LilyPond is not read, so this block was passed over", number)
        if self.block not in ("tab", "grid"):
            self.song.end()
        self.block = ""

    def _take_grid(self, number: int, line: str) -> None:
        """Words in the left margin name a section, and those in the right may say how often to repeat."""
        margin, bar, cells = line.partition("|")
        if re.match(r"[|:]*[Ss](?!\w)", cells):  # A strumming pattern.
            return
        if not bar:
            margin, bar, cells = "", "|", f"{margin} |" * bool(margin.strip())
        if margin.strip(" \t:"):
            self.song.begin(Cue(margin.strip(" \t:")), number)
        last = cells.rfind("|") + 1
        tokens = tokenise(bar + re.sub(r"[^|]+", _subdivided, cells[:last]), self.habits.is_chord)
        tokens += [token for token in tokenise(cells[last:], self.habits.is_chord) if token.kind != "odd"]
        self.song.add(Line(number, read_measures(tokens, number, self.song)))

    def _take_abc(self, number: int) -> None:
        """All of the tune is placed on the line that opens its block, since no heading can go inside."""
        self.song.played += ABC_BLOCK
        limits.CHORDS.check(self.song.played)
        try:
            tunes = notation.read("\n".join(line for line in self.held if line.strip()).encode(), "abc")
        except RitornelloError as error:
            if error.code is not Code.INVALID_INPUT:
                raise
            self.song.warn("abc_block", f"the ABC block was passed over: {error.message}", number)
            return
        sung = "…" if any(line.startswith("w:") for line in self.held) else ""
        for tune in tunes:
            if isinstance(tune, Chart) and not tune.inferred:
                headings = dict(tune.headings)
                for chord in tune.chords:
                    if chord.start in headings:
                        self.song.begin(Cue(headings[chord.start]), number)
                    if chord.typed:
                        measures = read_measures([Token("chord", chord.label)], number, self.song)
                        self.song.add(Line(number, measures, sung))


def _subdivided(bar: re.Match[str]) -> str:
    """Chords that are joined by ~ share one cell, so every cell of their bar is cut as finely."""
    if "~" not in bar[0]:
        return bar[0]
    words = bar[0].split()
    parts = min(math.lcm(*(word.count("~") + 1 for word in words)), FINEST_CELL)

    def cut(cell: str) -> str:
        chords = cell.split("~")
        return " ".join(f"{chord or '.'}{' .' * (parts // len(chords) - 1)}" for chord in chords)

    return "".join(word if re.fullmatch(r":?\d*>?:?", word) else f" {cut(word)} " for word in words)


def _label(value: str) -> str:
    """From `Verse 1` or `label="Verse 1"`."""
    named = re.search(r"""label=(["'])(.*?)\1""", value)
    return named[2] if named else "" if "=" in value else value
