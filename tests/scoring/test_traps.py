"""Inputs on which other tools give a plausible wrong number."""

import datetime

import numpy as np
import pandas as pd
import pytest

import psynorm
from tests.tiny_models import save_causal

MODELS = ("starter_gpt2", "ngram", "char_ngram")
TOTALS = [f"{model}_surprisal_bits" for model in MODELS]


def close(expected):
    return pytest.approx(expected, abs=2e-3)


def totals(result):
    return result.sentences.filter(regex=r"^(starter_gpt2|ngram|char_ngram|gpt2|lm)_surprisal_bits")


@pytest.fixture(scope="module")
def english(hub_model):
    return psynorm.Scorer(preset="english", lm=f"gpt2={hub_model('openai-community/gpt2')}")


@pytest.fixture(scope="module")
def byte_model(tmp_path_factory):
    folder = save_causal(tmp_path_factory.mktemp("bytes"))
    return psynorm.Scorer(preset="starter", lm=folder, ngram="none")


def test_a_target_after_a_context_equals_its_tokens_in_the_whole_sentence(starter):
    sheet = pd.DataFrame({"before": ["他买了一把"], "text": ["雨伞"]})  # he bought a / umbrella
    parted = starter.score(sheet, text="text", context="before")
    tokens = starter.score(["他买了一把雨伞"]).tokens.query("token in ('雨', '伞', '雨伞')")
    for model in MODELS:
        expected = tokens.loc[tokens["model"] == model, "surprisal_bits"].sum()
        assert parted.sentences[f"{model}_surprisal_bits"][0] == close(expected)
    assert parted.words["word"].tolist() == ["雨伞"]


def test_byte_tokens_give_typed_words_that_sum_to_the_total(byte_model):
    result = byte_model.score(["小王买了一把雨伞。"])
    assert (
        "".join(result.words["word"])
        == "".join(result.tokens["token"][:-1])
        == "小王买了一把雨伞。"
    )
    total = result.tokens["surprisal_bits"][:-1].sum()
    assert result.words["lm_surprisal_bits"].sum(skipna=False) == close(total)
    inside = result.words["flags"].str.contains("inside_token")
    assert inside.any()
    assert result.words["lm_entropy_bits"].isna().tolist() == inside.tolist()


def test_words_are_aligned_by_offset(english):
    result = english.score(["The boy didn't eat the cake, so I did."])
    words, tokens = (
        result.words.set_index("word")["gpt2_surprisal_bits"],
        result.tokens.set_index("token")["surprisal_bits"],
    )
    assert words["didn't"] == close(tokens[" didn"] + tokens["'t"])
    assert [words[","], words["did"]] == close([tokens[","], tokens[" did"]])


@pytest.mark.parametrize(
    "typed",
    [
        "The boy didn’t eat.",
        "The  boy didn't eat.",
        "The boy didn't eat. ",
        "The boy\u00a0didn't eat.",
        "The boy\u3000didn't eat.",
        "The boy didn't\u200b eat.",
    ],
)
def test_english_slips_score_as_the_clean_text_and_are_listed(english, typed):
    result = english.score(["The boy didn't eat.", typed])
    assert totals(result).iloc[1].tolist() == close(totals(result).iloc[0].tolist())
    assert len(result.problems) == 1


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("他说,好。", "他说，好。"),
        ("他有９９本书。", "他有99本书。"),
        ("他去ＫＴＶ了。", "他去KTV了。"),
    ],
)
def test_chinese_slips_score_as_the_usual_spelling_and_are_listed(starter, typed, clean):
    result = starter.score([clean, typed])
    assert totals(result).iloc[1].tolist() == close(totals(result).iloc[0].tolist())
    assert len(result.problems) == 1


def test_capitals_are_not_unknown_to_an_uncased_model(starter):
    result = starter.score(["他穿着T恤。", "他穿着t恤。"])
    assert totals(result).iloc[0].tolist() == close(totals(result).iloc[1].tolist())


def test_a_first_word_is_scored_after_the_start_token(starter):
    assert (totals(starter.score(["好"])) > 3).all(axis=None)


def test_an_unknown_hanzi_is_empty_and_flagged(starter):
    result = starter.score(["河边/有/一只/【𪚥】/在/叫。"])
    words = result.words.set_index("word")
    assert words.loc["𪚥"].filter(like="_bits").isna().all()
    assert totals(result).isna().all(axis=None)
    assert result.sentences.filter(regex="^target.*bits").isna().all(axis=None)
    assert result.regions["starter_gpt2_surprisal_bits"].isna().tolist() == [0, 0, 0, 1, 0, 0]
    assert "starter_gpt2:unknown" in words.loc["𪚥", "flags"]
    assert "starter_gpt2:after_unknown" in words.loc["在", "flags"]
    assert "starter_gpt2:mean_omits_empty" in result.sentences["flags"][0]
    assert (result.problems["severity"] == "error").sum() == len(MODELS)


def test_a_typed_sep_is_text_and_a_problem(starter):
    result = starter.score(["他走了[SEP]她来了。"])
    tokens = result.tokens.query("model == 'starter_gpt2'")["token"].tolist()
    assert tokens[3] == "["
    assert result.problems["problem"].str.contains("[SEP]", regex=False).sum() == 1


def test_a_typed_end_of_text_is_text_and_a_problem(english):
    result = english.score(["She left <|endoftext|> he came."], marks="none")
    assert "<|endoftext|>" not in "|".join(result.tokens["token"][:-1])
    assert np.isfinite(totals(result)).all(axis=None)
    assert result.problems["problem"].str.contains("special token").any()


