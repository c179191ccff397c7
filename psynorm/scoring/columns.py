"""The one table of output columns. The about sheet and docs/columns.md are made from it.

In a name, M stands for a model's label and U for the unit.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Column(NamedTuple):
    name: str
    tables: str
    unit: str
    meaning: str


_ALL = "sentences words regions tokens"
# fmt: off
COLUMNS = tuple(Column(*row) for row in (
    ("row", _ALL, "", "The row's number in your sheet; from 1 for a DataFrame or a list"),
    ("sentence_index", _ALL, "", "The stimulus's number, from 1. It joins the tables"),
    ("scored_text", "sentences", "", "The text, tidied, without marks or context"),
    ("typed_text", "sentences regions", "",
     "The text as typed, without marks; present only if tidying changed some row"),
    ("words", "sentences", "", "The words, with spaces between them"),
    ("word_index", "words", "", "The word's number in its sentence, from 1"),
    ("word", "words", "", "The word as it stands in scored_text"),
    ("model", "tokens", "", "The model's label"),
    ("token", "tokens", "", "The text that the token covers. The end token comes last"),
    ("start", "words tokens", "characters", "Where it starts in scored_text, from 0"),
    ("end", "words tokens", "characters", "Where it ends: the first character past it"),
    ("pos", "sentences words", "", "Part of speech, in the segmenter's tag set"),
    ("region", "words regions", "", "The region's column name, or its number from 1"),
    ("text", "regions", "", "Its text"),
    ("target_offset", "words", "words", "0 in the target, -1 just before it, 1 just after it"),
    ("is_punct", "words", "", "Whether it has no letter, hanzi or digit"),
    ("n_words", "sentences regions", "words", "Its words, less punctuation"),
    ("n_chars", "sentences words", "characters",
     "Its length, less spaces and the punctuation around words"),
    ("strokes", "words", "strokes", "Total strokes of the hanzi as typed"),
    ("pinyin", "words", "", "Pinyin with tones; a lone character gets its commonest reading"),
    ("zipf", "words", "Zipf", "log10 of its frequency per billion words; empty if unattested"),
    ("wiki_zipf", "words", "Zipf", "The same, from the raw counts of the word n-gram's corpus"),
    ("char_zipf", "words", "Zipf", "Mean Zipf frequency of its characters (--frequency)"),
    ("mean_zipf", "sentences", "Zipf", "Mean zipf of its words"),
    ("M_surprisal_U", "sentences words regions", "U",
     "-log P(it | everything before it): the sum over its tokens, punctuation included"),
    ("M_mean_surprisal_U", "sentences", "U", "Mean surprisal of its words, less punctuation"),
    ("M_onset_surprisal_U", "words", "U", "Surprisal of its first token"),
    ("M_bounded_surprisal_U", "words regions", "U",
     "Surprisal with the probability of a word boundary moved from its start to its end"),
    ("M_entropy_U", "words regions", "U", "Entropy of the next-token distribution just before it"),
    ("M_mean_entropy_U", "sentences", "U", "Mean entropy before its words, less punctuation"),
    ("M_entropy_drop_U", "words", "U", "Entropy before it minus entropy after it, signed"),
    ("M_perplexity", "sentences", "", "exp of the mean surprisal a token, in nats"),
    ("M_pseudo_surprisal_U", "sentences words regions", "U",
     "A masked model's -log P(it | the text on both sides), with the rest of the word masked"),
    ("M_mean_pseudo_surprisal_U", "sentences", "U", "Mean pseudo-surprisal of its words"),
    ("surprisal_U", "tokens", "U", "-log P(the token | everything before it)"),
    ("entropy_U", "tokens", "U", "Entropy of the distribution just before the token"),
    ("pseudo_surprisal_U", "tokens", "U", "A masked model's value for the token"),
    ("M_similarity", "words", "cosine",
     "Cosine with the mean vector of the content words before it, context included"),
    ("M_pair_similarity", "sentences", "cosine", "Cosine of the two --pair columns"),
    ("M_p_CLASS", "sentences", "probability", "A classifier's probability of each class"),
    ("M_predictions", "", "", "The likeliest words in its place, with their probabilities"),
    ("M_covered", "", "probability", "The probability of all the words searched, in its place"),
    ("M_constraint", "", "probability", "The probability of the likeliest word in its place"),
    ("M_word_entropy_U", "", "U", "Entropy over whole next words, in its place"),
    ("flags", "sentences words", "", "What to know about a model's values here, as model:flag"),
))
# fmt: on

PLACES = {
    "target_": "Of the target",
    "pre1_": "Of the region or word before the target",
    "spill1_": "Of the region or word after the target",
    "spill2_": "Of the second region or word after the target",
}


def explain(names: Iterable[str], labels: Iterable[str], unit: str) -> dict[str, str]:
    """The meaning of each of a run's columns. Any that is not ours is a norm."""
    label = "|".join(map(re.escape, labels)) or "$^"
    patterns = [
        (re.compile(c.name.replace("CLASS", ".+").replace("U", unit).replace("M", f"({label})")), c)
        for c in COLUMNS
    ]

    def meaning(name: str) -> str:
        if column := next((c for pattern, c in patterns if pattern.fullmatch(name)), None):
            in_unit = f" ({column.unit.replace('U', unit)})" if column.unit else ""
            return column.meaning + in_unit
        if place := next((place for place in PLACES if name.startswith(place)), None):
            return f"{PLACES[place]}. {meaning(name.removeprefix(place))}"
        return "From the --norms file"

    return {name: meaning(name) for name in names}
