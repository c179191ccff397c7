"""The review table: doubtful answers go out in it, and the user's decisions come back."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.sheets.grid import as_text

YES = ("yes", "y", "true", "1", "ok", "accept", "merge", "✓", "√", "是", "对", "合并", "同意")
NO = ("no", "n", "false", "0", "reject", "keep", "×", "否", "不", "不是", "不合并")
NEEDED = ("text", "answer", "suggestion", "decision")


class ReviewRow(NamedTuple):
    text: str  # the frame
    answer: str
    n: int
    suggestion: str
    reason: str
    decision: str = ""  # typed by the user: yes, no, or the answer to count it as
    counted_as: str = ""  # filled in once the decision has been accepted

    @property
    def decided_as(self) -> str:
        """The answer that `decision` says to count this one as; empty if there is no decision."""
        word = self.decision.lower().rstrip(".。")
        return self.suggestion if word in YES else self.answer if word in NO else self.decision


def review_table(rows: Iterable[ReviewRow]) -> pd.DataFrame:
    """Put the open questions first, and the commonest answers first among them."""
    ordered = sorted(rows, key=lambda row: (bool(row.counted_as), -row.n))
    types = dict.fromkeys(ReviewRow._fields, "str") | {"n": "int64"}
    return pd.DataFrame(ordered, columns=ReviewRow._fields).astype(types)


def decided_rows(table: pd.DataFrame, name: str, *, accept: bool) -> list[ReviewRow]:
    """Read the rows that hold a decision. With `accept`, what is typed comes into force."""
    if missing := [column for column in NEEDED if column not in table]:
        raise PsynormError(
            f"{name} is not a review table: it has no column {missing[0]}. Give --accept the "
            "output of psynorm responses in which you filled in the column decision."
        )
    rows = []
    for cells in table.to_dict("records"):
        text = {field: as_text(cells.get(field)).strip() for field in ReviewRow._fields}
        row = ReviewRow(n=0, **{field: cell for field, cell in text.items() if field != "n"})
        if accept:
            if row.decision and not (row.text and row.answer and row.decided_as):
                raise PsynormError(
                    f"{name}: the decision {row.decision!r} is in a row with no text, answer or "
                    "suggestion. Fill those in, or clear the decision."
                )
            row = row._replace(counted_as=row.decided_as)
        if row.decision or row.counted_as or accept:
            rows.append(row)
    return rows
