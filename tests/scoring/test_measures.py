"""A measure is one file, and every column knows what it holds."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import psynorm
from psynorm import measures
from psynorm.core.columns import NORM, Column
from psynorm.measures.names import looks_like_ours, recognise

NO_MODEL = {"preset": "starter", "lm": "none"}
TOY = """
from psynorm.scoring.measure import WordMeasure

RAIN = WordMeasure(
    name="rain",
    meaning="How often 雨 occurs in it",
    label="{of} raininess",
    source="the Rain Gauge",
    references=("Toy, A. (2020). *Rain*.",),
    fills=("sentences", "words", "target", "pre1"),
    fits=lambda language: language.has_hanzi,
    compute=lambda words, toolkit: [word.count("雨") for word in words],
)
"""
SHEET = pd.DataFrame(
    [
        (item, condition, f"{frame}【{word}】。")
        for item, frame in enumerate(["妹妹买了", "大雨需要", "哥哥拿着"], 1)
        for condition, word in [("wet", "雨伞"), ("dry", "西瓜")]
    ],
    columns=["item", "condition", "sentence"],
)


@pytest.fixture
def toy_measure(tmp_path, monkeypatch):
    """One more file in the package of measures."""
    (tmp_path / "rain.py").write_text(TOY, encoding="utf-8")
    monkeypatch.setattr(measures, "__path__", [*measures.__path__, str(tmp_path)])
    measures.all_measures.cache_clear()
    yield
    sys.modules.pop("psynorm.measures.rain", None)
    measures.all_measures.cache_clear()


def test_one_file_adds_a_measure_everywhere(toy_measure, tmp_path):
    result = psynorm.score(SHEET, **NO_MODEL)
    assert result.words["rain"].tolist() == [word.count("雨") for word in result.words["word"]]
    assert result.sentences["target_rain"].tolist() == [1, 0, 1, 0, 1, 0]
    assert result.sentences["rain"].tolist() == [1, 0, 2, 1, 1, 0]
    assert result.sentences["pre1_rain"].tolist() == [0] * 6

    about = result.about.set_index(["section", "name"])["value"]
    assert about["columns", "target_rain"] == "Of the target. How often 雨 occurs in it"
    assert about["sources", "rain"] == "the Rain Gauge (Toy, 2020)"
    assert (
        "(how often 雨 occurs in it) is from the Rain Gauge (Toy, 2020)."
        in (about["summary", "methods"])
    )

    docs = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "generate.py"))
    assert "How often 雨 occurs in it | the Rain Gauge (Toy, 2020) |" in docs["columns_page"]()

    saved = result.save(tmp_path / "toy.xlsx")[0]
    assert "target_rain" in psynorm.compare(saved).pairs["measure"].tolist()
    printed = psynorm.compare(saved, measures="target_rain").matching
    assert printed[["Measure", "wet"]].to_numpy().tolist() == [["Target raininess", "1.00 (0.00)"]]

    found = psynorm.suggest(saved, item=1, condition="wet", match="none,rain:0", **NO_MODEL)
    assert found.words["word"].nunique() > 3
    assert found.words["word"].str.count("雨").eq(1).all()


def test_a_measure_is_left_out_of_a_language_that_it_does_not_fit(toy_measure):
    result = psynorm.score(["It may [[rain]]."], preset="english", lm="none")
    assert "rain" not in result.words and "strokes" not in result.words
    assert "Rain Gauge" not in " ".join(result.about["value"])


def test_no_two_measures_make_the_same_name():
    names = [measure.pattern.name for measure in measures.all_measures()]
    assert len(set(names)) == len(names)


def test_names_that_look_like_a_measure_do_not_mislead(tmp_path):
    """The n-gram's label begins like a place, and the norm is named like a model's surprisal."""
    norms = tmp_path / "norms.csv"
    norms.write_text("word,human_mean_surprisal_bits\n雨伞,3\n西瓜,9\n", encoding="utf-8")
    result = psynorm.score(SHEET, ngram="pre1=wiki_chars", norms=norms, **NO_MODEL)
    saved = psynorm.load(result.save(tmp_path / "x.xlsx")[0])
    for each in (result, saved):
        assert each.columns["target_pre1_surprisal_bits"][:5] == (
            "surprisal",
            "pre1",
            "target",
            "bits",
            "",
        )
        assert each.columns["human_mean_surprisal_bits"].measure == NORM
        printed = psynorm.compare(each).matching["Measure"].tolist()
        assert [name for name in printed if "surprisal" in name] == [
            "Target surprisal, pre1 (bits)"
        ]


def test_every_column_is_recorded_and_can_be_recognised_from_its_name(starter):
    result = starter.score(SHEET, similarity=True, predictions=1, unit="nats")
    ours = {*result.scores, *result.words, *result.regions, *result.tokens} - {"item", "condition"}
    assert set(result.columns) == ours
    assert all(name == column.name for name, column in result.columns.items())
    assert recognise(ours, starter.toolkit.models) == result.columns
    assert all(map(looks_like_ours, ours)) and not looks_like_ours("plausibility")
    assert recognise(["target_mood_p_very_sad"], ["mood"]) == {
        "target_mood_p_very_sad": Column("p", "mood", "target", detail="very_sad")
    }


@pytest.mark.parametrize("layer", [-1, "all"])
def test_vectors_of_targets_and_sentences_are_means_of_word_vectors(starter, layer):
    texts = [
        "妹妹买了【红色的雨伞。】",
        "没有目标，也可以。",
        "【医生】来了。",
        "妹妹买了【红色的雨伞。】",
    ]
    by_word = starter.score(texts, vectors="words", layer=layer)
    words, states = by_word.words, by_word.vectors["starter_gpt2"]
    in_target = words["target_offset"].eq(0).fillna(False)
    for kind, chosen in [("target", in_target), ("sentences", True)]:
        found = starter.score(texts, vectors=kind, layer=layer).vectors["starter_gpt2"]
        assert found.shape == (len(texts), *states.shape[1:])
        for index, vector in enumerate(found, 1):
            rows = (chosen & ~words["is_punct"] & words["sentence_index"].eq(index)).to_numpy(bool)
            expected = states[rows].mean(axis=0) if rows.any() else np.nan
            np.testing.assert_allclose(vector, expected, atol=1e-4, rtol=1e-4)


def test_vectors_of_targets_need_a_target(starter):
    with pytest.raises(psynorm.PsynormError, match="--vectors target"):
        starter.score(["没有目标。"], vectors="target")
