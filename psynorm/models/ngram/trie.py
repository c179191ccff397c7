"""Every n-gram of a model in a few flat arrays, which are mapped from disk rather than read."""

from dataclasses import dataclass

import numpy as np

from psynorm.core.ragged import expand
from psynorm.models.ngram.vocabulary import BOS, NO_WORD

ROOT = 0  # the empty context
ABSENT = -1


@dataclass
class Trie:
    """Each node is an n-gram: first the empty context, then the unigrams, bigrams and so on.

    A node's key is `context node * n_words + last word`. Keys ascend, so a look-up is a binary
    search, and the n-grams that share a context lie together.
    """

    level_ends: np.ndarray  # one past the last node of each order, from the root's
    key: np.ndarray
    log10: np.ndarray
    # These three omit the highest order, whose n-grams are never contexts.
    backoff: np.ndarray  # log10
    shorter: np.ndarray  # the node of the longest listed proper suffix
    entropy: np.ndarray  # of the next word, in nats

    @property
    def order(self) -> int:
        return len(self.level_ends) - 1

    @property
    def n_words(self) -> int:
        return int(self.level_ends[1]) - 1

    def child(self, contexts: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Return the node of each context followed by its word, or ABSENT."""
        return find_keys(self.key, contexts.astype(np.int64) * self.n_words + words)

    def nodes_along(self, stream: np.ndarray) -> np.ndarray:
        """Return a table whose cell [n - 1, i] is the n-gram that ends at word i, or ABSENT."""
        nodes = np.full((self.order, len(stream)), ABSENT)
        nodes[0] = np.where(stream == NO_WORD, ABSENT, stream + 1)
        continues = np.flatnonzero((stream != BOS) & (stream != NO_WORD))
        for n in range(1, self.order):
            at = continues[nodes[n - 1, continues - 1] != ABSENT]
            nodes[n, at] = self.child(nodes[n - 1, at - 1], stream[at])
        return nodes

    def contexts_after(self, nodes: np.ndarray) -> np.ndarray:
        """Return the longest context that the model has after each word, given `nodes_along`."""
        return nodes[:-1].max(axis=0, initial=ROOT)

    def step(self, contexts: np.ndarray, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return log10 P(word | context) by the back-off rule, and the n-gram that supplied it."""
        contexts = contexts.astype(np.int64)
        log10, nodes = np.zeros(len(words)), words.astype(np.int64) + 1
        pending = np.flatnonzero(contexts != ROOT)
        while pending.size:
            found = self.child(contexts[pending], words[pending])
            listed = found != ABSENT
            nodes[pending[listed]] = found[listed]
            pending = pending[~listed]
            log10[pending] += self.backoff[contexts[pending]]
            contexts[pending] = self.shorter[contexts[pending]]
            pending = pending[contexts[pending] != ROOT]
        return log10 + self.log10[nodes], nodes

    def mass(self, contexts: np.ndarray, first: np.ndarray, stop: np.ndarray) -> np.ndarray:
        """Return the total probability of the words numbered `first` to `stop` after each context.

        Words that are listed after the context are summed directly. The rest get the back-off
        weight times their total after the shorter context, so they need not be visited.
        """
        questions, asked = np.unique([contexts, first, stop], axis=1, return_inverse=True)
        contexts, first, stop = questions
        low, high = np.searchsorted(self.key, contexts * self.n_words + [first, stop])
        owner, nodes = np.repeat(np.arange(len(low)), high - low), expand(low, high)
        total = np.bincount(owner, probability(self.log10[nodes]), len(contexts)).astype(float)
        if (longer := contexts != ROOT).any():
            shorter = self.shorter[contexts].astype(np.int64)
            owner, nodes = owner[longer[owner]], nodes[longer[owner]]
            backed_off, _ = self.step(shorter[owner], self.key[nodes] % self.n_words)
            listed = np.bincount(owner, probability(backed_off), len(contexts))[longer]
            unlisted = self.mass(shorter[longer], first[longer], stop[longer]) - listed
            total[longer] += probability(self.backoff[contexts[longer]]) * unlisted.clip(min=0)
        return total[asked]

    def distributions(self, contexts: np.ndarray) -> np.ndarray:
        """Return the probability of every word after each context."""
        contexts, asked = np.unique(contexts.astype(np.int64), return_inverse=True)
        if (contexts == ROOT).all():
            probabilities = np.zeros((len(contexts), self.n_words))
        else:
            probabilities = self.distributions(self.shorter[contexts])
            probabilities *= probability(self.backoff[contexts])[:, None]
        low, high = np.searchsorted(self.key, np.array([contexts, contexts + 1]) * self.n_words)
        owner, nodes = np.repeat(np.arange(len(low)), high - low), expand(low, high)
        probabilities[owner, self.key[nodes] % self.n_words] = probability(self.log10[nodes])
        probabilities[:, BOS] = 0
        return probabilities[asked]


def find_keys(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Return the index of each wanted key in the sorted `keys`, or ABSENT."""
    # Sorted queries read nearby memory one after another, which is several times as fast.
    order = np.argsort(wanted)
    ascending = wanted[order]
    at = np.searchsorted(keys, ascending).clip(max=len(keys) - 1)
    found = np.empty(len(wanted), np.int64)
    found[order] = np.where(keys[at] == ascending, at, ABSENT)
    return found


def probability(log10: np.ndarray) -> np.ndarray:
    return np.exp(log10.astype(np.float64) * np.log(10))
