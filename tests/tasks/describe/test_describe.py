import gzip

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import psynorm
from psynorm.cli import main
from psynorm.core.errors import PsynormError

BAGS = [
    "sky blue beautiful",
    "love blue beautiful sky",
    "quick brown fox jumps lazy dog",
    "brown fox quick blue dog lazy",
    "sky blue sky beautiful today",
    "dog layz brown fox quick",
]
ITEMS = pd.DataFrame(
    [
        (
            1,
            "high",
            "下雨了，妹妹撑开【雨伞】。",
        ),  # It rained, and little sister opened an umbrella.
        (1, "low", "下雨了，妹妹撑开【帐篷】。"),  # ... a tent.
        (2, "high", "猫在追【老鼠】。"),  # The cat is chasing a mouse.
        (2, "low", "猫在追【蝴蝶】。"),  # ... a butterfly.
        (3, "high", "猫也在追【老鼠】！"),  # The cat is chasing a mouse, too.
        (3, "low", "爷爷喝【茶】。"),  # Grandfather drinks tea.
    ],
    columns=["item", "condition", "sentence"],
)


def english(source, **options):
    return psynorm.describe(source, preset="english", **options)


def counted(description):
    return description.word_counts.set_index("word")["count"].to_dict()


@pytest.fixture
def sheet(tmp_path):
    path = tmp_path / "items.csv"
    ITEMS.to_csv(path, index=False)
    return path


def test_reference_cosines():
    tfidf = english(BAGS).tfidf
    cosines = (tfidf @ tfidf.T).toarray()[[0, 0, 2, 3, 0], [1, 4, 3, 5, 2]]
    assert cosines == pytest.approx([0.753128, 0.807539, 0.796932, 0.654475, 0], abs=1e-6)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_reference_neighbours_clusters_and_topics(seed):
    found = english(BAGS, clusters=2, topics=2, seed=seed).sentences
    assert found["cluster"].tolist() == found["topic"].tolist() == [1, 1, 2, 2, 1, 2]
    assert found["nearest_text"].tolist() == [BAGS[at] for at in (4, 0, 3, 2, 0, 3)]
    assert found["nearest_similarity"][0] == pytest.approx(0.807539, abs=1e-6)
    assert found[["topic_1_share", "topic_2_share"]].sum(axis=1).tolist() == pytest.approx([1] * 6)


def test_matrices_and_queries_equal_scikit_learns():
    query = "A lazy, lazy Fox"
    description = english(BAGS, query=query)
    vectorizer = TfidfVectorizer()
    expected = vectorizer.fit_transform(BAGS).toarray()
    assert description.vocabulary == vectorizer.get_feature_names_out().tolist()
    assert description.tfidf.toarray() == pytest.approx(expected)
    long = description.weights.pivot_table("tfidf", "sentence_index", "word", fill_value=0)
    assert long.to_numpy() == pytest.approx(expected)
    cosines = expected @ vectorizer.transform([query]).toarray()[0]
    assert description.matches["similarity"].tolist() == pytest.approx(np.sort(cosines)[:2:-1])


def test_euclidean_distance_between_counts_ranks_otherwise_than_cosine():
    texts = ["tea", "tea tea tea tea", "jam"]
    by_cosine = english(texts, weighting="counts").sentences
    by_distance = english(texts, weighting="counts", metric="euclidean").sentences
    assert by_cosine["nearest_text"][0] == "tea tea tea tea"
    assert by_distance["nearest_text"][0] == "jam"
    assert by_distance["nearest_distance"][0] == pytest.approx(2**0.5)


def test_a_chinese_sheet(sheet):
    description = psynorm.describe(sheet, preset="starter", query="貓")
    words = description.word_counts.set_index("word")
    assert words.loc["猫", ["count", "count_high", "count_low"]].tolist() == [3, 2, 1]
    assert words.loc["茶", "count"] == 1  # a mark divides 喝茶, as it does in `score`
    assert description.stop_words["word"].tolist() == ["在", "了", "也"]
    assert "猫 在 追" in description.ngram_counts["ngram"].tolist()
    assert description.sentences["nearest_row"].tolist() == [3, 2, 6, 4, 4, pd.NA]
    assert description.near_duplicates[["row", "other_row"]].to_numpy().tolist() == [[4, 6]]
    assert set(description.matches["row"]) == {4, 5, 6}


