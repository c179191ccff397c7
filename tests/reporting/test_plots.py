import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import psynorm
from psynorm.reporting import fonts
from tests.design.designs import LAYOUT, crossed, sentences

COLUMN = "starter_gpt2_surprisal_bits"


@pytest.fixture(scope="module")
def result(starter):
    return starter.score(sentences(), **LAYOUT)


def ticks(figure):
    return [label.get_text() for label in figure.axes[0].get_xticklabels()]


def places(figure):
    return [label.split("\n")[0] for label in ticks(figure)]


def test_the_region_plot_draws_means_and_t_intervals(result):
    figure = psynorm.plot(result, "regions", model="starter_gpt2")
    line, _, (bars,) = figure.axes[0].containers[1]
    values = result.regions.query("cond == 'low'").pivot(
        index="item", columns="region", values=COLUMN
    )
    assert ticks(figure) == ["1\n农民", "2\n种了很多", "3\n玉米/鲸鱼", "4\n之后", "5\n就休息了。"]
    assert list(line.get_ydata()) == pytest.approx(values.mean().tolist())
    interval = stats.ttest_1samp(values["3"], 0).confidence_interval()
    assert bars.get_segments()[2][:, 1] == pytest.approx(np.array(interval))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("^农民/", "", ["−2", "−1", "0", "+1", "+2"]),  # the target's number varies
        ("/", "", ["−3", "−2", "−1", "0", "+1", "+2", "+3"]),  # no regions
    ],
)
def test_places_are_aligned_on_the_target(starter, old, new, expected):
    scored = starter.score(sentences().replace(old, new, regex=True), **LAYOUT)
    figure = psynorm.plot(scored, "regions", model="starter_gpt2")
    assert places(figure) == expected
    at_target = figure.axes[0].containers[0][0].get_ydata()[expected.index("0")]
    assert at_target == pytest.approx(
        scored.sentences.query("cond == 'high'")[f"target_{COLUMN}"].mean()
    )


def test_region_differences_have_paired_intervals_and_models_their_real_names(result):
    figure = psynorm.plot(result, "region_differences", differ="target_surprisal:low>high")
    assert figure.axes[0].get_title() == "psynorm starter GPT-2" and len(figure.axes) == 3
    at_target = result.regions[result.regions["region"].astype(str) == "3"]
    values = at_target.pivot(index="item", columns="cond", values=COLUMN)[["low", "high"]].dropna()
    interval = stats.ttest_rel(values["low"], values["high"]).confidence_interval()
    (bars,) = figure.axes[0].containers[0][2]
    assert bars.get_segments()[2][:, 1] == pytest.approx(np.array(interval))


def test_a_target_named_in_a_column_is_shaded(starter):
    table = sentences().head(20)
    table["word"] = table["sentence"].str.extract("【(.+)】")
    table["sentence"] = table["sentence"].replace("[【】]", "", regex=True)
    figure = psynorm.plot(starter.score(table, target="word", **LAYOUT), "regions")
    (band,) = figure.axes[0].patches
    assert band.get_x() + band.get_width() / 2 == pytest.approx(2)


def test_factors_set_colour_line_type_and_panel(starter):
    table = crossed(3, a=["a1", "a2"], b=["b1", "b2"], c=["c1", "c2"])
    table["sentence"] = [f"第{item}天/下了{at}场雨。" for at, item in enumerate(table["item"])]
    scored = starter.score(table, item="item", by="a,b,c")
    figure = psynorm.plot(scored, "regions", model="starter_gpt2")
    assert [axes.get_title().split("\n")[1] for axes in figure.axes] == ["c: c1", "c: c2"]
    lines = [each[0] for each in figure.axes[1].containers]
    assert pd.factorize(pd.Series([line.get_color() for line in lines]))[0].tolist() == [0, 0, 1, 1]
    assert [line.get_linestyle() for line in lines] == ["-", "--", "-", "--"]


def test_experiments_are_drawn_apart():
    table = pd.concat(
        [
            crossed(4, cond=["a", "b"]).assign(exp="one"),
            crossed(4, cond=["c", "d"]).assign(exp="two"),
        ]
    )
    figure = psynorm.plot(table, item="exp,item", by="cond")
    assert [part.get_suptitle() for part in figure.subfigs] == ["one", "two"]
    assert [label.get_text() for label in figure.axes[1].get_yticklabels()] == ["c", "d"]


@pytest.mark.usefixtures("chinese_font")
def test_the_word_plot_shows_the_chosen_item(result):
    texts = [text.get_text() for text in psynorm.plot(result, "words", show=2).axes[0].texts]
    words = result.words.query("item == 2")
    assert texts[::2] == words["word"].tolist()
    assert texts[1::2] == [f"{value:.1f}" for value in words[COLUMN]]


@pytest.mark.parametrize(
    ("kind", "suffix", "magic"),
    [
        ("distributions", "png", b"\x89PNG"),
        ("differences", "svg", b"<?xml"),
        ("distributions", "pdf", b"%PDF"),
    ],
)
def test_chinese_and_korean_labels_have_glyphs(tmp_path, kind, suffix, magic):
    if fonts.families_for("高낮")[1]:
        pytest.skip("no font for Chinese and Korean is installed")
    table = crossed(6, measures=["完形概率"], 条件=["高", "낮음"])
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # Matplotlib warns of each glyph that it lacks
        psynorm.plot(table, kind, tmp_path / f"x.{suffix}", item="item", by="条件")
    assert (tmp_path / f"x.{suffix}").read_bytes().startswith(magic)


def test_without_a_font_a_plot_is_refused_but_the_report_is_written(starter, monkeypatch, tmp_path):
    monkeypatch.setattr(fonts, "_installed_families", lambda: iter(["DejaVu Sans"]))
    scored = starter.score(sentences().replace({"high": "高"}), **LAYOUT)
    with pytest.raises(psynorm.PsynormError, match="No font on this computer can draw 高"):
        psynorm.plot(scored, output=tmp_path / "x.png")
    assert psynorm.report(scored, tmp_path / "x.html").exists()
    assert not (tmp_path / "x.png").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "pie"}, "Use one of: distributions"),
        ({"output": "x.jpg"}, ".png, .svg, .pdf"),
        ({"kind": "regions", "model": "gpt"}, "Use one of: starter_gpt2"),
        ({"kind": "words", "show": 99}, "The items begin: 1, 2"),
    ],
)
def test_refusals(result, options, message):
    with pytest.raises(psynorm.PsynormError, match=message):
        psynorm.plot(result, **options)
