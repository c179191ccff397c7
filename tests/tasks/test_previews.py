"""Previews and primes: `score --also`, and the words that `suggest` finds like a given one."""

import pandas as pd
import pytest
from openpyxl import load_workbook

import psynorm
from psynorm import PsynormError
from psynorm.tasks.suggest.relatives import look_alikes

SHEET = pd.DataFrame(
    [
        (1, "same", "今天的水很【清】啊。", "清"),
        (1, "homophone", "今天的水很【清】啊。", "轻"),
        (1, "similar", "今天的水很【清】啊。", "晴"),
        (1, "radical", "今天的水很【清】啊。", "海"),
        (2, "same", "他要保护【权利】。", "权利"),
        (2, "homophone", "他要保护【权利】。", "全力"),
        (2, "similar", "他要保护【权利】。", "权梨"),
        (2, "radical", "他要保护【权利】。", None),
    ],
    columns=["item", "condition", "sentence", "preview"],
)
RELATIONS = ["is_word", "same_syllable", "same_tone", "shared_radical", "shared_component"]


@pytest.fixture(scope="module")
def scorer():
    return psynorm.Scorer(preset="starter", lm="none", ngram="wiki_chars")


def relations(result, column="preview"):
    table = result.sentences[[f"{column}_{name}" for name in RELATIONS]].astype("Int64")
    return ["".join(row) for row in table.astype("str").fillna("-").to_numpy()]


def test_a_preview_is_related_to_its_target(scorer):
    assert relations(scorer.score(SHEET, also="preview")) == [
        *("11111", "11100", "11001", "10011"),
        *("11111", "11100", "01001", "-----"),
    ]


def test_a_preview_has_the_measures_that_it_would_have_as_the_target(scorer):
    ours = scorer.score(SHEET[:7], also="preview").sentences
    texts = [
        f"{text.partition('【')[0]}【{word}】{text.partition('】')[2]}"
        for text, word in SHEET[:7][["sentence", "preview"]].to_numpy()
    ]
    theirs = scorer.score(texts).sentences
    for name in ("zipf", "strokes", "n_chars", "c1_zipf", "pinyin", "ngram_surprisal_bits"):
        pd.testing.assert_series_equal(
            ours[f"preview_{name}"], theirs[f"target_{name}"], check_names=False
        )


def test_a_relation_that_depends_on_an_unsettled_reading_is_empty(scorer, tmp_path):
    frame = pd.DataFrame({"target word": ["长", "好", "长"], "prime": ["常", "号", "猫"]})
    options = {"text": "target word", "also": "prime", "target": "none"}
    sounds = [each[1:3] for each in relations(scorer.score(frame, **options), "prime")]
    assert sounds == ["--", "1-", "00"]
    (tmp_path / "r.csv").write_text("word,pinyin\n长,cháng\n", "utf-8")
    settled = psynorm.score(
        frame, preset="starter", lm="none", ngram="none", readings=tmp_path / "r.csv", **options
    )
    assert relations(settled, "prime")[0][1:3] == "11"


def test_the_columns_are_saved_compared_and_follow_an_edit(run_command, tmp_path):
    source, normed = tmp_path / "x.xlsx", tmp_path / "x.normed.xlsx"
    SHEET.fillna("桌子").to_excel(source, index=False)
    models = ("--preset", "starter", "--lm", "none", "--ngram", "none")
    assert not run_command("score", source, "--also", "preview", *models)[0]
    assert "preview_strokes" in set(
        psynorm.compare(normed, measures="preview_strokes").pairs["measure"]
    )
    book = load_workbook(normed)
    book.worksheets[0]["D3"] = "桌"
    book.save(normed)
    assert not run_command("score", normed, "-o", tmp_path / "y.xlsx", *models)[0]
    assert relations(psynorm.load(tmp_path / "y.xlsx"))[1] == "10100"


def test_a_new_target_is_related_to_the_previews_again(scorer):
    normed = scorer.score(SHEET, also="preview")
    used = psynorm.suggest(normed, item=1, use="青", scorer=scorer).result
    # The first preview only named the target, so it changes with it.
    edited = SHEET.replace("清", "青", regex=True)
    assert relations(used) == relations(scorer.score(edited, also="preview"))


def test_the_note_on_a_targets_readings_goes_with_that_target(scorer):
    normed = scorer.score(SHEET.replace("清", "长", regex=True))
    used = psynorm.suggest(normed, item=1, use="青", scorer=scorer).result
    assert "several readings" in set(normed.problems["kind"]) - set(used.problems["kind"])


def test_a_header_that_would_clash_with_ours_is_refused(scorer):
    with pytest.raises(PsynormError, match="another header"):
        scorer.score(SHEET.rename(columns={"preview": "mean"}), also="mean")


def suggested(scorer, **options):
    found = psynorm.suggest(scorer.score(SHEET), scorer=scorer, **options).words
    return found[found["rank"] > 0].drop_duplicates("word").set_index("word")


@pytest.mark.parametrize(
    ("sound", "expected"),
    [
        ("权利", {"权力", "全力"}),
        ("quan2li4", {"权力", "全力"}),
        ("quan li", {"权力", "全力", "拳理"}),
    ],
)
def test_homophones(scorer, sound, expected):
    lexicon = ["权力", "全力", "拳理", "权限", "权利"]
    assert set(suggested(scorer, item=2, homophone_of=sound, lexicon=lexicon).index) == expected


def test_a_word_that_only_may_sound_alike_is_no_homophone(scorer):
    found = suggested(scorer, item=1, homophone_of="常", lexicon=["长", "肠", "厂"])
    assert set(found.index) == {"肠"}
    with pytest.raises(PsynormError, match="zhǎng/cháng"):
        suggested(scorer, item=1, homophone_of="长")


def test_look_alikes_share_a_large_part(scorer):
    found = suggested(scorer, item=1, looks_like="清", lexicon=["晴", "海", "青", "轻"])
    assert found["likeness"].to_dict() == pytest.approx({"晴": 8 / 12, "青": 8 / 11})


def test_spelt_look_alikes_are_one_edit_away():
    toolkit = psynorm.Scorer(preset="english", lm="none").toolkit
    found = look_alikes("Trial", ["trail", "tribal", "table"], toolkit)
    assert set(found.index) == {"trail", "tribal"}


def test_related_words_are_the_nearest_in_meaning(scorer, tmp_path):
    vectors = tmp_path / "v.txt"
    vectors.write_text("4 2\n医生 1 0\n护士 3 1\n病人 1 1\n桌子 0 1\n", "utf-8")
    with_vectors = psynorm.Scorer(
        preset="starter", lm="none", ngram="wiki_chars", embeddings=vectors
    )
    options = {"item": 2, "match": "none", "lexicon": ["桌子", "病人", "护士", "医生"], "top": 2}
    found = suggested(with_vectors, related_to="医生", **options)
    assert found["relatedness"].to_dict() == pytest.approx({"护士": 0.9**0.5, "病人": 0.5**0.5})
    with pytest.raises(PsynormError, match="no vector"):
        suggested(with_vectors, related_to="老师", **options)
    with pytest.raises(PsynormError, match="needs word vectors"):
        suggested(scorer, related_to="医生", **options)