def test_near_duplicates_look_past_the_conditions_of_one_item():
    frame = pd.DataFrame({"item": [1, 1, 2], "text": ["red fox", "a red fox", "red fox red"]})
    pairs = english(frame, neighbours=1).near_duplicates
    assert set(zip(pairs["item"], pairs["other_item"], strict=True)) == {("1", "2")}


def test_rows_repeated_across_lists_count_once():
    once = psynorm.describe(ITEMS, preset="starter")
    twice = psynorm.describe(pd.concat([ITEMS, ITEMS], ignore_index=True), preset="starter")
    assert counted(twice) == counted(once)
    assert twice.tfidf.shape[0] == 12
    expected = once.sentences["nearest_similarity"].tolist() * 2
    assert twice.sentences["nearest_similarity"].tolist() == pytest.approx(expected, nan_ok=True)


def test_rows_without_content_words_are_empty_and_blank_ones_change_nothing():
    found = english([*BAGS, "", None], clusters=2, topics=2).sentences
    assert found["nearest_similarity"][0] == pytest.approx(0.807539, abs=1e-6)
    assert (
        found.loc[6:, ["nearest_row", "nearest_similarity", "cluster", "topic"]].isna().all().all()
    )
    assert "no content word" in english([*BAGS, "It is."]).notes[-1]


def test_stop_word_choices(tmp_path):
    (stop_list := tmp_path / "stop.txt").write_text("# Cat\nSAW\n", "utf-8")
    texts = ["The cat saw a cat."]
    assert counted(english(texts)) == {"cat": 2, "saw": 1}
    assert counted(english(texts, stopwords="none")) == {"cat": 2, "the": 1, "saw": 1, "a": 1}
    assert counted(english(texts, stopwords=stop_list)) == {"cat": 2, "the": 1, "a": 1}


def test_characters_and_the_users_own_words_need_no_segmenter():
    assert counted(psynorm.describe(["地图的地。"], tokens="char")) == {"地": 2, "图": 1, "的": 1}
    assert counted(psynorm.describe(["雨 伞店 的 雨"], spaces="words")) == {"雨": 2, "伞店": 1}


def test_a_korean_paraphrase_is_nearest_despite_its_particles_and_endings():
    texts = [
        "학생이 도서관에서 책을 읽었다.",  # The student read a book in the library.
        "요리사가 부엌에서 빵을 구웠다.",  # The cook baked bread in the kitchen: same endings.
        "학생들은 도서관의 책도 읽습니다.",  # The students read the library's books, too.
    ]
    found = psynorm.describe(texts, segmenter="kiwi").sentences
    assert found["nearest_text"][0] == texts[2]
    assert found["nearest_similarity"][0] == pytest.approx(1)
    unanalysed = psynorm.describe(texts, segmenter="whitespace").sentences
    assert unanalysed["nearest_row"].isna().all()


def test_a_normed_file_gives_what_its_sheet_does(sheet, tmp_path):
    result = psynorm.score(sheet, preset="starter", lm="none", ngram="none")
    result.save(normed := tmp_path / "normed.xlsx")
    expected = psynorm.describe(sheet, preset="starter", query="老鼠")
    for source in (result, normed):
        found = psynorm.describe(source, query="老鼠")
        for name in ("word_counts", "neighbours", "matches"):
            pd.testing.assert_frame_equal(getattr(found, name), getattr(expected, name))


@pytest.mark.parametrize("name", ["corpus.txt", "corpus.txt.gz"])
def test_a_corpus_is_numbered_by_its_lines(tmp_path, name):
    text = b"Tea, please.\n\nJam, or *tea*?\nPlease.\n"
    (path := tmp_path / name).write_bytes(gzip.compress(text) if "gz" in name else text)
    found = english(path, corpus="gz" not in name).sentences
    assert found[["row", "nearest_row"]].to_numpy().tolist() == [[1, 4], [3, 1], [4, 1]]


