"""Character measures, neighbourhoods and crossing words, each against its plain definition."""

import math
import random
from collections import Counter
from functools import cache

import openpyxl
import pandas as pd
import pytest
import wordfreq

import psynorm
from psynorm.lexicon.hanzi import hanzi
from psynorm.lexicon.lexicon import Lexicon
from psynorm.lexicon.neighbours import count_neighbours, old20
from psynorm.lexicon.readings import character_readings
from psynorm.text.script import HAN

PLAIN = {"preset": "starter", "lm": "none", "ngram": "none"}
COUNTS = {
    "研究": 50,
    "研究生": 30,
    "生命": 20,
    "生": 10,
    "学生": 60,
    "生生不息": 2,
    "声": 4,
    "命": 5,
}


def score(texts, **options):
    return psynorm.score(texts, **PLAIN | options)


@pytest.fixture
def own_list(tmp_path):
    path = tmp_path / "counts.tsv"
    rows = "".join(f"{word}\t{count}\n" for word, count in COUNTS.items())
    path.write_text(f"Corpus size: 1000\nWord\tCount\n{rows}", "utf-8")
    return path


@cache
def edits(first, second):
    if not (first and second):
        return len(first + second)
    substituted = edits(first[1:], second[1:]) + (first[0] != second[0])
    return min(edits(first[1:], second) + 1, edits(first, second[1:]) + 1, substituted)


def is_neighbour(first, second):
    return len(first) == len(second) and sum(map(str.__ne__, first, second)) == 1


def test_a_character_is_described_as_it_is_typed():
    assert hanzi("清") == (11, "氵", "left-right", "氵青")
    assert hanzi("泉")[1:3] == ("水", "top-bottom")
    assert [hanzi(each).structure for each in "天国这"] == ["single", "enclosed", "half-enclosed"]
    assert (hanzi("伞").strokes, hanzi("傘").strokes, hanzi("A").strokes) == (6, 12, None)


def test_character_frequency_is_the_sum_over_wordfreqs_words():
    totals = Counter()
    for word, share in wordfreq.get_frequency_dict("zh").items():
        for character in HAN.findall(word):
            totals[character] += share
    row = score("妹妹带了【雨傘】。").sentences.iloc[0]
    for column, character in [("target_c1_zipf", "雨"), ("target_c2_zipf", "伞")]:
        assert row[column] == pytest.approx(math.log10(totals[character] / totals.total()) + 9)
    assert (row["target_c1_strokes"], row["target_c2_strokes"]) == (8, 12)


def test_what_is_not_a_hanzi_has_no_character_values():
    result = score(["他买了【T恤】。", "他买了【伞】。", "没有目标。"], add="characters")
    assert result.sentences["target_c1_strokes"].tolist() == [pd.NA, 6, pd.NA]
    assert result.sentences["target_c2_strokes"].tolist() == [9, pd.NA, pd.NA]
    assert result.sentences["target_c2_pinyin"].fillna("").tolist() == ["xù", "", ""]
    assert "target_c3_zipf" not in result.sentences
    assert "".join(result.characters["char"]) == "他买了恤他买了伞没有目标"
    assert result.words.loc[result.words["is_punct"], "c1_zipf"].isna().all()


def test_the_words_around_the_target_and_its_position():
    result = score("昨天，哥哥【修理】了汽车。", add="per-million")
    row, words = result.sentences.iloc[0], result.words.set_index("word")
    assert row["target_word_position"] == 3
    for place, word in [("pre1", "哥哥"), ("spill1", "了")]:
        for name in ("zipf", "n_chars", "strokes", "per_million"):
            assert row[f"{place}_{name}"] == words.loc[word, name]
    assert row["target_per_million"] == pytest.approx(
        wordfreq.get_frequency_dict("zh")["修理"] * 1e6
    )


def test_regions_have_length_strokes_and_mean_frequency():
    result = score(pd.DataFrame({"a": ["哥哥"], "b": ["修理汽车。"]}), regions=["a", "b"])
    assert result.regions["n_chars"].tolist() == [2, 4]
    assert result.regions["strokes"].tolist() == [20, 9 + 11 + 7 + 4]
    assert result.regions["mean_zipf"][1] == pytest.approx(result.words["zipf"][1:3].mean())


def test_every_count_follows_the_users_list(own_list):
    result = score("研究【生命】", frequency=own_list, add="characters,neighbours")
    n_characters = sum(len(word) * count for word, count in COUNTS.items())
    for row in result.characters.itertuples():
        family = [word for word in COUNTS if row.char in word]
        longer = [word for word in family if len(word) > 1]
        count = sum(word.count(row.char) * n for word, n in COUNTS.items())
        assert row.zipf == pytest.approx(math.log10(count / n_characters * 1e9))
        assert row.family_size == len(family)
        assert row.begins_word == sum(word[0] == row.char for word in longer) / len(longer)
        assert row.ends_word == sum(word[-1] == row.char for word in longer) / len(longer)
        others = set("".join(COUNTS)) - {row.char}
        assert row.homophones == sum(row.pinyin in character_readings(each) for each in others)
    target = result.sentences.iloc[0]
    assert (target["target_c1_homophones"], target["target_c1_family_size"]) == (1, 5)
    assert target["target_n_neighbours"] == 0
    assert math.isnan(target["target_old20"])  # the list has fewer than 20 words


