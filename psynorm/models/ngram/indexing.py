"""Turn an ARPA file into a trie that holds the entropy after every context."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import numpy as np
import polars as pl

from psynorm.models.ngram.arpa import ArpaError, read_ngrams, spell
from psynorm.models.ngram.trie import ABSENT, ROOT, Trie, find_keys, probability
from psynorm.models.ngram.vocabulary import BOS, LOG10_ZERO, SPECIAL

_CHUNK = 1 << 21  # n-grams whose working arrays are held at once


def index_arpa(path: Path) -> tuple[list[str], Trie]:
    """Return the model's sorted words, without <unk>, <s> and </s>, and its trie."""
    levels = groupby(read_ngrams(path), key=lambda block: block[0])
    order, blocks = next(levels, (0, iter(())))
    if order != 1:
        raise ArpaError("it lists no 1-grams")
    unigrams = _numbered(pl.concat(ngrams for _, ngrams in blocks))
    words = pl.Enum(unigrams["word0"])
    keys = [np.array([ABSENT]), np.arange(len(unigrams))]
    log10s = [np.zeros(1, np.float32), unigrams["log10"].to_numpy()]
    backoffs = [np.zeros(1, np.float32), unigrams["backoff"].to_numpy()]
    for _, blocks in levels:
        key, log10, backoff = _level((ngrams for _, ngrams in blocks), words, keys)
        keys, log10s, backoffs = [*keys, key], [*log10s, log10], [*backoffs, backoff]
    level_ends = np.cumsum([len(key) for key in keys])
    trie = Trie(
        level_ends,
        key=_join(keys),
        log10=_join(log10s),
        backoff=_join(backoffs[:-1]),
        shorter=np.zeros(level_ends[-2], np.uint32 if level_ends[-2] < 2**32 else np.int64),
        entropy=np.zeros(level_ends[-2], np.float32),
    )
    _link_and_add_entropies(trie)
    return unigrams["word0"][len(SPECIAL) :].to_list(), trie


def _numbered(unigrams: pl.DataFrame) -> pl.DataFrame:
    """Order the unigrams as `Vocabulary` numbers them, adding any absent special word."""
    word = pl.col("word0")
    if len(repeated := unigrams.filter(word.is_duplicated())):
        raise ArpaError(f"it lists the word {spell(repeated)!r} twice")
    special = []
    for name in SPECIAL:
        spellings = (unigrams.filter(word == spelling) for spelling in (name, name.upper()))
        absent = pl.DataFrame([(LOG10_ZERO, name, 0.0)], unigrams.schema, orient="row")
        special.append(next(filter(len, spellings), absent))
    ordinary = unigrams.filter(~word.is_in([row["word0"].item() for row in special]))
    if ordinary.is_empty():
        raise ArpaError("it lists no words")
    return pl.concat([*special, ordinary.sort(word)])


def _level(
    blocks: Iterable[pl.DataFrame], words: pl.Enum, lower_keys: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the keys, log probabilities and back-offs of one order, sorted by key."""
    keys, log10s, backoffs = [], [], []
    for ngrams in blocks:
        keys.append(_keys(ngrams, words, lower_keys))
        log10s.append(ngrams["log10"].to_numpy())
        backoffs.append(ngrams["backoff"].to_numpy())
    key = _join(keys)
    order = np.argsort(key)
    key.sort()
    if (key[1:] == key[:-1]).any():
        raise ArpaError(f"it lists one of its {len(lower_keys)}-grams twice")
    return key, _join(log10s)[order], _join(backoffs)[order]


def _keys(ngrams: pl.DataFrame, words: pl.Enum, lower_keys: list[np.ndarray]) -> np.ndarray:
    numbers = ngrams.select(pl.col(pl.String).cast(words, strict=False).to_physical())
    if (unlisted := numbers.select(pl.any_horizontal(pl.all().is_null())).to_series()).any():
        raise ArpaError(f"{spell(ngrams.filter(unlisted))!r} has a word that is not a 1-gram")
    if numbers.width > len(lower_keys):
        raise ArpaError(f"it lists {numbers.width}-grams but no {numbers.width - 1}-grams")
    n_words, level_start = len(lower_keys[1]), 1
    key = numbers[:, 0].to_numpy().astype(np.int64)
    for n in range(1, numbers.width):
        context = key if n == 1 else find_keys(lower_keys[n], key)
        if (orphans := context == ABSENT).any():
            raise ArpaError(f"the context of {spell(ngrams.filter(orphans))!r} is not listed")
        key = (level_start + context) * n_words + numbers[:, n].to_numpy()
        level_start += len(lower_keys[n])
    return key


def _join(parts: list[np.ndarray]) -> np.ndarray:
    """Concatenate the arrays and empty the list, because they may be most of the memory in use."""
    whole = np.concatenate(parts)
    parts.clear()
    return whole


def _link_and_add_entropies(trie: Trie) -> None:
    """Fill in `shorter` and `entropy`, from the shortest contexts up.

    Let context h back off to g with weight b. A listed successor has probability p, where
    backing off would have given it r = b P(word | g). Then, leaving out <s>:

        mass(h)    = b mass(g)                      + sum of (p - r)
        entropy(h) = b entropy(g) - b ln(b) mass(g) + sum of (r ln r - p ln p)
    """
    mass = np.zeros(len(trie.entropy))
    starts = [ROOT, *trie.level_ends]
    for order in range(1, trie.order + 1):
        contexts = slice(starts[order - 1], starts[order])
        weight = probability(trie.backoff[contexts]) if order > 1 else np.zeros(1)
        shorter = trie.shorter[contexts]
        mass[contexts] = weight * mass[shorter]
        entropy = weight * trie.entropy[shorter] - _x_log_x(weight) * mass[shorter]
        for start in range(starts[order], starts[order + 1], _CHUNK):
            nodes = slice(start, min(start + _CHUNK, starts[order + 1]))
            context, word = np.divmod(trie.key[nodes], trie.n_words)
            backed_off, suffix = trie.step(trie.shorter[context], word)
            if 1 < order < trie.order:
                trie.shorter[nodes] = suffix
            context -= contexts.start
            p = probability(trie.log10[nodes]) * (word != BOS)
            r = weight[context] * probability(backed_off) * (word != BOS)
            owners, owner = slice(context[0], context[-1] + 1), context - context[0]
            mass[contexts][owners] += np.bincount(owner, p - r)
            entropy[owners] += np.bincount(owner, _x_log_x(r) - _x_log_x(p))
        trie.entropy[contexts] = entropy.clip(min=0)


def _x_log_x(x: np.ndarray) -> np.ndarray:
    return x * np.log(x, where=x > 0, out=np.zeros_like(x))