def test_a_long_text_file_is_a_corpus_whose_stars_are_text(tmp_path):
    lines = ["Tea *or* jam.", "A [[stray bracket.", *(f"Cup {n}." for n in range(1000))]
    (path := tmp_path / "corpus.txt").write_text("\n".join(lines), "utf-8")
    assert counted(english(path)).items() >= {("jam", 1), ("stray", 1), ("cup", 1000)}


def test_a_prepared_corpus_keeps_its_own_words(tmp_path):
    (path := tmp_path / "raw.txt").write_text("猫追老鼠。爷爷买了雨伞。\n", "utf-8")
    psynorm.prepare_corpus(path, output=tmp_path / "corpus", segmenter="jieba", workers=1)
    description = psynorm.describe(tmp_path / "corpus")
    assert len(description.sentences) == 2
    assert counted(description).keys() >= {"老鼠", "爷爷", "雨伞"}


@pytest.mark.usefixtures("chinese_font")
def test_the_command_writes_the_users_table_with_the_rest_beside_it(sheet, tmp_path, capsys):
    ITEMS.assign(topic="theirs").to_csv(sheet, index=False)
    arguments = ["describe", str(sheet), "--preset", "starter", "-o", str(tmp_path / "x.csv")]
    for extra in (["--topics", "2", "--plots", "svg"], ["--plots", "none"]):
        with pytest.raises(SystemExit, match="0"):
            main([*arguments, *extra])
    table = pd.read_csv(tmp_path / "x.csv")
    pd.testing.assert_frame_equal(table.iloc[:, :4], ITEMS.assign(topic="theirs"))
    assert {"nearest_row", "nearest_similarity", "cluster", "topic_psynorm"} <= set(table)
    assert pd.read_csv(tmp_path / "x.bag_of_words.csv")["猫"].tolist() == [0, 0, 1, 1, 1, 0]
    printed = capsys.readouterr().out
    assert "猫 3" in printed
    assert not [*tmp_path.glob("x.*.svg"), *tmp_path.glob("x.topics.csv")]  # of the first run


def test_the_plots_show_the_counts_and_cosines():
    figures = english(BAGS).figures()
    bars = figures["frequency"].axes[0]
    assert [label.get_text() for label in bars.get_yticklabels()[:2]] == ["sky", "blue"]
    assert [bar.get_width() for bar in bars.patches[:3]] == [4, 4, 3]
    cosines = figures["similarity"].axes[0].images[0].get_array()
    assert cosines[0, 4] == pytest.approx(0.807539, abs=1e-6)
    clouds = [
        each["cloud"].axes[0].images[0].get_array() for each in (figures, english(BAGS).figures())
    ]
    assert clouds[0].std() > 0
    assert np.array_equal(*clouds)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (BAGS, {"preset": "starter"}, "Latin script.*--preset english"),
        (["猫在追老鼠。"], {"preset": "english"}, "Han script.*--preset starter"),
        (["It is."], {"preset": "english"}, "--stopwords none"),
        (BAGS, {"clusters": 1}, "--clusters cannot be 1"),
        (BAGS, {"metric": "cityblock"}, "cosine, euclidean"),
        (BAGS, {"lm": "gpt2"}, "no option lm"),
        (BAGS, {"preset": "english", "stopwords": "absent.txt"}, "absent.txt"),
    ],
)
def test_refusals(source, options, message):
    with pytest.raises(PsynormError, match=message):
        psynorm.describe(source, **options)


def test_no_side_table_overwrites_the_input(tmp_path):
    ITEMS.to_csv(path := tmp_path / "x.summary.csv", index=False)
    with pytest.raises(PsynormError, match="is an input"):
        psynorm.describe(path, preset="starter", output=tmp_path / "x.csv")


def test_capitals_are_lowered_by_the_languages_rules():
    texts = ["Işık iyi.", "İyi ışık var."]  # The light is good. There is good light.
    found = psynorm.describe(texts, language="tr", stopwords="none", query="IŞIK")
    assert set(found.word_counts["word"]) == {"ışık", "iyi", "var"}
    assert len(found.matches) == 2
