import warnings

import numpy as np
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


def test_the_region_plot_draws_means_and_t_intervals(result):
    figure = psynorm.plot(result, "regions")
    line, _, (bars,) = figure.axes[0].containers[1]
    values = result.regions.query("cond == 'low'").pivot(
        index="item", columns="region", values=COLUMN
    )
    assert ticks(figure) == ["1", "2", "3\n(target)", "4", "5"]
    assert list(line.get_ydata()) == pytest.approx(values.mean().tolist())
    interval = stats.ttest_1samp(values["3"], 0).confidence_interval()
    assert bars.get_segments()[2][:, 1] == pytest.approx(np.array(interval))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("^农民/", "", ["−2", "−1", "target", "+1", "+2"]),  # the target's number varies
        ("/", "", ["−3", "−2", "−1", "target", "+1", "+2", "+3"]),  # no regions
    ],
)
def test_places_are_aligned_on_the_target(starter, old, new, expected):
    scored = starter.score(sentences().replace(old, new, regex=True), **LAYOUT)
    figure = psynorm.plot(scored, "regions")
    assert ticks(figure) == expected
    at_target = figure.axes[0].containers[0][0].get_ydata()[expected.index("target")]
    assert at_target == pytest.approx(
        scored.sentences.query("cond == 'high'")[f"target_{COLUMN}"].mean()
    )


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
