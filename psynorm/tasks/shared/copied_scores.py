"""Notice old scores in a sheet that was copied out of its normed file, and then edited."""

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.measures.names import looks_like_ours


def refuse_outdated_scores(table: pd.DataFrame, name: str) -> None:
    """Refuse a plain table in which a sentence is no longer the `scored_text` beside it.

    With no `about` to say which column was scored, we take the one that agrees in most rows.
    """
    if "scored_text" not in table or "sentence_index" not in table:
        return
    scored = _letters(table["scored_text"])
    theirs = [column for column in table if not looks_like_ours(str(column))]
    # A row with an empty cell there is a heading or a summary, and not a stimulus.
    texts = (letters[letters != ""] for letters in map(_letters, map(table.get, theirs)))
    agreements = (letters == scored[letters.index] for letters in texts)
    agrees = max(agreements, key=pd.Series.sum, default=pd.Series(dtype=bool))
    edited = agrees.index[~agrees & (scored[agrees.index] != "")]
    if len(edited) and 2 * agrees.sum() >= len(table):
        raise PsynormError(
            f"{name}, row {edited[0]} has been edited since it was scored, so its scores are "
            "those of another text. Score it again."
        )


def _letters(cells: pd.Series) -> pd.Series:
    """Leave out what scoring may change or remove: marks, spaces and punctuation."""
    texts = cells.astype("str").fillna("").str.normalize("NFKC")
    return texts.map(lambda text: "".join(filter(str.isalnum, text)))
