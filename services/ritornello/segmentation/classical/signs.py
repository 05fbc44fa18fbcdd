"""The evidence that the forms share: at each edge between units, along the units, and of the movement as a whole."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ritornello.music.keys import Key
from ritornello.music.movements import OTHER_TEMPO, SLOW
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.classical import returns
from ritornello.segmentation.classical.model import BOUNDARIES
from ritornello.segmentation.classical.outline import Outline
from ritornello.segmentation.classical.returns import Likeness, ahead, behind
from ritornello.segmentation.classical.texture import Texture, texture_of
from ritornello.segmentation.classical.theory import FORMS
from ritornello.segmentation.classical.written import Written, measures_of
from ritornello.segmentation.readers.notation.score import TRIO, Measure

Named = dict[str, np.ndarray]
OF_CHORDS = (
    "tonic", "after_tonic", "after_dominant", "after_pedal", "after_close", "after_close_away", "after_held",
    "contrast", "modulation", "home_before", "home_after", "second_key_before", "second_key_after", "will_return",
    "will_return_before", "has_returned", "has_returned_before", "main_theme", "starts_phrase", "ends_phrase",
)  # fmt: skip
WORDS = {
    "says_variation": r"var(?:\.|iat|iaz|\b)|double\b",
    "says_middle": rf"{TRIO.removeprefix('(?i)')}|minore|maggiore",
    "says_coda": r"coda",
    "says_return": r"tempo (?:i|1|primo)\b|come prima",
    "says_tempo": rf"(?:\w+ ){{0,2}}(?:{SLOW}|{OTHER_TEMPO}|mosso|lento)\b",
}
TITLES = {
    "titled_rondo": r"rond[oe]",
    "titled_ternary": r"m[ei]nuet|scherzo",
    "titled_variations": r"varia[tz]|\bt(?:h)?ema\b",
    "titled_free": r"pr(?:e|é|ae|ä)lud|fug[aeh]|invention|toccata|fantas|ricercar|\bcanon\b",
    "titled_dance": r"allemand|courante|corrente|saraband|gigue|gavott|bourr",
}
FAR, TENTHS = 0.12, 10


class Signs(NamedTuple):
    """By name. What a piece cannot show is left out."""

    at_edges: Named
    """Each has an entry for the edge before each unit."""
    along: Named
    whole: dict[str, float]
    period: int
    """In units: the length of a theme, if this is a set of variations."""


def signs_of(chart: Chart, home: Key, written: Written, outline: Outline) -> Signs:
    count = len(written.kept)
    signs = Signs(
        {"edge": np.ones(count), "fineness": np.full(count, np.log(count / 150))}, {}, {"form": 1.0}, max(count // 7, 1)
    )
    _add_outline(signs, written, outline, home)
    _add_cadences(signs, written, home)
    _add_repeats(signs, written)
    title = chart.title
    if written.in_bars:
        signs.whole["bars"] = float(np.log(count / 120))
    if written.in_bars and chart.notation and chart.notation.score.notes:
        score, played = chart.notation.score, measures_of(chart)
        bars = [played[at] for at in written.kept]
        texture = texture_of(score, bars)
        title = " ".join([title, *(words for measure in score.measures[:2] for words in measure.words)])
        _add_marks(signs, [[score.measures[at] for at in bar] for bar in bars], [bar[0] for bar in bars])
        _add_texture(signs, texture)
        start = (
            int(written.steps.searchsorted(outline.firsts[1])) if outline.firsts[1] else int(chart.bars[0].number == 0)
        )
        signs = _with_returns(signs, returns.likeness_of(texture), min(start, count - 1))
    signs.whole.update({name: float(bool(re.search(words, title, re.I))) for name, words in TITLES.items()})
    return signs


def _add_outline(signs: Signs, written: Written, outline: Outline, home: Key) -> None:
    steps, count = written.folding.written, len(written.kept)
    firsts = written.steps[:-1].clip(max=len(steps.starts) - 1)
    unit_of = np.searchsorted((written.steps[:-1] + written.steps[1:]) / 2, np.arange(len(steps.starts) + 1) - 0.3)
    signs.at_edges.update({name: outline.evidence[name][firsts] for name in OF_CHORDS})
    for form, belief in zip(FORMS, outline.beliefs, strict=True):
        for at, boundary in enumerate(BOUNDARIES):
            chances = np.bincount(unit_of[outline.options.edges[at]], belief.marginals[at,], count + 1)[:count]
            signs.at_edges[f"{form}_{boundary}"] = np.log1p(100 * np.convolve(chances, [0.15, 1, 0.15], "same")) / 3
    sonata, ternary = (outline.parts(form)[:, firsts] for form in range(len(FORMS)))
    keys, second = steps.keys[firsts], (3, 19, 8) if home.minor else (7,)
    signs.along.update(
        {
            **{f"outlined_{label}": chances for label, chances in zip(FORMS["sonata"], sonata, strict=True)},
            **{
                f"outlined_{label}": chances for label, chances in zip(FORMS["ternary"][1:4], ternary[1:4], strict=True)
            },
            "at_home": keys == 12 * home.minor,
            "in_second_key": np.isin(keys, second),
            "will_return": outline.evidence["will_return"][firsts],
            "has_returned": outline.evidence["has_returned"][firsts],
        }
    )
    for label, within in (("exposition", sonata[1]), ("recapitulation", sonata[3])):
        progress = np.cumsum(within) / (within.sum() + 1e-6)
        for band, centre in enumerate((0.1, 0.35, 0.65, 0.95)):
            name = f"quarter_{band + 1}"
            signs.along[name] = signs.along.get(name, 0) + within * np.exp(-(((progress - centre) / 0.18) ** 2))
        signs.whole[f"{label}_in_second_key"] = float(within @ np.isin(keys, second) / (within.sum() + 1e-6))
    signs.whole.update(
        {f"outlined_{form}": float(chance) for form, chance in zip(FORMS, outline.chances, strict=False)}
    )
    signs.whole["outline_fit"] = float(np.clip(max(belief.log_total for belief in outline.beliefs) / 10 - 3, -2, 2))


def _add_cadences(signs: Signs, written: Written, home: Key) -> None:
    """In the key to which the music is bound: the second key in an exposition, and the home key after it."""
    steps, count = written.folding.written, len(written.kept)
    unit_of = (written.steps.searchsorted(np.arange(len(steps.starts)), "right") - 1).clip(0, count - 1)
    early = (signs.along["outlined_introduction"] + signs.along["outlined_exposition"])[unit_of] > 0.5
    goals = np.array((3, 7, 8) if home.minor else (7, 4))
    goal = early * goals[(steps.keys[early, None] % 12 == goals).sum(axis=0).argmax()]
    roots, basses, reach = (steps.roots - goal) % 12, (steps.basses - goal) % 12, max(count // 50, 2)

    def share(flags: np.ndarray) -> np.ndarray:
        return np.bincount(unit_of, flags * steps.lengths, count) / np.bincount(unit_of, steps.lengths, count).clip(
            1e-6
        )

    closes = share((roots == 0) & (basses == 0) & (np.roll(roots, 1) == 7) & (np.roll(basses, 1) == 7)) > 0
    presses, bound = share((steps.notes >> (goal + 6) % 12 & 1) > 0), share(steps.keys % 12 == goal)
    before, after = _around(np.column_stack([share(basses == 7), presses, bound, share(roots == 0)]), reach)
    firsts = written.steps[:-1].clip(max=len(roots) - 1)
    signs.at_edges.update(
        on_goal=roots[firsts] == 0,
        after_goal_dominant=roots[firsts - 1] == 7,
        after_goal_pedal=before[:, 0],
        after_pressing=2 * (before[:, 1] - after[:, 1]),
        reaches_goal=after[:, 2] - before[:, 2],
        rests_on_goal=after[:, 3] - before[:, 3],
        closes_on_goal=closes,
        after_goal_close=_before(closes),
    )
    signs.along.update(in_goal=bound, pressing=2 * presses, on_goal_pedal=share(basses == 7), closes_on_goal=closes)


def _add_repeats(signs: Signs, written: Written) -> None:
    count = len(written.kept)
    starts, ends, inside = np.zeros((3, count + 1))
    for _, second, end in written.repeats:
        first, stop = written.places[[second, end]]
        starts[first] = ends[stop] = inside[first:stop] = 1
    spans = sorted(written.places[[second, end]].tolist() for _, second, end in written.repeats)
    halves = np.zeros(count + 1)
    halves[[stop for _, stop in spans[:1]]] = 1
    second_pair = np.zeros(count + 1)
    second_pair[[stop for _, stop in spans[1:2]]] = 1
    signs.at_edges.update(
        starts_repeat=starts[:-1],
        ends_repeat=ends[:-1],
        ends_first_repeat=halves[:-1],
        ends_second_repeat=second_pair[:-1],
    )
    signs.at_edges["inside_repeat"] = (inside * (1 - starts))[:-1]
    covered = float(inside.mean())
    signs.whole.update(
        no_repeats=float(not spans),
        first_half_repeated=float(0 < len(spans) < 3 and spans[0][1] - spans[0][0] > 0.18 * count),
        two_halves_repeated=float(len(spans) == 2 and covered > 0.92),
        strains_repeated=covered * (2 < len(spans) < 6),
        many_repeats=covered * (len(spans) > 5),
    )


def _add_marks(signs: Signs, bars: Sequence[Sequence[Measure]], indices: Sequence[int]) -> None:
    def having(sign: str) -> np.ndarray:
        return np.array([any(sign in measure.signs for measure in bar) for bar in bars], float)

    for name, pattern in WORDS.items():
        said = ((words for measure in bar for words in (measure.heading, *measure.words)) for bar in bars)
        marks = np.array([any(re.match(pattern, words, re.I) for words in own) for own in said], float)
        signs.at_edges[name] = marks
        signs.whole[name] = min(float(marks[1:].sum()), 3) / (3 if name in ("says_variation", "says_tempo") else 1)
    jumps = np.diff(indices, prepend=0) < 0
    signs.at_edges.update(
        double_bar=having("double bar"),
        new_key=having("new key"),
        new_metre=np.array([False, *(one[0].metre != two[0].metre for one, two in pairwise(bars))]),
        da_capo=jumps,
        after_fermata=_before(having("fermata")),
        after_trill=_before(having("trill")),
        dynamic_marked=np.array([bar[0].dynamic is not None for bar in bars]),
    )
    signs.along["da_capo"] = np.maximum.accumulate(indices) > indices
    signs.whole.update(da_capo=float(jumps.any()), dynamics=float(signs.at_edges["dynamic_marked"].mean() > 0.03))


def _add_texture(signs: Signs, texture: Texture) -> None:
    summary = texture.summary()
    summary -= summary.mean(axis=0)
    rhythm = np.sqrt(texture.struck) / 3
    for bars in (1, 3, 8):
        changes = [np.sqrt(np.square(np.subtract(*_around(each, bars))).sum(axis=1)) for each in (summary, rhythm)]
        signs.at_edges.update(
            {
                f"new_{name}_{bars}": change - change.mean()
                for name, change in zip(("texture", "rhythm"), changes, strict=True)
            }
        )
    earlier, later = _around(summary, 2)
    signs.at_edges.update(
        after_rest=_before((texture.sounding[:, 6:] == 0).mean(axis=1)) * 2,
        after_thinning=_before(np.maximum(earlier[:, 0] - summary[:, 0], 0)),
        after_stillness=_before((texture.struck[:, 1:9] == 0).mean(axis=1) - (texture.struck[:, 1:9] == 0).mean()) * 2,
        soft=-summary[:, 4],
        after_loud=_before(summary[:, 4]),
        quickens=later[:, 0] - earlier[:, 0],
        fills_out=later[:, 1] - earlier[:, 1],
    )
    signs.along.update(loud=summary[:, 4], quick=summary[:, 0])
    signs.whole.update(
        notes=1.0,
        even_motion=float(np.exp(-2 * np.quantile(np.abs(summary[:, 0]), 0.8))),
        rests=float(min(10 * (texture.sounding == 0).mean(), 1)),
        begins_alone=float(texture.sounding[:2].max() <= 1),
    )


def _with_returns(signs: Signs, alike: Likeness, start: int) -> Signs:
    count = len(alike.same)
    bars = np.arange(count)
    far, either = bars - bars[:, None] >= max(FAR * count, returns.PHRASE), np.maximum(alike.same, alike.moved)
    same_ahead, same_behind, any_ahead, any_behind = (
        ahead(alike.same),
        behind(alike.same),
        ahead(either),
        behind(either),
    )
    through_same = np.maximum(np.minimum(same_ahead, same_behind), alike.same * np.maximum(same_ahead, same_behind))
    through_moved = np.minimum(ahead(alike.moved), behind(alike.moved))
    source, restated, begins, ends, source_ends = np.zeros((5, count + 1))
    found = returns.statements(alike.same, start)
    for first, length, score in found:
        sure = min(score / 2, 1)
        source[start : start + length] += sure / len(found)
        restated[first : first + length] = begins[first] = ends[first + length] = sure
        source_ends[start + length] += sure / len(found) ** 0.5
    size, fit = returns.period(alike.harmony)
    like_theme = ahead(alike.harmony, min(size, 16))
    like_theme = (like_theme[start] + _shifted(like_theme, size)) / 2
    signs.at_edges.update(
        like_opening=same_ahead[start],
        like_opening_moved=any_ahead[start],
        statement_begins=begins[:-1],
        statement_ends=ends[:-1],
        stated_so_far=source_ends[:-1],
        return_begins=((any_ahead - _earlier(any_behind)) * far).max(axis=0),
        return_ends=((_earlier(any_behind) - any_ahead) * far).max(axis=0),
        source_begins=((any_ahead - _earlier(any_behind)) * far).max(axis=1),
        source_ends=((_earlier(any_behind) - any_ahead) * far).max(axis=1),
        said_twice=np.max([_shifted(ahead(alike.same, min(lag, 4)), -lag) for lag in (2, 4, 8)], axis=0),
        was_said_twice=_before(np.max([_shifted(behind(alike.same, 2), lag) for lag in (1, 2, 4)], axis=0)),
        like_theme=like_theme,
        theme_peak=np.maximum(like_theme - np.maximum(_before(like_theme), np.roll(like_theme, -1)), -0.1) * 3,
    )
    for name, through in (("same", through_same), ("moved", through_moved)):
        signs.along.update({f"comes_{name}": (through * far).max(axis=1), f"came_{name}": (through * far).max(axis=0)})
    signs.along.update(
        stated=source[:-1], restated=restated[:-1], like_theme=np.maximum(_shifted(alike.harmony, size), 0)
    )
    _carry_forward(signs, np.minimum(any_ahead, any_behind) * far)
    apart = sum(later[0] - one[0] - one[1] > 0.06 * count for one, later in pairwise(found))
    signs.whole.update(
        no_statement=float(not found),
        statements_apart=float(min(apart, 2)),
        restated=float(3 * restated.mean()),
        goes_round=3 * fit,
        came_same=float(3 * signs.along["came_same"].mean()),
        came_moved=float(3 * signs.along["came_moved"].mean()),
    )
    return signs._replace(period=size)


def _carry_forward(signs: Signs, through: np.ndarray) -> None:
    """What a bar of the recapitulation was, when the exposition had it."""
    through = through * signs.along["outlined_exposition"][:, None]
    origin, sure = (
        through.argmax(axis=0),
        (3 * through.max(axis=0) - 0.6).clip(0, 1) * signs.along["outlined_recapitulation"],
    )
    for table, names in (
        (signs.along, ("in_second_key", "quarter_1", "quarter_2", "quarter_3", "quarter_4")),
        (signs.at_edges, ("second_key_after",)),
    ):
        table.update({f"was_{name}": sure * table[name][origin] for name in names})


def _before(values: np.ndarray) -> np.ndarray:
    return np.append(0, values[:-1])


def _earlier(table: np.ndarray) -> np.ndarray:
    return np.pad(table, (1, 0))[:-1, :-1]


def _shifted(table: np.ndarray, lag: int) -> np.ndarray:
    """Each bar's entry with the bar so many before it."""
    diagonal = np.diagonal(table, lag)
    missing = len(table) - len(diagonal)
    return np.pad(diagonal, (missing, 0) if lag > 0 else (0, missing))


def _around(values: np.ndarray, bars: int) -> tuple[np.ndarray, np.ndarray]:
    """The means over so many bars before each edge, and after it."""
    totals = np.cumsum(np.pad(values, ((bars + 1, bars), (0, 0)), mode="edge"), axis=0)
    means = (totals[bars:] - totals[:-bars]) / bars
    return means[: len(values)], means[bars : bars + len(values)]


def as_arrays(named: Mapping[str, np.ndarray], names: Sequence[str], count: int) -> np.ndarray:
    """By unit and name."""
    return np.column_stack([named.get(name, np.zeros(count)) for name in names]).astype(float)
