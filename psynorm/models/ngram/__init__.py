"""Word and character n-grams: KenLM's surprisal, and entropy in closed form.

model       loading, and the scoring of passages
tokens      passages -> a stream of the model's words
vocabulary  the words, and the splitting of those that it lacks
unseen      a probability for a common character that it lacks
arpa        ARPA text -> numbers
indexing    those numbers -> a trie with entropies
cache       that trie on disk, so that only the first use is slow
trie        look-ups in that trie
excerpt     the few n-grams that a batch needs, for KenLM to score
binary      KenLM's own format
"""

from psynorm.models.ngram.model import NgramModel, load_ngram

__all__ = ["NgramModel", "load_ngram"]
