"""Score with an ARPA model, however large, by giving KenLM only the n-grams that a batch meets.

KenLM parses a whole ARPA file each time that it loads one, and its Python build cannot save
the result. An excerpt loads in milliseconds and gives the same scores.
"""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from psynorm.models.ngram.backend import kenlm_scores, open_kenlm
from psynorm.models.ngram.trie import ABSENT, Trie
from psynorm.models.ngram.vocabulary import BOS, EOS, SPECIAL, UNK, Vocabulary


class ArpaBackend:
    def __init__(self, vocabulary: Vocabulary, trie: Trie) -> None:
        self.vocabulary, self.order, self._trie = vocabulary, trie.order, trie

    def log10_unigram(self, word: int) -> float:
        return float(self._trie.log10[word + 1])

    def score(self, stream: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        nodes = self._trie.nodes_along(stream)
        with tempfile.TemporaryDirectory(dir=_scratch_home()) as folder:
            path = Path(folder, "excerpt.arpa")
            path.write_bytes(_excerpt(self._trie, stream, nodes).encode())
            log10 = kenlm_scores(open_kenlm(path), stream, _spell)
        return log10, self._trie.entropy[self._trie.contexts_after(nodes)].astype(float)

    def mass(self, stream: np.ndarray, at: np.ndarray, ranges: np.ndarray) -> np.ndarray:
        return self._trie.mass(self._contexts(stream)[at - 1], *ranges.T)

    def distributions(self, streams: Sequence[Sequence[int]]) -> np.ndarray:
        last = np.cumsum([len(stream) for stream in streams]) - 1
        return self._trie.distributions(self._contexts(np.concatenate(streams))[last])

    def _contexts(self, stream: np.ndarray) -> np.ndarray:
        return self._trie.contexts_after(self._trie.nodes_along(stream))


def _scratch_home() -> str | None:
    """Choose a temporary folder that KenLM can open, or None for the usual one.

    On Windows KenLM needs an ASCII path, but the usual folder includes the user's name.
    """
    usable = os.name != "nt" or tempfile.gettempdir().isascii()
    return None if usable else os.environ.get("PUBLIC")


def _spell(word: int) -> str:
    """Name a word by its number, so that an excerpt is plain ASCII."""
    return SPECIAL[word] if UNK <= word <= EOS else str(word)


def _excerpt(trie: Trie, stream: np.ndarray, nodes: np.ndarray) -> str:
    """Write ARPA text that holds every n-gram that ends at a word of the stream.

    Pruning can keep "a b c" but drop its suffix "b c". KenLM allows only a few such gaps, so the
    missing suffixes are added here, with the probability that backing off gives them.
    """
    words = np.union1d(stream[stream > EOS], [UNK, BOS, EOS])
    names = np.array(list(map(_spell, words.tolist())), object)
    sections = [_lines(trie.log10[words + 1], names, _backoff(trie, words + 1))]
    # For each position in the stream: the line of its n-gram in the latest section, and that
    # n-gram's probability. Both are updated as n grows.
    place = last_word = np.searchsorted(words, stream)
    log10 = trie.log10[nodes[0]]
    ngrams = names
    for n in range(1, trie.order):
        at = np.flatnonzero(nodes[n:].max(axis=0) != ABSENT)
        backed_off = np.minimum(_backoff(trie, nodes[n - 1, at - 1]) + log10[at], 0)
        log10[at] = np.where(nodes[n, at] != ABSENT, trie.log10[nodes[n, at]], backed_off)
        keys, new_place = np.unique(place[at - 1] * len(words) + last_word[at], return_inverse=True)
        example = np.empty(len(keys), np.int64)
        example[new_place] = at
        ngrams = ngrams[keys // len(words)] + (" " + names)[keys % len(words)]
        sections.append(_lines(log10[example], ngrams, _backoff(trie, nodes[n, example])))
        place = np.zeros_like(place)
        place[at] = new_place
    if trie.order == 1:  # KenLM starts at bigrams
        sections.append([])
    counts = "".join(f"ngram {n}={len(lines)}\n" for n, lines in enumerate(sections, 1))
    body = "".join(f"\n\\{n}-grams:\n{''.join(lines)}" for n, lines in enumerate(sections, 1))
    return f"\\data\\\n{counts}{body}\n\\end\\\n"


def _backoff(trie: Trie, nodes: np.ndarray) -> np.ndarray:
    is_context = (nodes != ABSENT) & (nodes < len(trie.backoff))
    return np.where(is_context, trie.backoff[nodes * is_context], 0)


def _lines(log10: np.ndarray, ngrams: np.ndarray, backoff: np.ndarray) -> list[str]:
    # Nine digits give back every float32 exactly.
    rows = zip(log10.tolist(), ngrams.tolist(), backoff.tolist(), strict=True)
    return list(map("%.9g\t%s\t%.9g\n".__mod__, rows))
