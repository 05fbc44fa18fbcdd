from urllib.parse import quote

import pytest

from ritornello.api import Ritornello
from ritornello.v1.common_pb2 import File


def link(music):
    return "irealbook://" + quote(f"Lark, The=Anon=Ballad=Eb-=n={music}")


@pytest.mark.parametrize(
    ("music", "rows"),
    [
        ("[T44C^7   |D-7 G7 Z", [(0, "C:maj7"), (4, "D:min7"), (6, "G:7")]),
        ("[T34C G |F,G,A-Z", [(0, "C:maj"), (2, "G:maj"), (3, "F:maj"), (4, "G:maj"), (5, "A:min")]),
        ("[T12C G Z", [(0, "C:maj"), (3, "G:maj")]),
        ("[T44C(A-)ppW/E|n   Z", [(0, "C:maj"), (3, "C:maj/3"), (4, "N")]),
        ("[T44Bh7   |Co7<Break>   Z", [(0, "B:hdim7"), (4, "C:dim7")]),
    ],
)
def test_cells_fall_on_beats(read, music, rows):
    [chart] = read(link(music))
    assert [(chord.start, chord.label) for chord in chart.chords] == rows
    assert (chart.title, chart.key) == ("The Lark", "Eb minor")


@pytest.mark.parametrize(
    ("music", "chords"),
    [
        ("[C   |G   |  r |    | x  Z", "CGCGG"),
        ("{C   |N1F   }        |N2G   Z", "CFCG"),
        ("{C   |G <3x>  }", "CGCGCG"),
        ("[C   |SD   |E  Q|F<D.S. al Coda>   ]Y[QG   Z", "CDEFDEG"),
        ("*A{C   |N1D   }|N2E<Fine>   ]*B[F<D.C. al 2nd End.>   Z", "CDCEFCE"),
    ],
)
def test_repeats(read, music, chords):
    [chart] = read(link(music))
    assert "".join(chord.typed for chord in chart.chords) == chords


def test_scrambled_playlist_in_a_page(read):
    music = list("*A[T44CXyQKcl LZF7XyQ|G7XyQ]*B[A-XyQ|D-7XyQ|E7XyQ|A-XyQZ")
    for at in (*range(5), *range(10, 24)):
        music[at], music[49 - at] = music[49 - at], music[at]
    songs = f"One=Anon==Swing=C==1r34LbKcu7{''.join(music)}==0=0===Two=Anon==Swing=C==1r34LbKcu7[Z==0=0===List"
    one, two = read(f'<html>\n<a href="irealb://{quote(songs)}">List</a></html>')
    assert [chord.typed for chord in one.chords] == ["C", "C", "F7", "G7", "A-", "D-7", "E7", "A-"]
    assert one.headings == ((0, "A"), (16, "B"))
    assert (two.place.line, two.place.item) == (2, 2)
    assert "Two" in two.message


def test_a_jump_is_taken_where_its_section_ends_and_each_heading_is_its_own(read):
    link = "irealbook://T=Me=Swing=C=n=*A[T44C |F |G |C<Fine> ]*B[E7 |A7 |D7 <D.C. al Fine> |G7 Z"
    assert [bar.number for bar in read(link)[0].bars] == [*range(1, 9), *range(1, 5)]
    result = Ritornello().segment(File(text=link), use_headings=True)
    assert [section.heading for section in result.sections] == ["A", "B", "A"]
