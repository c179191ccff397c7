"""Sentences as vectors of terms, and the tables that compare them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from psynorm.core.errors import PsynormError
from psynorm.tasks.describe.neighbours import Pairs, nearest, unit_length
from psynorm.tasks.describe.options import CountingOptions
from psynorm.tasks.describe.terms import Terms
from psynorm.text.script import simplified


class SentenceSpace:
    """The sentences as bag-of-words and TF-IDF vectors.

    `labels` has a row for each sentence: its sentence_index, row, text and, if known, item.
    """

    def __init__(self, labels: pd.DataFrame, terms: Terms, options: CountingOptions) -> None:
        from sklearn.feature_extraction.text import TfidfTransformer

        self.labels, self.options = labels, options
        self.vocabulary, self.counts = terms.vocabulary, terms.bag_of_words()
        if not self.counts.nnz:
            raise PsynormError(
                "No word is left once stop words and punctuation are dropped. "
                "Check --text, or give --stopwords none."
            )
        # A blank row is no document, and must not change the other rows' weights.
        self._transformer = TfidfTransformer().fit(self.counts[labels["text"].ne("").to_numpy()])
        self.tfidf = sparse.csr_array(self._transformer.transform(self.counts))
        self.vectors = self.tfidf if options.weighting == "tfidf" else self.counts
        self._neighbours = self._nearest_sentences()

    def weights(self) -> pd.DataFrame:
        """List each word of each sentence, with its count and its TF-IDF weight."""
        sentence, term = self.counts.nonzero()
        return self._labels(sentence, ["sentence_index", "row"]).assign(
            word=self.vocabulary[term], count=self.counts.data, tfidf=self.tfidf[sentence, term]
        )

    def neighbours(self) -> pd.DataFrame:
        return self._pair_table(self._neighbours, self._labels(self._neighbours.source), "nearest")

    def near_duplicates(self) -> pd.DataFrame:
        """List very similar sentences, most similar first. Versions of one item do not count."""
        limit, pairs = self.options.duplicate_similarity, self._neighbours
        groups = self._items()
        by_cosine = self.options.metric == "cosine" or self.options.weighting == "tfidf"
        if not by_cosine or "item" in self.labels:
            suspects = np.unique(pairs.source[pairs.similarity >= limit]) if by_cosine else None
            count = self.options.neighbours
            pairs = nearest(self.vectors, self.vectors, count, "cosine", groups, suspects)
        first, second = np.sort([pairs.source, pairs.target], axis=0)
        _, distinct = np.unique(first * len(groups) + second, return_index=True)
        close = distinct[pairs.similarity[distinct] >= limit]
        close = close[np.argsort(-pairs.similarity[close], kind="stable")]
        others = self._labels(second[close]).add_prefix("other_")
        return self._labels(first[close]).join(others).assign(similarity=pairs.similarity[close])

    def matches(self, queries: Mapping[str, Sequence[str]]) -> pd.DataFrame:
        """List the sentences closest to each query. `queries` maps a text to lower-case terms."""
        # A query may be typed in the other Chinese script.
        columns = {simplified(term): at for at, term in enumerate(self.vocabulary)}
        columns |= {term: at for at, term in enumerate(self.vocabulary)}
        counts = np.zeros((len(queries), len(self.vocabulary)))
        for index, terms in enumerate(queries.values()):
            for term in terms:
                if (column := columns.get(term, columns.get(simplified(term)))) is not None:
                    counts[index, column] += 1
        vectors = sparse.csr_array(counts)
        if self.options.weighting == "tfidf":
            vectors = sparse.csr_array(self._transformer.transform(vectors))
        pairs = self._nearest(vectors, None)
        asked = pd.DataFrame({"query": np.array(list(queries), dtype=object)[pairs.source]})
        return self._pair_table(pairs, asked, "")

    def cosines(self, sentences: np.ndarray) -> np.ndarray:
        """Return the cosine of every pair among these few sentences."""
        vectors = unit_length(self.vectors[sentences])
        return (vectors @ vectors.T).toarray()

    def _nearest_sentences(self) -> Pairs:
        return self._nearest(self.vectors, np.arange(len(self.labels)))

    def _nearest(self, sources: sparse.csr_array, groups: np.ndarray | None) -> Pairs:
        # TF-IDF vectors have length 1, so both metrics put them in the same order.
        metric = "cosine" if self.options.weighting == "tfidf" else self.options.metric
        return nearest(sources, self.vectors, self.options.neighbours, metric, groups)

    def _items(self) -> np.ndarray:
        own = np.arange(len(self.labels))
        if "item" not in self.labels:
            return own
        codes = pd.factorize(self.labels["item"])[0]
        return np.where(codes >= 0, codes, own + len(own))

    def _labels(self, sentences: np.ndarray, columns: Sequence[str] = ()) -> pd.DataFrame:
        return self.labels[list(columns or self.labels)].iloc[sentences].reset_index(drop=True)

    def _pair_table(self, pairs: Pairs, sources: pd.DataFrame, prefix: str) -> pd.DataFrame:
        rank = np.arange(len(pairs.source)) - np.searchsorted(pairs.source, pairs.source) + 1
        targets = self._labels(pairs.target).assign(similarity=pairs.similarity)
        if self.options.metric == "euclidean":
            targets["distance"] = pairs.distance
        return sources.assign(rank=rank).join(targets.add_prefix(prefix and f"{prefix}_"))
