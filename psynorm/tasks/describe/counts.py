"""Word and n-gram counts, overall and by condition."""

import numpy as np
import pandas as pd

from psynorm.tasks.describe.terms import Terms

ALL = "(all)"


def word_counts(terms: Terms, conditions: pd.Categorical, wanted: np.ndarray) -> pd.DataFrame:
    """The terms marked in `wanted`, commonest first."""
    starts = np.flatnonzero(wanted[terms.code])
    return _count(terms, starts, 1, conditions, min_count=1).rename(columns={"ngram": "word"})


def ngram_counts(
    terms: Terms, conditions: pd.Categorical, longest: int, min_count: int
) -> pd.DataFrame:
    """Runs of 2 to `longest` adjacent words, of which at least one is not a stop word.

    Stop words stay in place, so every n-gram really occurs. None crosses punctuation.
    """
    is_word, is_content = terms.is_word[terms.code], terms.is_content[terms.code]
    starts = np.flatnonzero(is_word)
    has_content = is_content[starts]
    tables = []
    for n in range(2, longest + 1):
        last = np.minimum(starts + n - 1, len(is_word) - 1)
        fits = (last - starts == n - 1) & (terms.sentence[last] == terms.sentence[starts])
        fits &= is_word[last]
        starts, has_content = starts[fits], (has_content | is_content[last])[fits]
        table = _count(terms, starts[has_content], n, conditions, min_count)
        table.insert(0, "n", n)
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def summary(terms: Terms, conditions: pd.Categorical) -> pd.DataFrame:
    """The size and variety of the whole set, then of each condition. Stop words count here."""
    groups = {ALL: np.ones(terms.n_sentences, bool)}
    groups |= {name: conditions == name for name in conditions.categories}
    has_text = np.bincount(terms.sentence, minlength=terms.n_sentences) > 0
    rows = []
    for name, members in groups.items():
        codes = terms.code[members[terms.sentence] & terms.is_word[terms.code]]
        rows.append(
            {
                "condition": name,
                "n_sentences": (members & has_text).sum(),
                "n_tokens": len(codes),
                "n_types": np.count_nonzero(np.bincount(codes)),
                "n_content_tokens": terms.is_content[codes].sum(),
            }
        )
    table = pd.DataFrame(rows)
    return table.assign(
        mean_length=table["n_tokens"] / table["n_sentences"],
        type_token_ratio=table["n_types"] / table["n_tokens"],
    )


def _count(
    terms: Terms, starts: np.ndarray, n: int, conditions: pd.Categorical, min_count: int
) -> pd.DataFrame:
    """Count the runs of `n` tokens at `starts`. Ties keep the order of first appearance."""
    gram = np.zeros(len(starts), np.int64)
    for step in range(n):
        gram = pd.factorize(gram * len(terms.spelling) + terms.code[starts + step])[0]
    _, first, count = np.unique(gram, return_index=True, return_counts=True)
    order = np.argsort(-count, kind="stable")[: np.count_nonzero(count >= min_count)]
    sentence = terms.sentence[starts]

    def tally(grams: np.ndarray) -> np.ndarray:
        return np.bincount(grams, minlength=len(count))[order].astype(np.int32)

    parts = [terms.spelling[terms.code[starts[first[order]] + step]] for step in range(n)]
    columns = {
        "ngram": pd.array(list(map(" ".join, zip(*parts, strict=True))), dtype="str"),
        "count": tally(gram),
        "n_sentences": tally(pd.unique(gram * terms.n_sentences + sentence) // terms.n_sentences),
    }
    condition = conditions.codes[sentence]
    for code, name in enumerate(conditions.categories):
        columns[f"count_{name}"] = tally(gram[condition == code])
    return pd.DataFrame(columns)