def test_a_word_across_the_targets_edge_is_reported_with_both_frequencies(own_list):
    result = score(["研究【生命】", "喜欢【生命】", "研究，【生命】"], frequency=own_list)
    assert result.sentences["target_crossing_word"].fillna("").tolist() == ["研究生", "", ""]
    assert result.sentences["target_crossing_zipf"][0] == pytest.approx(math.log10(30e6))
    (note,) = result.problems.query("kind == 'word across the target'")["problem"]
    assert "生命 (Zipf 7.30)" in note and "研究生 (Zipf 7.48)" in note


def test_crossing_words_are_found_at_either_edge_and_in_either_script():
    found = score(["他們研究【生命】。", "他【研究】生命。"]).sentences["target_crossing_word"]
    assert found.tolist() == ["研究生", "研究生"]
    assert score("這個【學】生很好。").sentences["target_crossing_word"][0] == "學生"


def test_what_depends_on_an_unsettled_reading_is_empty():
    sentences = score(["他去了【银行】。", "【行】"], add="characters").sentences
    assert (sentences["target_c2_pinyin"][0], sentences["target_c2_tone"][0]) == ("háng", 2)
    assert "/" in sentences["target_c1_pinyin"][1]
    assert sentences.loc[1, ["target_c1_tone", "target_c1_homophones"]].isna().all()


def test_norms_of_characters_join_the_characters(tmp_path):
    (path := tmp_path / "n.csv").write_text("字,familiarity,strokes\n雨,6.5,8\n伞,5,6\n", "utf-8")
    result = score("带了【雨伞】。", norms=path, add="characters")
    assert result.characters["familiarity"].fillna(0).tolist() == [0, 0, 6.5, 5]
    assert result.characters["norm_strokes"].fillna(0).tolist() == [0, 0, 8, 6]
    assert result.sentences["target_c2_familiarity"].tolist() == [5]
    (coverage,) = result.problems.query("kind == 'norms coverage'").itertuples()
    assert "2 of 4 characters" in coverage.problem and coverage.severity == "note"


@pytest.mark.parametrize("alphabet", ["abcde", "".join(map(chr, range(0x4E00, 0x4E30)))])
@pytest.mark.parametrize("of_hanzi", [False, True])
def test_neighbourhoods_match_a_search_of_the_whole_lexicon(alphabet, of_hanzi):
    rng = random.Random(1)
    made = ["".join(rng.choices(alphabet, k=rng.randint(1, 6))) for _ in range(230)]
    entries, words = set(made[:200]), [*made[170:], "z" * 9]
    lexicon = Lexicon(None, lambda: entries, str)
    nearest = [sorted(edits(word, each) for each in entries - {word})[:20] for word in words]
    assert old20(words, lexicon, of_hanzi=of_hanzi).tolist() == [sum(n) / 20 for n in nearest]
    counts = [sum(is_neighbour(word, each) for each in entries) for word in words]
    assert count_neighbours(words, lexicon).tolist() == counts


def test_english_neighbourhoods_ignore_case_and_skip_what_is_not_a_word():
    options = {"preset": "english", "lm": "none", "add": "neighbours"}
    words = psynorm.score("Cat or cat, 12 abbreviations.", **options).words.set_index("word")
    assert words.loc["Cat", "n_neighbours"] == words.loc["cat", "n_neighbours"] > 20
    assert words.loc["cat", "old20"] == 1 and words.loc["abbreviations", "old20"] > 4
    assert words.loc[[",", "12"], ["n_neighbours", "old20"]].isna().all(axis=None)


def test_an_unknown_group_is_refused():
    with pytest.raises(psynorm.PsynormError, match=r"--add.*characters"):
        score("他好。", add="radicals")


def test_a_character_that_its_word_keeps_is_not_counted_as_its_simplified_form(tmp_path):
    texts = ["【乾隆】写诗。", "水很【乾淨】。", "水很【干净】。", "【哪吒】来了。"]
    result = score(texts, add="characters")
    sentences, shares = result.sentences, wordfreq.get_frequency_dict("zh")
    qian, traditional_gan, gan, _ = sentences["target_c1_zipf"]
    assert traditional_gan == gan
    # wordfreq lists 乾隆 as 干隆. That word alone makes up over half of the uses of 乾.
    of_gan = sum(share * word.count("干") for word, share in shares.items())
    assert 1 < 10 ** (qian - gan) * of_gan / shares["干隆"] < 2
    assert sentences["target_char_zipf"][0] == (qian + sentences["target_c2_zipf"][0]) / 2
    assert sentences["target_c1_family_size"][0] == 2  # 乾隆 and 乾坤
    assert sentences["target_c2_ends_word"][3] == 1
    assert result.characters.loc[0, ["char", "zipf", "family_size"]].tolist() == ["乾", qian, 2]

    own = tmp_path / "characters.tsv"
    own.write_text("Corpus size: 1000\nCharacter\tCount\n干\t100\n乾\t1\n水\t5\n", "utf-8")
    zipf = score(texts, frequency=own).sentences["target_c1_zipf"]
    assert zipf[:3].tolist() == pytest.approx([6, 8, 8])


def test_with_one_word_a_row_each_character_cites_the_row_of_its_word(tmp_path):
    sheet = tmp_path / "words.csv"
    sheet.write_text("id,word\n1,妹妹\n1,带了\n1,雨伞\n2,他\n2,很高兴\n", "utf-8")
    result = score(sheet, word="word", sentence_id="id", add="characters")
    assert result.characters["row"].tolist() == [2, 2, 3, 3, 4, 4, 5, 6, 6, 6]
    result.save(path := tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(path)
    book.worksheets[0].delete_rows(2, 3)
    book.save(path)
    assert psynorm.load(path).characters["row"].tolist() == [2, 3, 3, 3]
