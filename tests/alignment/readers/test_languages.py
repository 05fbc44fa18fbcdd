import pytest

from ritornello.alignment.readers import read_source
from ritornello.runtime.errors import RitornelloError

TEXTS = {
    "german": ["# Allegro", "Das Horn beginnt in T. 5 mit dem Thema.", "Im 2. Satz singt die Oboe, z. B. am Anfang."],
    "french": [
        "# Le Finale",
        "Le cor expose le thème à la mes. 12.",
        "Puis les cordes répondent !",
        "La coda est brève.",
    ],
    "japanese": ["# 第1楽章 アレグロ", "ホルンが「主題」を吹く。", "弦楽器がそれに答える！", "やがて再現部に入る。"],
    "chinese": ["# 第一乐章", "圆号奏出主题。", "弦乐回答，然后是展开部。"],
    "korean": ["제1악장은 호른으로 시작한다.", "현이 답한다."],
    "arabic": ["يبدأ البوق باللحن.", "ثم تجيب الآلات الوترية."],
    "russian": ["Валторна играет тему.", "Струнные отвечают."],
}


def read(text):
    return ["# " * each.heading + each.text for each in read_source("", text.encode(), any_language=True).sentences]


@pytest.mark.parametrize("language", TEXTS)
def test_plain_text_is_split_into_its_headings_and_sentences(language):
    joint = "" if language in ("japanese", "chinese") else " "
    text = "".join(f"{each[2:]}\n\n" if each[0] == "#" else each + joint for each in TEXTS[language])
    assert read(text) == TEXTS[language]


def test_wrapped_japanese_is_joined_without_spaces_and_its_points_stay_apart():
    wrapped = "ホルンが主題を吹き、弦楽器が\nそれに答える。主題が短調\nになる。\n"
    assert read(wrapped) == ["ホルンが主題を吹き、弦楽器がそれに答える。", "主題が短調になる。"]
    assert read("・オーボエが歌う\n・中間部は激しい\n") == ["オーボエが歌う", "中間部は激しい"]


def test_the_default_refuses_another_language_and_names_the_method_that_reads_it():
    with pytest.raises(RitornelloError, match=r"German.*language-model"):
        read_source("", " ".join(TEXTS["german"][1:]).encode())
