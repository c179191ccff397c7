"""Text is scored in its own language, word by word, or it is refused."""

import math

import pandas as pd
import pytest
import wordfreq
from hypothesis import given
from hypothesis import strategies as st

import psynorm
from psynorm import PsynormError
from psynorm.text.segmenters import SegmenterSpec, load_segmenter

TEXTS = {
    "en": ["The old man put the kettle on the stove.", "She bought a new umbrella yesterday."],
    "de": ["Der alte Mann stellte den Kessel auf den Herd.", "Sie kaufte gestern einen Schirm."],
    "nl": ["De oude man zette de ketel op het fornuis.", "Zij kocht gisteren een nieuwe paraplu."],
    "fr": ["Le vieil homme a mis la bouilloire sur le feu.", "Elle a acheté un parapluie hier."],
    "es": ["El viejo puso la tetera en el fuego.", "Ella compró un paraguas nuevo ayer."],
    "tr": ["Yaşlı adam çaydanlığı ocağa koydu.", "Dün yeni bir şemsiye aldı."],
    "ru": ["Старик поставил чайник на плиту.", "Вчера она купила новый зонт."],
}
JAPANESE, THAI, CHINESE = "猫が魚を食べた。", "แมวกินปลา", "他昨天买了一把雨伞。"


def score(texts, **options):
    return psynorm.score(texts, lm="none", ngram="none", **options)


@pytest.mark.parametrize("written", TEXTS)
def test_text_is_scored_only_in_its_own_language(written):
    assert score(TEXTS[written], language=written).words["zipf"].mean() > 4
    for chosen in set(TEXTS) - {written}:
        advice = {"en": "--preset english"}.get(written, f"--language ({written}|CODE)")
        with pytest.raises(PsynormError, match=advice):
            score(TEXTS[written], language=chosen)


@pytest.mark.parametrize(
    "texts",
    [
        ["blick", "wug", "florp", "dax", "toma"],
        ["ballet", "café", "piano", "kindergarten", "tortilla", "sonata"],
        ["The slithy toves did gyre and gimble in the wabe."],
        ["Hans Müller visited Düsseldorf.", "Pierre Dubois ordered foie gras."],
    ],
)
def test_non_words_loans_and_names_are_still_english(texts):
    assert len(score(texts, preset="english").sentences) == len(texts)


def test_a_stray_row_in_another_language_is_reported():
    problems = score([*TEXTS["en"] * 3, TEXTS["de"][0]], preset="english").problems
    assert problems.loc[problems["kind"] == "other language", "row"].tolist() == [7]


@pytest.mark.parametrize("preset", ["chinese", "english"])
def test_a_presets_models_are_not_used_for_another_language(preset):
    with pytest.raises(PsynormError, match="--lm none"):
        psynorm.score(TEXTS["de"], preset=preset, language="de")
    result = psynorm.score(TEXTS["de"], preset=preset, language="de", lm="none")
    sentences = result.sentences
    assert result.problems.empty
    assert sentences["n_words"].tolist() == [9, 5]
    assert not sentences.columns.str.contains("surprisal").any()


@pytest.mark.parametrize(
    ("text", "options", "advice"),
    [
        (JAPANESE, {"language": "ja", "segmenter": "whitespace"}, "--segmenter mecab"),
        (JAPANESE, {"language": "ja", "segmenter": "jieba"}, "--segmenter mecab"),
        (JAPANESE, {"preset": "starter"}, "--segmenter mecab"),
        (CHINESE, {"segmenter": "whitespace"}, "--spaces words"),
        (CHINESE, {"language": "ja"}, "--preset chinese"),
        (THAI, {"language": "th"}, "--spaces words"),
        (THAI, {"language": "hi"}, "without spaces"),
        (TEXTS["de"][0], {"language": "de", "segmenter": "jieba"}, "--segmenter whitespace"),
    ],
)
def test_a_sentence_is_never_taken_for_one_word(text, options, advice):
    with pytest.raises(PsynormError, match=advice):
        score(text, **options)


def test_thai_is_scored_once_its_words_are_spaced():
    words = score("แมว กิน ปลา", language="th", spaces="words").words
    assert words["word"].tolist() == ["แมว", "กิน", "ปลา"]


