"""Train word2vec (skip-gram with negative sampling) on a segmented corpus, with gensim."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import regex

from psynorm.core.errors import PsynormError
from psynorm.core.progress import progress_bar
from psynorm.lexicon.vector_files import Block
from psynorm.training.corpus import RESERVED, read_sentences
from psynorm.training.options import Word2VecOptions

REFERENCES = (
    "Mikolov, T., Chen, K., Corrado, G., & Dean, J. (2013). *Efficient estimation of word "
    "representations in vector space*. arXiv. https://arxiv.org/abs/1301.3781",
    "Řehůřek, R., & Sojka, P. (2010). Software framework for topic modelling with large corpora. "
    "In *Proceedings of the LREC 2010 Workshop on New Challenges for NLP Frameworks* (pp. 45–50).",
)

_LONGEST_SENTENCE = 10_000  # gensim ignores whatever comes after
_FIRST_TO_LAST_LETTER = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}])?")
# word2vec skips some occurrences of words above this share of the corpus. In a small corpus every
# word is above it, so the threshold is raised to at least this count.
_THINNED_SHARE, _NEVER_THINNED_COUNT = 1e-4, 300


def train_word2vec(
    sources: Sequence[Path], settings: Word2VecOptions, encoding: str | None = None
) -> tuple[Block, dict[str, Any]]:
    """Return the words (commonest first) with their vectors, and a record of the training."""
    from gensim.models import Word2Vec

    model = Word2Vec(
        sg=1,
        vector_size=settings.dimensions,
        window=settings.window,
        min_count=settings.min_count,
        seed=settings.seed,
        workers=settings.workers,
    )
    with progress_bar("Counting", None, "words") as bar:
        n_words, n_sentences = model.scan_vocab(_Sentences(sources, encoding, bar))
    if sum(count >= settings.min_count for count in model.raw_vocab.values()) < 2:
        raise PsynormError(
            f"The corpus has {n_words:,} words, and fewer than two of them occur "
            f"{settings.min_count} times. Give a larger corpus, or lower --min-count."
        )
    model.sample = min(0.5, max(_THINNED_SHARE, _NEVER_THINNED_COUNT / n_words))
    model.build_vocab_from_freq(model.raw_vocab, corpus_count=n_sentences)
    with progress_bar("Training", n_words * settings.epochs, "words") as bar:
        model.train(_Sentences(sources, encoding, bar), total_words=n_words, epochs=settings.epochs)
    # Skip-gram vectors share a common direction. Removing it puts unrelated words near cosine 0.
    centred = model.wv.vectors - model.wv.vectors.mean(axis=0)
    return (model.wv.index_to_key, centred), {**asdict(settings), "corpus_words": n_words}


@dataclass
class _Sentences:
    """The corpus without its punctuation, read afresh for each epoch."""

    sources: Sequence[Path]
    encoding: str | None
    bar: Any

    def __iter__(self) -> Iterator[list[str]]:
        for tokens in read_sentences(*self.sources, encoding=self.encoding):
            words = list(filter(None, map(_bare_word, tokens)))
            self.bar.update(len(words))
            for start in range(0, len(words), _LONGEST_SENTENCE):
                yield words[start : start + _LONGEST_SENTENCE]


@lru_cache(maxsize=1 << 18)
def _bare_word(token: str) -> str:
    match = _FIRST_TO_LAST_LETTER.search(token)
    return match[0] if match and token not in RESERVED else ""
