"""Word and character n-grams: KenLM's surprisal, and entropy in closed form.

model       loads a model and scores passages
tokens      turns passages into a stream of word numbers
vocabulary  numbers the words, and splits a word that the model lacks into pieces
unseen      gives a probability to a common character that the model lacks
arpa        parses ARPA text
indexing    builds a trie of the n-grams, with the entropy after each context
cache       keeps that trie on disk, so that only the first use is slow
trie        looks n-grams up in that trie
excerpt     scores with an ARPA model, by giving KenLM only the n-grams that a batch needs
binary      scores with a model in KenLM's binary format
"""

from psynorm.models.ngram.model import NgramModel, load_ngram

__all__ = ["NgramModel", "load_ngram"]
