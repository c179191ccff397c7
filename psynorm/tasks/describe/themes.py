"""What the sentences have in common: k-means clusters and LDA topics, numbered from 1."""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from psynorm.core.errors import PsynormError

_TOP_WORDS = 20
# Both methods stop at a local optimum, so they start several times and keep the best fit.
# Small sets need that most, and can afford it.
_MOST_STARTS = 10
_LDA_SMALL = 2000


class Themes(NamedTuple):
    label: pd.arrays.IntegerArray  # of each sentence; missing for one with no content words
    words: pd.DataFrame  # each theme's heaviest words
    shares: np.ndarray | None = None  # topics only: sentences x topics


def find_clusters(tfidf: sparse.csr_array, vocabulary: np.ndarray, k: int, seed: int) -> Themes:
    """Group the sentences by k-means. A word's weight is its mean TF-IDF in the cluster."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    filled = _filled_rows(tfidf, k, "--clusters")
    starts = int(np.clip(50_000 // filled.sum(), 2, _MOST_STARTS))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = KMeans(k, n_init=starts, random_state=seed).fit(tfidf[filled])
    if (distinct := len(set(model.labels_))) < k:
        raise PsynormError(
            f"--clusters {k} is more than the {distinct} sentences that differ in their words. "
            "Ask for fewer."
        )
    order = _order_of_appearance(model.labels_, k)
    return _themes("cluster", filled, model.labels_, order, model.cluster_centers_, vocabulary)


def find_topics(counts: sparse.csr_array, vocabulary: np.ndarray, k: int, seed: int) -> Themes:
    """Fit LDA topics, and label each sentence with the topic that has the largest share of it.

    A word's weight is its probability in the topic.
    """
    from sklearn.decomposition import LatentDirichletAllocation

    filled = _filled_rows(counts, k, "--topics")
    bags, size = counts[filled], int(filled.sum())
    random = np.random.RandomState(seed)
    schedule: dict[str, int | str] = {"max_iter": 20}
    if size > _LDA_SMALL:  # updates after every batch need far fewer passes
        schedule = {"max_iter": max(1, 20 * _LDA_SMALL // size), "learning_method": "online"}
    models = (
        LatentDirichletAllocation(k, random_state=random, **schedule).fit(bags)
        for _ in range(np.clip(600 // size, 1, _MOST_STARTS))
    )
    model = min(models, key=lambda fitted: fitted.bound_)  # its perplexity
    shares = np.full((len(filled), k), np.nan)
    shares[filled] = model.transform(bags)
    labels = shares[filled].argmax(axis=1)
    order = _order_of_appearance(labels, k)
    weights = model.components_ / model.components_.sum(axis=1, keepdims=True)
    themes = _themes("topic", filled, labels, order, weights, vocabulary)
    return themes._replace(shares=shares[:, order])


def _filled_rows(matrix: sparse.csr_array, k: int, option: str) -> np.ndarray:
    filled = np.diff(matrix.indptr) > 0
    if k > filled.sum():
        raise PsynormError(
            f"{option} {k} is more than the {filled.sum()} sentences with content words. "
            "Ask for fewer."
        )
    return filled


def _order_of_appearance(labels: np.ndarray, k: int) -> np.ndarray:
    """Order the themes as they first appear, so that their numbers do not depend on the seed."""
    return pd.unique(np.concatenate([labels, np.arange(k)]))


def _themes(
    kind: str,
    filled: np.ndarray,
    labels: np.ndarray,
    order: np.ndarray,
    weights: np.ndarray,
    vocabulary: np.ndarray,
) -> Themes:
    label = pd.array([pd.NA] * len(filled), dtype="Int64")
    label[filled] = np.argsort(order)[labels] + 1
    rows = [
        (number, np.count_nonzero(labels == theme), rank, vocabulary[term], weights[theme, term])
        for number, theme in enumerate(order, 1)
        for rank, term in enumerate(np.argsort(-weights[theme], kind="stable")[:_TOP_WORDS], 1)
        if weights[theme, term] > 1e-12
    ]
    columns = [kind, "n_sentences", "rank", "word", "weight"]
    return Themes(label, pd.DataFrame(rows, columns=columns))