def test_japanese_is_segmented():
    pytest.importorskip("fugashi")
    result = score("猫が魚を【食べた】。", language="ja")
    words = result.words
    assert words["word"].tolist() == ["猫", "が", "魚", "を", "食べ", "た", "。"]
    assert words.loc[4, ["pos", "lemma"]].tolist() == ["動詞-自立", "食べる"]
    assert words["zipf"][:-1].notna().all()
    assert words["flags"].isna().all()
    assert result.sentences["target_zipf"][0] < words["zipf"][4]
    assert result.sentences["flags"][0] == "zipf:from_parts"


@given(st.text("猫がを食べたコーヒ New3.。\u3000\t\0😀𠮷"))
def test_japanese_words_hold_every_character_but_the_spaces(text):
    pytest.importorskip("fugashi")
    [words] = load_segmenter(SegmenterSpec("mecab")).terms([text])
    assert "".join(words) == "".join(text.split())


def one_word(word, language):
    options = {"segmenter": "jieba", "spaces": "words"} if language == "zh" else {}
    return score(pd.DataFrame({"sentence": [word]}), language=language, **options).words.iloc[0]


@pytest.mark.parametrize(
    ("language", "word", "flag"),
    [
        ("fr", "l'écran", "zipf:from_parts"),
        ("fr", "L'hôpital", "zipf:from_parts"),
        ("fr", "peut-être", "zipf:from_parts"),
        ("en", "well-known", "zipf:from_parts"),
        ("en", "didn't", ""),
        ("tr", "İyi", ""),
    ],
)
def test_frequencies_are_wordfreqs_own(language, word, flag):
    found = one_word(word, language).fillna("")
    assert found["zipf"] == pytest.approx(wordfreq.zipf_frequency(word, language), abs=0.01)
    assert found["flags"] == flag


@pytest.mark.parametrize(
    ("language", "word", "entries"),
    [
        ("zh", "乾隆", ["干隆"]),
        ("zh", "哪吒", ["哪咤"]),
        ("ko", "책을", ["책", "을"]),
        ("ko", "학생들은", ["학생", "들", "은"]),
        ("en", "hedgehog-keeper's", ["hedgehog", "keeper's"]),
    ],
)
def test_a_word_is_found_under_the_entries_that_wordfreq_counted(language, word, entries):
    shares = wordfreq.get_frequency_dict(language)
    expected = 9 - math.log10(sum(1 / shares[entry] for entry in entries))
    assert one_word(word, language)["zipf"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("language", "word"), [("zh", "伞雨"), ("en", "well-florped"), ("en", "50-odd"), ("ko", "책뷁")]
)
def test_no_frequency_is_invented(language, word):
    assert pd.isna(one_word(word, language)["zipf"])


@pytest.mark.parametrize(
    ("language", "text", "word", "listed"),
    [
        ("no", "Han leser en [[bok]].", "bok", "nb"),
        ("hr", "On čita [[knjigu]].", "knjigu", "sh"),
        ("sr", "Он чита [[књигу]].", "knjigu", "sh"),
        ("tl", "Nagbabasa siya ng [[aklat]].", "aklat", "fil"),
    ],
)
def test_a_language_that_wordfreq_files_under_another_code(language, text, word, listed):
    zipf = score([text], language=language).sentences["target_zipf"][0]
    assert zipf == pytest.approx(wordfreq.zipf_frequency(word, listed), abs=0.01)


@pytest.mark.parametrize("language", ["eu", "ger"])
def test_a_language_with_no_frequency_list_is_reported(language):
    result = score(["Gizonak liburua irakurri du."], language=language)
    assert result.words["zipf"].isna().all()
    assert result.problems["problem"].str.contains(f"list for the language {language}").any()


def test_characters_are_refused_for_a_language_without_them():
    with pytest.raises(PsynormError, match="--add characters measures Chinese"):
        score(TEXTS["en"], language="en", add="characters")


def test_a_refusal_names_the_script():
    with pytest.raises(PsynormError, match=r"in Thai script.*--spaces words"):
        score([THAI], language="th")
    with pytest.raises(PsynormError, match="in Cyrillic script"):
        score(TEXTS["ru"], language="en")
