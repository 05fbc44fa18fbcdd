"""Reading a typed chart line by line: headings, chords, lyrics, and what is none of those."""

import re

from ritornello.segmentation.readers.sheets import cues, instructions
from ritornello.segmentation.readers.sheets.cues import Cue
from ritornello.segmentation.readers.sheets.habits import MARGIN, Habits
from ritornello.segmentation.readers.sheets.measures import read_measures
from ritornello.segmentation.readers.sheets.song import KEY, RECALLED, Line, Song
from ritornello.segmentation.readers.sheets.tokens import (
    FRETS,
    SUNG,
    TIMES,
    Token,
    chord_line,
    is_near_chord,
    is_remark,
    looks_like_chords,
    times_in,
    tokenise,
)

TABLATURE = (
    r"\s*(?:(?:[A-Ha-h][#b]?|\d)?\s?[|:\[]{0,3}(?=.{0,40}(?:--[-\d]|-\d\d?-))[-–—\d|hpbrsvtxXo/\\~()\[\]*^<>.:=]{7}"
    r"|[A-Ha-h][#b]?\s?\|(?=\S{0,40}-)[-x(]{0,40}\d)"
)
"""A run of dashes, frets and their ornaments, or the name of a string and then a fret."""
FINGERING = rf"\s*[^\s\d]\S{{0,12}}?[\s:=(\[-]{{1,20}}(?=[xX -]{{0,12}}\d)(?:{FRETS}|[0-5]{{4}}(?!\w))"
STRINGS = r"(?i)\W*(?:[ed]\W*a\W*d\W*g\W*[bh]\W*e|e\W*b\W*g\W*d\W*a\W*e|eb\W*ab\W*db\W*gb\W*bb\W*eb)\W*"
STRUMS = r"(?=.*[Uu])[DUduXx\s|/.,-]+"
FIELDS = {
    "title": "title|titel|titre|título|song",
    "key": "key|original key|tonart|tonalité|tono|tom",
    "metre": "time|time signature|metre|meter|takt",
    "order": "order|song order|form|structure|flow|sequence|arrangement|road ?map|ablauf",
    "legend": "chords?(?: used| needed| shapes| diagrams| list)?(?: in this song)?|akkorde|accords|acordes",
    "other": "subtitle|artist|author|composer|by|words|music|album|tempo|bpm|tuning|stimmung|scale|strings"
    "|strum(?:ming)?(?: pattern)?|pattern|difficulty|notes?|tabbed by|from|subject|date|ccli|copyright|style|feel",
}
CAPO = r"(?i)(?<!da )(?<!no )\b(?:[ck]apo(?:daster|dastre|traste)?|cejilla)(?![a-z])(.{0,40})"
FRET_FIRST = r"(?i)\b(\w{1,8}\.?[ -](?:fret|bund)) [ck]apo\b"
SEGNO = r"(?i)\((?:𝄋|segno)\)|\[(?:𝄋|segno)\]|𝄋|(?<!dal )\bsegno\b"
NO_MUSIC = r"(?i)tun(?:ing|ed?)|stimmung|scale|strings"
COMMENT = r"\s*(?:--|//|#(?!\d)|;)\s|\W?sep=.\W*$"


