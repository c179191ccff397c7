from collections import Counter

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from psynorm.tasks.describe.counts import ngram_counts, summary, word_counts
from psynorm.tasks.describe.terms import Terms

TOKENS = st.sampled_from(["cat", "Cat", "伞", "ran", "the", "of", ",", "。"])
STOP = {"the", "of"}


def plain_counts(sentences, n):
    lowered = [[word.lower() for word in sentence] for sentence in sentences]
    grams = [words[i : i + n] for words in lowered for i in range(len(words) - n + 1)]
    return Counter(" ".join(g) for g in grams if not {",", "。"} & {*g} and {*g} - STOP)


@settings(max_examples=60, deadline=None)
@given(st.lists(st.lists(TOKENS, max_size=8), min_size=1, max_size=6))
def test_counts_equal_a_plain_loop(sentences):
    terms = Terms.encode(sentences, STOP.__contains__)
    conditions = pd.Categorical(list("ababab"[: len(sentences)]))
    words = word_counts(terms, conditions, terms.is_content).set_index("word")
    ngrams = ngram_counts(terms, conditions, 3, 1).set_index("ngram")
    for n, table in [(1, words), (2, ngrams[ngrams.n == 2]), (3, ngrams[ngrams.n == 3])]:
        assert table["count"].to_dict() == plain_counts(sentences, n)
        assert table["count"].is_monotonic_decreasing
        assert +Counter(table["count_a"].to_dict()) == plain_counts(sentences[::2], n)
        holders = Counter(gram for each in sentences for gram in plain_counts([each], n))
        assert table["n_sentences"].to_dict() == holders
    totals = dict(zip(terms.vocabulary, terms.bag_of_words().sum(axis=0), strict=True))
    assert totals == plain_counts(sentences, 1)


def test_rare_ngrams_can_be_left_out():
    terms = Terms.encode([["a", "b", "c"], ["a", "b"]], STOP.__contains__)
    assert ngram_counts(terms, pd.Categorical([None, None]), 3, 2)["ngram"].tolist() == ["a b"]


def test_the_summary_counts_stop_words_but_not_punctuation():
    terms = Terms.encode([["The", "cat", ",", "the", "cat"], ["ran"]], STOP.__contains__)
    assert summary(terms, pd.Categorical(["a", "b"])).to_numpy().tolist() == [
        ["(all)", 2, 5, 3, 3, 2.5, 0.6],
        ["a", 1, 4, 2, 2, 4.0, 0.5],
        ["b", 1, 1, 1, 1, 1.0, 1.0],
    ]
