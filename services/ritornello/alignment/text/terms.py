"""The musical vocabulary, as data. In each table the first spelling of an entry is its normal form."""

TERMS = {
    "instrument": """
        flute, piccolo, oboe hautboy hautbois, english_horn cor_anglais, clarinet clarionet, bass_clarinet,
        bassoon fagotte fagotti contrabassoon, saxophone sax, horn corni, trumpet cornet, trombone, tuba,
        drums drum timpani tympani kettledrum kettle_drum, cymbal, triangle, gong tam_tam tamtam,
        bell chime glockenspiel, xylophone, tambourine, celesta, harp, organ, piano pianoforte, harpsichord, guitar,
        synthesizer synth, violin fiddle, viola, cello celli violoncello violoncelli, bass double_bass contrabass,
        strings, woodwind wood_wind wind_instrument reeds, brass, tutti full_orchestra whole_orchestra full_band,
        choir chorus_of male_chorus, soprano, alto contralto, tenor, baritone, vocal singer, left_hand, right_hand
    """,
    "tempo": """
        largo larghetto, lento lent, adagio, andante, andantino, moderato modere, allegretto, allegro,
        vivace vivo vif, presto prestissimo, maestoso, sostenuto, agitato, animato anime, tranquillo,
        meno_mosso piu_lento, piu_mosso piu_allegro, con_fuoco, con_brio, appassionato, cantabile, espressivo,
        dolce, marziale, scherzando, grazioso
    """,
    "dynamic": """
        soft softly pianissimo pp ppp quiet quietly hushed whisper whispered sotto_voce faint faintly,
        loud loudly fortissimo ff fff forte thunder thundering thunderous blast blare crash crashing,
        crescendo swell swelling louder builds,
        diminuendo decrescendo fade fading dies_away dying_away die_away subside ebb vanish softer
    """,
    "metre": "duple common_time, triple waltz_time",
    "device": """
        fugue fugal fugato fughetta, canon canonic imitation, counterpoint contrapuntal combined combination,
        pizzicato pizzicati plucked, tremolo tremolando, trill, arpeggio broken_chord, scale runs, staccato, legato,
        muted mutes, unison, octave, triplet, syncopation syncopated, dotted, chromatic, pedal organ_point,
        ostinato riff, cadenza, recitative, sequence, cadence, augmentation augmented, inversion inverted, solo,
        dissonance dissonant discord, modulation modulate key_change, alberti,
        rising ascending ascend rise upward climb, falling descending descend fall downward,
        fanfare flourish, chorale choral hymn hymnal chant, march martial military, waltz valse, dance,
        lullaby cradle berceuse, funeral dirge, climax culminate culminating culmination peak apotheosis,
        pause silence fermata halt lull
    """,
}

FAMILIES = {
    "strings": "violin viola cello bass strings",
    "woodwind": "flute piccolo oboe english_horn clarinet bass_clarinet bassoon woodwind",
    "brass": "horn trumpet trombone tuba brass",
    "percussion": "drums cymbal triangle gong bell xylophone tambourine",
    "voices": "choir soprano alto tenor baritone vocal",
}

THEMES = """
    first 1st main principal chief primary opening, second 2nd secondary subordinate subsidiary side contrasting,
    third 3rd, fourth 4th, closing concluding conclusion, transition transitional bridge connecting
"""
THEME_NOUNS = "theme subject melody motive motif tune idea group"


def spellings(table: str) -> dict[str, str]:
    """From every spelling in a table, and its plural, to the normal form."""
    entries = [[spelling.replace("_", " ") for spelling in entry.split()] for entry in table.split(",")]
    return with_plurals({spelling: entry[0] for entry in entries for spelling in entry})


def with_plurals(forms: dict[str, str]) -> dict[str, str]:
    plurals = {word + ("es" if word.endswith(("s", "x", "sh")) else "s"): form for word, form in forms.items()}
    return plurals | forms
