import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer

from psynorm.core.errors import PsynormError
from psynorm.tasks.describe.terms import Terms
from psynorm.tasks.describe.themes import find_clusters, find_topics


def planted(size):
    """Sentences drawn in turn from three vocabularies that share nothing."""
    random = np.random.default_rng(0)
    sentences = [[f"{'abc'[i % 3]}{n}" for n in random.integers(8, size=6)] for i in range(size)]
    terms = Terms.encode([*sentences, []], lambda _: False)
    return terms.bag_of_words(), terms.vocabulary


@pytest.mark.parametrize("size", [30, 2400])
def test_planted_themes_are_found_and_numbered_as_they_appear(size):
    counts, vocabulary = planted(size)
    clusters = find_clusters(TfidfTransformer().fit_transform(counts), vocabulary, 3, 0)
    for themes in (clusters, find_topics(counts, vocabulary, 3, 0)):
        assert themes.label[:-1].tolist() == [1, 2, 3] * (size // 3)
        assert themes.label.isna().tolist() == [False] * size + [True]
        assert themes.words.query("rank == 1")["word"].str[0].tolist() == ["a", "b", "c"]


def test_more_themes_than_the_sentences_allow_are_refused():
    terms = Terms.encode([["a"], ["a"], ["b"]], lambda _: False)
    with pytest.raises(PsynormError, match="the 2 sentences that differ"):
        find_clusters(terms.bag_of_words().astype(float), terms.vocabulary, 3, 0)
    with pytest.raises(PsynormError, match="--topics 4 is more than the 3 sentences"):
        find_topics(terms.bag_of_words(), terms.vocabulary, 4, 0)
