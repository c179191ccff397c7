"""The optional columns of `score`: similarity, norms, frequency lists, classes and predictions."""

import numpy as np
import pandas as pd
import pytest
import torch
import transformers

import psynorm
from tests.tiny_models import SIZES, wordpiece_tokenizer

NO_MODELS = {"preset": "starter", "lm": "none", "ngram": "none"}
VECTORS = {
    "下雨": [1, 0, 0],
    "妹妹": [0, 2, 0],
    "雨伞": [1, 1, 0],
    "西瓜": [0, 0, 1],
    "的": [5, 5, 5],
}


def cosine(a, b):
    return np.dot(a, b) / np.linalg.norm(a) / np.linalg.norm(b)


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture
def embeddings(tmp_path):
    lines = [f"{word} {' '.join(map(str, vector))}\n" for word, vector in VECTORS.items()]
    return written(tmp_path / "vectors.txt", f"{len(lines)} 3\n" + "".join(lines))


def test_static_similarity_is_to_the_content_words_before_it(embeddings):
    sheet = pd.DataFrame(
        {
            "context": ["下雨了。", "", ""],
            "sentence": ["妹妹的【雨伞】", "妹妹的【雨伞】", "妹妹的【帽子】"],
            "prime": ["下雨", "西瓜", "帽子"],
            "probe": "雨伞",
        }
    )
    result = psynorm.score(
        sheet, text="sentence", embeddings=embeddings, pair="prime,probe", **NO_MODELS
    )
    expected = [cosine([1, 2, 0], [1, 1, 0]), cosine([0, 2, 0], [1, 1, 0]), np.nan]
    np.testing.assert_allclose(result.sentences["target_embeddings_similarity"], expected, 1e-5)
    last_words = result.words.groupby("row").tail(1)
    np.testing.assert_allclose(last_words["embeddings_similarity"], expected, 1e-5)
    pairs = result.sentences["embeddings_pair_similarity"]
    np.testing.assert_allclose(pairs, [0.5**0.5, 0, np.nan], atol=1e-6)
    np.testing.assert_allclose(result.vectors["embeddings_sentences"][1], [2, 8 / 3, 5 / 3], 1e-5)


def test_contextual_similarity_does_not_depend_on_other_rows_or_on_vectors(starter):
    texts = [
        "医生叫来了【护士】。",
        "医生叫来了【石头】。",
    ]  # the doctor called the nurse / the stone
    column = "target_starter_gpt2_similarity"
    together = starter.score(texts, similarity=True).sentences[column]
    alone = starter.score(texts[:1], similarity=True, vectors="words")
    assert together[0] > together[1] + 0.1
    assert alone.sentences[column][0] == pytest.approx(together[0], abs=1e-4)
    plain = starter.score(texts[:1], vectors="words").vectors["starter_gpt2"]
    np.testing.assert_array_equal(alone.vectors["starter_gpt2"], plain)


def test_norms_and_frequency_lists_join_words_and_targets(tmp_path):
    norms = written(tmp_path / "norms.csv", "word,valence,zipf\n雨傘,5.5,1\n西瓜,7,2\n")
    words = written(tmp_path / "words.csv", "Corpus size: 1000\nword,count\n雨伞,10\n妹妹,990\n")
    characters = written(
        tmp_path / "characters.csv", "Corpus size: 1000\ncharacter,count\n雨,900\n伞,100\n"
    )
    result = psynorm.score(
        ["妹妹的【雨伞】"], norms=norms, frequency=[words, characters], **NO_MODELS
    )
    np.testing.assert_array_equal(result.words["valence"], [np.nan, np.nan, 5.5])
    row = result.sentences.iloc[0]
    assert (row["target_valence"], row["target_norm_zipf"]) == (5.5, 1)
    assert row["target_zipf"] == pytest.approx(7)
    assert row["target_char_zipf"] == pytest.approx(np.log10([9e8, 1e8]).mean())


def test_a_classifier_adds_its_probabilities(tmp_path):
    tokenizer = wordpiece_tokenizer()
    config = transformers.BertConfig(
        vocab_size=len(tokenizer), id2label={0: "sad", 1: "glad"}, initializer_range=0.3, **SIZES
    )
    network = transformers.BertForSequenceClassification(config).eval()
    network.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    texts = ["哥哥回家了。", "", "鸬鹚鹌鹑"]
    result = psynorm.score(texts, classifier=f"mood={tmp_path}", **NO_MODELS)
    with torch.no_grad():
        glad = network(**tokenizer(texts[0], return_tensors="pt")).logits.softmax(-1)[0, 1].item()
    np.testing.assert_allclose(result.sentences["mood_p_glad"], [glad, np.nan, np.nan], atol=1e-4)
    assert result.problems["problem"].str.contains("classifier mood").sum() == 1


def test_predictions_are_those_of_predict(starter):
    texts = ["外面下雨了，他打开了【雨伞】。", "他来了。"]
    sentences = starter.score(texts, predictions=3).sentences
    best = psynorm.predict("外面下雨了，他打开了", scorer=starter).words.iloc[0]
    assert sentences["target_starter_gpt2_predictions"][0].startswith(best["word"])
    constraint = sentences["target_starter_gpt2_constraint"]
    np.testing.assert_allclose(constraint, [best["probability"], np.nan], atol=1e-4)
