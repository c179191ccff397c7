from importlib import import_module

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import distance

from psynorm.scoring.similarity import (
    content_words,
    context_omits_word,
    context_similarity,
    cosine,
    sentence_vectors,
)
from psynorm.text.languages import language_for
from psynorm.text.segmenters import SEGMENTERS

# For each word: its sentence, whether it is a content word, whether it has a vector.
WORDS = st.lists(st.tuples(st.integers(0, 4), st.booleans(), st.booleans()), max_size=25).map(
    lambda words: sorted(words, key=lambda word: word[0])
)


def arrays(words):
    sentence, content, known = np.array(words, int).reshape(-1, 3).T
    vectors = np.random.default_rng(0).normal(size=(len(words), 5)).astype(np.float32)
    vectors[known == 0] = np.nan
    return vectors, sentence, content == 1, known == 1


@given(WORDS)
def test_context_similarity_equals_a_plain_loop(words):
    vectors, sentence, content, known = arrays(words)
    similarity = context_similarity(vectors, sentence, content)
    omits = context_omits_word(vectors, sentence, content)
    for i in range(len(words)):
        before = [j for j in range(i) if sentence[j] == sentence[i] and content[j]]
        counted = [j for j in before if known[j]]
        assert omits[i] == (counted != before)
        if counted and known[i]:
            expected = 1 - distance.cosine(vectors[i], vectors[counted].mean(axis=0))
            assert similarity[i] == pytest.approx(expected, abs=1e-4)
        else:
            assert np.isnan(similarity[i])


@given(WORDS)
def test_sentence_vectors_are_means_or_empty(words):
    vectors, sentence, included, known = arrays(words)
    for number, mean in enumerate(sentence_vectors(vectors, sentence, included, 5)):
        counted = vectors[(sentence == number) & included & known]
        np.testing.assert_allclose(mean, counted.mean(0) if len(counted) else np.nan, atol=1e-6)


def test_cosine_is_empty_for_missing_and_zero_vectors():
    first = np.array([[3, 4], [1, 0], [0, 0], [np.nan, np.nan]])
    np.testing.assert_allclose(cosine(first, np.array([4.0, 3.0])), [0.96, 0.8, np.nan, np.nan])


@pytest.mark.parametrize(
    ("language", "segmenter", "tagged", "expected"),
    [
        # She slowly ate three watermelons.
        (
            "zh",
            "hanlp",
            "她/PN 慢慢/AD 地/DEV 吃/VV 了/AS 三/CD 只/M 西瓜/NN 。/PU",
            "慢慢 吃 西瓜",
        ),
        # Beijing is very beautiful.
        ("zh", "hanlp", "北京/NR 很/AD 漂亮/VA", "北京 漂亮"),
        # Little sister bought two umbrellas in the shop.
        ("zh", "jieba", "妹妹/n 在/p 商店/n 买了/v+ul 两把/m 雨伞/n", "妹妹 商店 买了 雨伞"),
        # Two students went to school.
        ("ko", "kiwi", "학생/NNG 둘/NR 이/JKS 학교/NNG 에/JKB 갔/VV+EP 다/EF", "학생 학교 갔"),
        ("en", "whitespace", "The man didn't light a fire .", "man light fire"),
    ],
)
def test_content_words(language, segmenter, tagged, expected):
    words, _, tags = zip(*(each.partition("/") for each in tagged.split()), strict=True)
    kind = getattr(import_module(f"psynorm.text.segmenters.{segmenter}"), SEGMENTERS[segmenter])
    tags = [tag or None for tag in tags]
    content = content_words(words, tags, language_for(language), kind.function_tags)
    assert np.array(words)[content].tolist() == expected.split()
