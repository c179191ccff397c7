import shutil
from itertools import product

import numpy as np
import pandas as pd
import pytest

import psynorm
from psynorm import PsynormError
from psynorm.core.provenance import Card
from psynorm.lexicon.embeddings import save_embeddings
from psynorm.models.classifier import load_classifier
from psynorm.training.classifier_examples import LabelledTexts

# Room, breakfast, service...; very, really, especially; good, comfortable...; bad, awful...
THINGS = ["房间", "早餐", "服务", "环境", "位置", "设施"]
DEGREES = ["很", "非常", "特别"]
OPINIONS = {"good": ["不错", "舒服", "满意"], "bad": ["糟糕", "失望", "差劲"]}
REVIEWS = pd.DataFrame(
    [
        (f"{thing}{degree}{opinion}。", label)
        for label, opinions in OPINIONS.items()
        for thing, degree, opinion in product(THINGS, DEGREES, opinions)
    ],
    columns=["review", "tone"],
)
NEW = ["晚饭非常不错。", "晚饭非常糟糕。"]  # Dinner was very good; was awful.
COLUMNS = {"text": "review", "label": "tone", "device": "cpu"}


@pytest.fixture(scope="module")
def static(tmp_path_factory):
    words = [*THINGS, *DEGREES, *OPINIONS["good"], *OPINIONS["bad"]]
    folder = tmp_path_factory.mktemp("vectors")
    matrix = np.random.default_rng(0).normal(size=(len(words), 12))
    save_embeddings(folder, [(words, matrix)], Card("toy", ""))
    return {"embeddings": folder, "segmenter": "jieba", **COLUMNS}


def test_the_command_trains_a_folder_that_stands_alone(tmp_path, static, run_command):
    vectors = shutil.copytree(static["embeddings"], tmp_path / "vectors")
    REVIEWS.to_csv(tmp_path / "reviews.csv", index=False, encoding="gbk")
    status, out, _ = run_command(
        *("train-classifier", tmp_path / "reviews.csv", "--text", "review", "--label", "tone"),
        *("-o", tmp_path / "tone", "--embeddings", vectors, "--segmenter", "jieba", "--epochs", 4),
    )
    assert status == 0
    assert "100.0% right on 10 validation texts" in out
    shutil.rmtree(vectors)
    moved = (tmp_path / "tone").rename(tmp_path / "moved")
    assert (moved / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert pd.read_csv(moved / "curves.csv")["epoch"].tolist() == [1, 2, 3, 4]
    good = load_classifier(moved, "cpu").probabilities([*NEW, "火山", "very good", ""])["good"]
    assert good[0] > 0.8 > 0.2 > good[1]
    assert good[2:].isna().all()


def test_a_contextual_classifier_scores_as_it_validated(tmp_path):
    training = psynorm.train_classifier(REVIEWS, tmp_path, preset="starter", epochs=3, **COLUMNS)
    classifier = load_classifier(training, "cpu")
    again = classifier.probabilities(training.validation["text"].tolist())
    np.testing.assert_allclose(again, training.validation[["p_bad", "p_good"]], atol=2e-3)
    found = classifier.probabilities([*NEW, "晚飯非常不錯.", "房间很舒服，" * 60])["good"]
    assert min(found[0], found[3]) > 0.8 > 0.2 > found[1]
    assert found[2] == pytest.approx(found[0], abs=1e-4)
    assert classifier.probabilities(NEW[1:])["good"][0] == pytest.approx(found[1], abs=1e-4)


def test_noise_stops_early_keeps_the_best_epoch_and_repeats(tmp_path, static):
    noise = REVIEWS.assign(tone=np.random.default_rng(0).permutation(REVIEWS["tone"]))
    first, second = (
        psynorm.train_classifier(noise, tmp_path, validation=0.3, patience=2, **static)
        for _ in range(2)
    )
    pd.testing.assert_frame_equal(first.history, second.history)
    kept = first.history[first.history["kept"]].iloc[0]
    assert len(first.history) == kept["epoch"] + 2 < 30
    answers = load_classifier(tmp_path, "cpu").probabilities(first.validation["text"].tolist())
    truth = [answers.loc[i, label] for i, label in enumerate(first.validation["label"])]
    assert -np.log(truth).mean() == pytest.approx(kept["validation_loss"], abs=1e-3)
    wrong = first.validation["text"][answers.idxmax(axis=1) != first.validation["label"]]
    assert sorted(pd.read_csv(tmp_path / "errors.csv")["text"]) == sorted(wrong) != []


def test_untidy_rows_are_mended_or_listed():
    extra = {
        200: (None, "good"),
        201: ("晚饭不错", " "),
        202: ("All fine", "good"),
        203: (" 房間很不錯.", "good"),
        204: ("还行", "good"),
        205: ("还行", "bad"),
        206: ("太好了", "Ｇood "),
        207: ("一般", "NA"),
    }
    table = pd.concat([REVIEWS, pd.DataFrame.from_dict(extra, "index", columns=REVIEWS.columns)])
    texts = LabelledTexts(table["review"], table["tone"])
    assert texts.classes() == ["bad", "good"]
    assert texts.rows["row"].tolist() == [*REVIEWS.index, 206]
    assert texts.left_out["reason"].tolist() == [
        "no text",
        "no label",
        "no words in the script of the others",
        "a repeat of an earlier row",
        *["the same text has another label"] * 2,
        "no label",
    ]


ENGLISH = REVIEWS.assign(review=[f"room {i} was fine" for i in REVIEWS.index])


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (REVIEWS.assign(tone="good"), {}, "1 different label"),
        (REVIEWS.assign(tone=["god", *REVIEWS["tone"][1:]]), {}, "'god' .* too few"),
        (REVIEWS.assign(review="3"), {}, "holds no words"),
        (REVIEWS, {"label": "mood"}, "mood"),
        (REVIEWS, {"validation": 10}, "--validation cannot be 10"),
        (REVIEWS, {"layer": 2}, "no layers"),
        (REVIEWS, {"embeddings": None, "preset": "starter", "layer": 10}, "use 1 to 9"),
        (ENGLISH, {"embeddings": None, "preset": "starter"}, "--preset english"),
        (ENGLISH, {}, "does not know the words"),
    ],
)
def test_refusals_leave_nothing_behind(tmp_path, static, table, options, message):
    with pytest.raises(PsynormError, match=message):
        psynorm.train_classifier(table, tmp_path / "out", **static | options)
    assert not list(tmp_path.iterdir())


def test_a_folder_of_other_files_is_left_alone(tmp_path, static):
    (tmp_path / "errors.csv").write_text("mine")
    with pytest.raises(PsynormError, match="holds other files"):
        psynorm.train_classifier(REVIEWS, tmp_path, **static)