class TypedReader:
    """Takes the lines of one song in turn."""

    def __init__(self, habits: Habits) -> None:
        self.habits = habits
        self.song = Song()
        self.legend: list[tuple[int, list[Token]]] = []
        """Lists of the chords used, which are the song only if it has nothing else."""
        self.in_legend = False
        self.fingered: tuple[int, str] = (-1, "")
        """The last line on which every chord had its fingering. It is music if words follow, and else a legend."""

    def take(self, number: int, line: str, comment: bool = False) -> None:
        """A comment may hold a heading or chords, but no lyrics."""
        if not line.strip(' \t,;"'):
            self.in_legend = False
            self.song.blank()
        elif self._only_shows_fingerings(line):
            self.fingered = number, "" if self.fingered[0] == number - 1 else line
        elif not (re.match(TABLATURE, line) or re.fullmatch(STRINGS, line) or re.fullmatch(STRUMS, line)):
            taken = len(self.song.written), len(self.legend), self.song.order
            line = self._after_segno(instructions.after_ending(self.song, line))
            if not (
                self._take_field(number, line)
                or instructions.take_repeat(self.song, number, line)
                or self._take_heading(number, line)
                or self._is_comment(line)
            ):
                self._take_music(number, line, comment)
            if taken == (len(self.song.written), len(self.legend), self.song.order):
                self.report_if_chords(number, line)

    def report_if_chords(self, number: int, line: str) -> None:
        if looks_like_chords(line[:1000], self.habits.is_chord) and not re.search(NO_MUSIC, line):
            self.song.warn("unread_chords", "the chords here were not read; put them on a line of their own", number)

    def _after_segno(self, line: str) -> str:
        """A heading without its segno, which is taken in. Any other line stays as it is."""
        start, bar, bars = line.partition("|")
        bare = re.sub(SEGNO, "", start)
        if bare == start or (
            bare.strip() and not (cues.read_cues(bare, self.habits.is_chord) or self._marked_cues(bare))
        ):
            return line
        self.song.ahead.segno = True
        return bare + bar + bars

    def _is_comment(self, line: str) -> bool:
        return bool(re.match(COMMENT, line)) and not chord_line(line, self.habits.is_chord)

    def _only_shows_fingerings(self, line: str) -> bool:
        if not re.match(FINGERING, line):
            return False
        kinds = [token.kind for token in tokenise(line, self.habits.is_chord)]
        among_chords = self.song.current and self.song.current.has_chords and not re.search("[=:]", line)
        return "bar" not in kinds[:1] and kinds.count("chord") <= max(kinds.count("frets"), 1) and not among_chords

    def finish(self) -> Song:
        if not self.song.written:
            self.song.stanzas.clear()
            self.song.end()
            for number, tokens in self.legend:
                self.song.add(Line(number, read_measures(tokens, number, self.song)))
        self.song.settle_capo()
        return self.song

    def _take_field(self, number: int, line: str) -> bool:
        """Such as `Key: G  Capo: 2`."""
        song, text = self.song, line.strip(cues.ORNAMENTS + "[]()").replace("**", "")
        capo = re.search(FRET_FIRST, text) or re.search(CAPO, text)
        fretted = capo is not None and song.set_capo(capo[1], number)
        if key := not song.written and re.search(KEY, text):
            song.set_key(key[1])
        if (key or fretted) and not song.written and song.current and not song.current.cue.name:
            song.blank()  # The words above are a title, and no part of the first stanza.
        for name, words in FIELDS.items():
            if field := re.match(rf"(?i)(?:{words})(?:\s*(?:[:=\t]|[-–] |[,;](?=\S))(.*)|$)", text):
                value = (field[1] or "").strip(' \t,;"')
                if field[1] is None and name != "legend":
                    continue
                if name == "title":
                    song.title = song.title or value
                elif name == "key":
                    song.set_key(value)
                elif name == "order":
                    song.order, song.order_line = cues.read_order(value), number
                elif name == "legend":
                    self.in_legend = not value and self.habits.has_lyrics
                    self.legend.append((number, chord_line(value, self.habits.is_chord) or []))
                if name == "metre" or not song.written:
                    song.set_metre(text)
                return True
        if not song.written and not chord_line(line, self.habits.is_chord):
            song.set_metre(text)
        stated = fretted or bool(capo and not song.written) or bool(key and song.key)
        return stated and not cues.read_cues(line, self.habits.is_chord)

    def _take_heading(self, number: int, line: str) -> bool:
        if re.fullmatch(r"(?i)\W*end of (?:the )?(?:chorus|verse|bridge|refrain)\W*", line):
            self.song.end()
            return True
        found = cues.read_cues(line, self.habits.is_chord) or self._marked_cues(line)
        above = self.song.awaiting_words()
        if above and above.number == number - 1 and re.fullmatch(r"(?i)\s*(?:turn|break|end|climb|lift|head)\W*", line):
            return False
        for cue in found:
            self.in_legend = False
            self.song.begin(cue._replace(again=cue.again and not cue.rest, rest=""), number)
            if cue.rest:
                self._take_music(number, cue.rest, comment=False)
        return bool(found)

    def _marked_cues(self, line: str) -> list[Cue]:
        """Headings with names of the writer's own, known by their brackets, colon or place."""
        is_chord, inline = self.habits.is_chord, self.habits.brackets == "[]"
        if self.habits.letter_marks and (mark := re.match(MARGIN, line)):
            return [cues.marked_cue(mark[mark.lastindex or 0], line[mark.end() :], is_chord)]
        if named := re.match(r"\s*\[([^\[\]]{1,60})\]:?([^\[]*)$", line):
            name, rest = named.groups()
            lettered = re.fullmatch(rf"{cues.LETTER_MARK}(?: {TIMES})?", name) and not inline
            worded = chord_line(name, is_chord) is None and (not inline or (len(name) > 3 and name[0].isalpha()))
            marked = lettered or (worded and not (inline and is_near_chord(name)))
        elif named := re.match(r"[\s#*]*([^\W_][\w'′ -]{0,29}?)(?:\*\*)?(?::(?=[\s|*]|$)|\)(?=\s))\**(.*)", line):
            name, rest = named.groups()
            marked = not name.isdecimal() and len(name.split()) <= 3 and (bool(rest.strip()) or not self.song.current)
            marked |= bool(re.fullmatch(cues.LETTER_MARK, name))
        else:
            return []
        cue = cues.marked_cue(name, rest, is_chord)
        return [cue] if marked and (not cue.rest or chord_line(cue.rest, is_chord)) else []

    def _take_music(self, number: int, line: str, comment: bool) -> None:
        song = self.song
        tokens, words = self._inline(line)
        if not tokens:
            found = (
                None if self._is_sung(line) or self._is_sung_by_place(line) else chord_line(line, self.habits.is_chord)
            )
            tokens, words = ([], line.strip()) if found is None else (found, "")
            if found is None and self._is_odd_chord(words):
                tokens, words = [Token("odd", words)], ""
        if self.in_legend and words:
            self.in_legend = False
            above_number, above_tokens = self.legend.pop()
            if above_tokens:
                song.add(Line(above_number, read_measures(above_tokens, above_number, song)))
        if self.in_legend:
            self.legend.append((number, tokens))
        elif [token.kind for token in tokens] == ["times"]:
            self._repeat_above(times_in(line))
        elif measures := read_measures(tokens, number, song):
            song.add(Line(number, measures, words))
        elif instructions.asks_for_repeat(words):
            song.warn("unread_repeat", "this repeat was not understood, so it is not played; try `x2`", number)
        elif words and not comment:
            self._take_words(number, words)

    def _take_words(self, number: int, words: str) -> None:
        """Lyrics, which a count or a few more chords may follow."""
        song = self.song
        tail = re.split(r"\t|   ", words)[-1].strip()
        trailing = chord_line(tail, self.habits.is_chord) if song.written and re.match(r"[(| ]*[A-H]", tail) else None
        if self._is_sung(tail) or self._is_sung_by_place(tail) or any(token.kind == "odd" for token in trailing or ()):
            trailing = None
        if self.fingered[0] == number - 1 and self.fingered[1]:
            tokens = tokenise(self.fingered[1], self.habits.is_chord)
            song.add(Line(number - 1, read_measures(tokens, number - 1, song)))
        line = song.awaiting_words()
        if not line:
            song.add(line := Line(number))
        line.words = words
        count = re.search(rf"[(\[]{TIMES}[)\]]$|(?<=\s)(?:[x×] ?\d+|\d+[x×])$", words[-40:])
        if trailing and line.measures:
            line.measures += read_measures(trailing, line.number, song)
        elif count and len(set(map(id, line.measures))) == len(line.measures):
            line.measures = song.repeat(line.measures, times_in(count[0]))
            song.played += len(line.measures)

    def _inline(self, line: str) -> tuple[list[Token], str]:
        """The chords in brackets, and the words around them."""
        is_chord, brackets = self.habits.is_chord, self.habits.brackets or "[]"
        opening, closing = brackets[0], brackets[1]
        parts = re.split(rf"\{opening}([^\{opening}\{closing}]{{0,80}})\{closing}", line)
        if len(parts) == 1 or not self.habits.brackets:
            return [], ""
        words = "".join(parts[::2]).strip()
        outside = chord_line(words, is_chord)
        if outside is None or any(token.kind in ("chord", "odd") for token in outside):
            signs = [[token for token in tokenise(part, is_chord) if token.kind == "bar"] for part in parts[::2]]
            last = re.search(rf"[(\s]({TIMES})\)?\s*$", parts[-1][-40:])
            signs[-1] += [Token("times", last[1])] if last and not last[1].isalpha() else []
        else:
            signs, words = [chord_line(part, is_chord) or [] for part in parts[::2]], ""
        tokens = signs[0]
        for inside, after in zip(parts[1::2], signs[1:], strict=True):
            found = chord_line(inside, is_chord) if not inside.startswith("*") else []
            if inside == RECALLED:
                found = [Token("odd", inside)]
            elif found is None and opening == "[" and " " not in inside.strip() and not is_remark(inside):
                found = [Token("odd", inside.strip())]
            tokens += [*(found or []), *after]
        return (tokens, words) if any(token.kind in ("chord", "odd") for token in tokens) else ([], "")

    def _is_sung(self, line: str) -> bool:
        """Whether a line of syllables such as `la la la` or `Go` is lyrics."""
        words = [word for word in re.findall(r"[^\s,.!?-]+", line) if not word.isdecimal()]
        if words == ["X"]:
            return self.habits.has_lyrics
        if not words or not all(re.fullmatch(f"{SUNG}|a", word) for word in words) or set(words) <= {"a", "A"}:
            return False
        return not self.habits.solfege or (self.song.awaiting_words() is not None and len(set(words)) == 1 < len(words))

    def _is_sung_by_place(self, line: str) -> bool:
        """Whether a line such as `A a a a` or `Mi fa cantare` is lyrics, by standing in a stanza in small letters."""
        first, *others = re.findall(r"[^\s,.!?…-]+", line) or [""]
        if not (self.habits.capitals and self.song.current and self.song.current.lines and others):
            return False
        return first.isalpha() and all(
            word.isalpha()
            and word.islower()
            and (word in (first.lower(), "a") or bool(re.fullmatch(SUNG, word)) or self._is_plain_word(word))
            for word in others
        )

    def _is_plain_word(self, word: str) -> bool:
        return not self.habits.is_chord(word) and not is_remark(word) and not re.fullmatch(TIMES, word)

    def _is_odd_chord(self, words: str) -> bool:
        """Whether a lone word stands where a chord should."""
        listed = not self.habits.has_lyrics and bool(self.song.written)
        return " " not in words and (listed or (is_near_chord(words) and len(words) > 1 and bool(self.song.stanzas)))

    def _repeat_above(self, times: int) -> None:
        """A count on a line of its own is for the repeat that has just closed, or else for its stanza."""
        if self.song.written and self.song.written[-1].closes:
            self.song.written[-1].times = times
        elif self.song.stanzas:
            self.song.stanzas[-1].cue = self.song.stanzas[-1].cue._replace(times=times)