def test_an_ngram_restarts_after_a_sentence_of_context(starter):
    sheet = pd.DataFrame({"before": ["雨停了。", ""], "text": ["但是他没走。"] * 2})
    words = starter.score(sheet, text="text", context="before").words.query("word == '但是'")
    for column in ("ngram_surprisal_bits", "ngram_entropy_bits", "char_ngram_surprisal_bits"):
        assert words[column].iloc[0] == close(words[column].iloc[1])
    assert words["starter_gpt2_surprisal_bits"].diff().abs().iloc[1] > 0.1


def test_a_mark_never_changes_a_total(starter):
    result = starter.score(["他买了一辆车", "他买了一辆【车】"])
    assert totals(result).iloc[0].tolist() == close(totals(result).iloc[1].tolist())
    assert result.words["word"].iloc[-1] == result.sentences["target_text"][1] == "车"


def test_spaces_beside_han_are_regions_that_no_model_sees(starter):
    spaced = starter.score(["妹妹 昨天 买 了 雨伞"])
    assert spaced.regions["text"].tolist() == ["妹妹", "昨天", "买", "了", "雨伞"]
    plain = starter.score(["妹妹昨天买了雨伞"])
    assert totals(spaced).iloc[0].tolist() == close(totals(plain).iloc[0].tolist())


def test_bounded_surprisal_is_not_negative_after_an_opening_quote(english):
    words = english.score(['He said, "It costs $3 (really)."']).words
    assert (words["gpt2_bounded_surprisal_bits"] > 0).all()


def test_stars_join_with_spaces_in_english(english):
    assert english.score(["Anna*was*late"]).sentences["scored_text"][0] == "Anna was late"


def test_a_target_that_occurs_twice_is_a_problem_until_one_is_chosen(starter):
    sheet = pd.DataFrame(
        {"text": ["她花钱买了一朵花"], "key": ["花"]}
    )  # she spent money on a flower
    result = starter.score(sheet, text="text", target="key")
    assert result.sentences["target_text"].isna().all()
    assert "occurs 2 times" in result.problems["problem"][0]
    chosen = starter.score(sheet, text="text", target="key", occurrence="last")
    assert chosen.sentences["target_start"][0] == 7


def test_a_named_english_target_is_a_whole_word(english):
    sheet = pd.DataFrame({"text": ["The batter lost his bat.", "The batter left."], "key": "bat"})
    result = english.score(sheet, text="text", target="key")
    assert result.sentences["target_start"].tolist() == [20, pd.NA]
    assert (result.problems["severity"] == "error").sum() == 1


def test_short_and_long_rows_score_as_when_alone(starter):
    texts = ["他来了", "那天下午" + "我们沿着河边一直走，" * 3 + "谁也没有说话。"]
    alone = pd.concat([totals(starter.score([text])) for text in texts])
    np.testing.assert_allclose(totals(starter.score(texts)), alone, atol=2e-3)


def test_1500_characters_are_windowed_and_flagged(starter):
    result = starter.score(["我们沿着河边一直走，" * 150])
    assert result.words["end"].iloc[-1] == 1500
    assert result.words[TOTALS].notna().all(axis=None)
    assert "starter_gpt2:windowed" in result.words["flags"].iloc[-1]


def test_a_cell_that_is_not_text_is_empty_and_the_rest_are_scored(starter):
    cells = ["他来了。", None, 42, datetime.date(2024, 3, 1), "她走了。", "雨停了。", "天黑了。"]
    result = starter.score(pd.DataFrame({"item": range(7), "text": cells}), text="text")
    assert totals(result).isna().all(axis=1).tolist() == [0, 1, 1, 1, 0, 0, 0]
    assert result.sentences["n_words"].isna().tolist() == [0, 1, 1, 1, 0, 0, 0]
    assert set(result.words["row"]) == set(result.tokens["row"]) == {1, 5, 6, 7}
    assert result.problems["cell"].nunique() == 3


def test_mixed_text_keeps_its_spaces_and_its_fraction(starter):
    text = "他住在New York 3 1/2年。"
    result = starter.score([text])
    assert result.sentences["scored_text"][0] == text
    assert all(text[w.start : w.end] == w.word for w in result.words.itertuples())
    assert result.regions.empty


def test_frequency_is_never_invented_and_ignores_the_script(starter):
    sentences = starter.score(["【伞雨】", "【顧客】", "【顾客】", "有【1987】人"]).sentences
    for column in ("target_zipf", "target_wiki_zipf"):
        assert np.isnan(sentences[column][0])
        assert sentences[column][1] == sentences[column][2] > 3
    assert np.isnan(sentences["target_zipf"][3])


def test_an_english_model_on_chinese_text_is_a_problem(hub_model):
    model = hub_model("openai-community/gpt2")
    result = psynorm.score(["妹妹昨天买了雨伞。"], preset="starter", lm=model, ngram="none")
    assert result.problems["problem"].str.contains("lm does not fit").sum() == 1


def test_a_column_in_another_script_is_refused(starter):
    with pytest.raises(psynorm.PsynormError, match="--preset english"):
        starter.score(["The boy ate the cake."])
    result = starter.score(["妹妹昨天买了雨伞。", "哥哥今天买了西瓜。", "Anna left."])
    assert result.problems["problem"].str.contains("does not look like").sum() == 1
