"""What theory expects of each form: the weight that each piece of evidence has before training, as (sonata, ternary).

Both forms have four boundaries. START ends any introduction, MIDDLE begins the development or middle section, RETURN
the recapitulation or return, and CODA what follows it.
"""

from ritornello.music.sections import SONATA_LABELS, TERNARY_LABELS

START, MIDDLE, RETURN, CODA = range(4)
FORMS = {"sonata": SONATA_LABELS, "ternary": (SONATA_LABELS[0], *TERNARY_LABELS, SONATA_LABELS[-1])}

AT_BOUNDARY: dict[int, dict[str, tuple[float, float]]] = {
    START: {
        "absent": (7, 8),
        "time": (-1, -2),
        "tonic": (1, 1),
        "after_dominant": (1, 0.5),
        "will_return": (1, 1),
        "will_return_before": (-2, -2),
        "will_return_so_far": (-1, -1),
        "starts_repeat": (4, 1),
        "inside_repeat": (-4, -2),
    },
    MIDDLE: {
        "after_tonic": (-1, 2),
        "after_close": (1, 1),
        "after_close_away": (1.5, 0),
        "after_cadences": (1, 0.5),
        "after_long": (0.5, 0.3),
        "after_held": (0.5, 0.3),
        "change": (0.5, 0.5),
        "contrast": (1, 1),
        "new_notes": (0.5, 0.5),
        "in_metre": (2, 2),
        "modulation": (0.5, 1),
        "home_before": (-1.5, 1.5),
        "home_after": (0, -1),
        "second_key_before": (1.5, -0.5),
        "second_key_after": (-1, 0),
        "second_key_so_far": (0.5, 0),
        "will_return": (-2, -2),
        "will_return_before": (1, 1),
        "will_return_so_far": (1, 1.5),
        "main_theme": (2, 0),
        "starts_phrase": (1, 1),
        "starts_repeat": (1, 1),
        "ends_repeat": (2, 1),
        "near_repeat_end": (4, 2),
        "inside_repeat": (-3, -2),
    },
    RETURN: {
        "tonic": (1, 1),
        "after_dominant": (1, 0.5),
        "after_pedal": (1, 0.5),
        "change": (0.5, 0.5),
        "in_metre": (2, 2),
        "home_before": (-0.5, -1),
        "home_after": (1, 1),
        "second_key_avoided": (1, -1),
        "home_so_far": (-0.5, -0.3),
        "has_returned": (1, 1),
        "has_returned_before": (-2, -2),
        "has_returned_so_far": (-1, -1.5),
        "exact_return": (0, 0.6),
        "moved_returns_after": (1, -1),
        "near_repeat_end": (0, 2),
    },
    CODA: {
        "absent": (5, 5),
        "after_tonic": (1, 1),
        "after_held": (0.3, 0.3),
        "contrast": (0.5, 0.5),
        "new_notes": (0.5, 0.5),
        "in_metre": (2, 2),
        "has_returned": (-2, -2),
        "has_returned_before": (1, 1),
        "has_returned_so_far": (1, 1),
        "main_theme": (2, 1),
        "starts_phrase": (1, 1),
        "near_repeat_end": (3, 2),
        "inside_repeat": (-2, -2),
    },
}

BETWEEN_BOUNDARIES: dict[tuple[int, int], dict[str, tuple[float, float]]] = {
    (START, RETURN): {
        "ahead": (2, 7),
        "tonic_or_subdominant_ahead": (6, 0),
        "any_ahead": (2, 2),
        "behind": (-3, -3),
        "form": (0, 0),
    },
    (MIDDLE, CODA): {"behind": (0, 5), "moved_behind": (5, 0), "any_ahead": (-4, -4), "same_lag": (0.8, 0.8)},
    (START, MIDDLE): {"length": (0, 0), "odd_length": (-1, -0.7)},
    (MIDDLE, RETURN): {"length": (0, 0), "odd_length": (-0.7, -0.7), "empty": (0, -8)},
    (RETURN, CODA): {"length": (0, 0), "odd_length": (-1, -0.7)},
}
USUAL_LENGTHS = {(START, MIDDLE): 0.36, (MIDDLE, RETURN): 0.22, (RETURN, CODA): 0.35}
"""As shares of the movement without its repeats."""
FORMLESS = 18.0
"""The score to beat for a piece to have either form."""
