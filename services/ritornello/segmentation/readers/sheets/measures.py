"""The tokens of a line as measures with their repeat signs."""

import re

from ritornello.runtime import limits
from ritornello.segmentation.readers.notation.repeats import Signs, passes
from ritornello.segmentation.readers.sheets.song import Measure, Song
from ritornello.segmentation.readers.sheets.tokens import Token, times_in

DASHES = ("-", "–", "—")
FULLEST_BAR = 128


def read_measures(tokens: list[Token], number: int, song: Song) -> list[Measure]:
    """Counts such as x2 are played out. Repeat signs are kept, since they may span lines."""
    line = _Line(number, song, _is_barred(tokens))
    for token, following in zip(tokens, [*tokens[1:], Token("", "")], strict=False):
        line.take(token, following)
    line.close(complete=False)
    return line.measures


def _is_barred(tokens: list[Token]) -> bool:
    """`|: C G Am F :|` has repeat signs, but is not one bar."""
    bars = [token.text for token in tokens if token.kind == "bar"]
    shape = "".join(token.kind[0] for token in tokens)
    return any(":" not in bar for bar in bars) or (bool(bars) and ("h" in shape or "ccc" not in shape))


class _Line:
    def __init__(self, number: int, song: Song, barred: bool) -> None:
        self.number, self.song, self.barred = number, song, barred
        self.measures: list[Measure] = []
        self.bar = Measure()
        self.signs: list[Token] = []
        self.opened = False
        self.repeat_from = 0
        self.group_from = 0
        self.second_of_two = False

    def take(self, token: Token, following: Token) -> None:
        kind, text = token
        if kind in ("chord", "odd", "same") or (kind == "hold" and self.barred):
            self.signs.append(token)
            if not self.barred or len(self.signs) == FULLEST_BAR:
                self.close()
        elif kind == "bar":
            self._bar_line(text, following)
        elif kind == "times":
            self._times(times_in(text), following)
        elif kind == "metre":
            self.song.set_metre(text)
        elif kind == "number" and (self.opened or not text.isdecimal()) and not self.signs:
            self.bar.ending = passes(text)
        elif kind == "group" and text == "(":
            self.group_from = len(self.measures)
        elif kind == "group" and following.kind == "times" and (not self.barred or not self.signs):
            self.repeat_from = self.group_from
        elif kind == "direction" and self.signs:
            self.bar.direct(text)
        elif kind == "direction":
            self.song.direct(text, alone=not self.measures)

    def close(self, complete: bool = True) -> None:
        """End the bar. What trails after the last bar line is a bar only if it has a chord."""
        signs, self.signs = self.signs, []
        written = self.song.written
        same = next((sign.text for sign in signs if sign.kind == "same"), "")
        struck = any(sign.kind in ("chord", "odd") for sign in signs)
        if not struck and not (written and (same or (complete and self.opened))):
            return
        if struck:
            slots = _slots(signs)
        elif same == "%%" or self.second_of_two:
            slots = written[-2:][0].slots
        else:
            slots = written[-1].slots if same else [""]
        self.second_of_two = same == "%%" and not self.second_of_two
        bar, self.bar = self.bar, Measure()
        bar.slots, bar.line, bar.number = slots, self.number, len(written) + 1
        bar.barred, bar.quarters = self.barred, self.song.quarters
        ahead, self.song.ahead = self.song.ahead, Signs()
        bar.segno, bar.coda, bar.ending = bar.segno or ahead.segno, bar.coda or ahead.coda, bar.ending or ahead.ending
        written.append(bar)
        self.measures.append(bar)
        limits.BARS.check(len(written))

    def _bar_line(self, text: str, following: Token) -> None:
        closes, opens = text.startswith((":", "𝄇")), text.endswith((":", "𝄆"))
        self.close(complete=self.barred and (bool(self.signs) or not (opens or self.bar.ending or self.bar.opens)))
        if self.second_of_two and following.kind not in ("bar", "hold"):
            self.signs = [Token("same", "%")]
            self.close()
        if closes and self.song.written:
            self.song.written[-1].closes = True
        self.bar.opens |= opens
        self.opened = not (closes and following.kind == "bar")

    def _times(self, times: int, following: Token) -> None:
        self.close(complete=False)
        self.opened = False
        if self.measures and (self.measures[-1].closes or following.text.startswith(":")):
            self.measures[-1].times = times
        else:
            self.measures[self.repeat_from :] = self.song.repeat(self.measures[self.repeat_from :], times)
            limits.BARS.check(len(self.measures))
        self.repeat_from = len(self.measures)


def _slots(signs: list[Token]) -> list[str]:
    """A dash or slash that only stands between chords separates them; any other takes up a beat."""
    shape = "".join(
        "c" if sign.kind in ("chord", "odd") else "-" if sign.text in (*DASHES, "/") else "." for sign in signs
    )
    if re.fullmatch(r"c(?:-c)+", shape) and (len(signs) > 3 or signs[1].text != "/"):
        signs = signs[::2]
    return [sign.text if sign.kind in ("chord", "odd") else "" for sign in signs]
