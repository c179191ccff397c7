"""What a model expects next, as tokens and as whole words, to set beside a cloze task.

tables      start here: predictions for a list of texts, and their columns
readers     a neural model or an n-gram as a source of next-token probabilities
words       the three ways from a model's tokens to words
spelling    where a word ends, in a language with spaces and in one without
search      the beam search that joins tokens into words
"""
