"""From a column of texts and a column of labels to the examples that a classifier learns from."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.models.classifier import prepare_text
from psynorm.text.script import main_script
from psynorm.training.options import BiLstmOptions

FEWEST_TEXTS = 4  # of each class
MOST_CLASSES = 200
_STRAY_SCRIPT_SHARE = 0.05
_MISSING = r"NA|NaN|nan|#N/A|#[A-Z/0]+[!?]"  # as R, pandas and Excel write an empty cell
_WHOLE_NUMBER = re.compile(r"\+?(-?\d+)(?:[.,]0+)?")


class LabelledTexts:
    """The rows that can be learnt from, and those that cannot, each with the reason.

    A text is used once, however it was typed: a copy on each side of the split would make the
    validation figures too good.
    """

    def __init__(self, texts: pd.Series, labels: pd.Series) -> None:
        self._label_column = labels.name
        typed = texts.astype("str").fillna("")
        shares = typed.map(main_script).value_counts(normalize=True)
        if shares.empty:
            raise PsynormError(f"The column {texts.name} holds no words. Check --text.")
        self.scripts: list[str] = list(shares.index[shares >= _STRAY_SCRIPT_SHARE])
        rows = pd.DataFrame({"text": typed, "label": _unify(labels)}).reset_index(names="row")
        self.rows = rows.assign(prepared=[prepare_text(text, self.scripts) for text in typed])
        self.left_out = rows.iloc[:0].assign(reason="")
        self.leave_out(self.rows["text"].str.strip() == "", "no text")
        self.leave_out(self.rows["label"] == "", "no label")
        self.leave_out(self.rows["prepared"] == "", "no words in the script of the others")
        self.leave_out(_outvoted(self.rows), "the same text has another label")
        self.leave_out(_sameness(self.rows).duplicated(), "a repeat of an earlier row")
        self.classes()

    def leave_out(self, which: pd.Series | np.ndarray, reason: str) -> None:
        gone = self.rows[which].drop(columns="prepared").assign(reason=reason)
        self.left_out = pd.concat([self.left_out, gone]).sort_index()
        self.rows = self.rows[~which]

    def classes(self) -> list[str]:
        """Return the sorted class names. A very rare label is refused, as it is usually a typo."""
        counts = self.rows["label"].value_counts()
        if not 2 <= len(counts) <= MOST_CLASSES:
            raise PsynormError(
                f"The texts have {len(counts):,} different label(s) in the column "
                f"{self._label_column}. Give --label a column of 2 to {MOST_CLASSES} classes."
            )
        if counts.iloc[-1] < FEWEST_TEXTS:
            rows = self.rows.loc[self.rows["label"] == counts.index[-1], "row"]
            raise PsynormError(
                f"The label {counts.index[-1][:40]!r} in the column {self._label_column} has too "
                f"few distinct texts (row {', '.join(map(str, rows))}). Correct it, or give each "
                f"class at least {FEWEST_TEXTS}; put ratings into bands first."
            )
        return sorted(counts.index)

    def choose_validation(self, settings: BiLstmOptions) -> np.ndarray:
        """Mark the texts held out for validation: a share of each class, and at least one."""
        random = np.random.default_rng(settings.seed)
        held = np.zeros(len(self.rows), bool)
        for name in self.classes():
            members = np.flatnonzero(self.rows["label"] == name)
            size = max(1, round(len(members) * settings.validation))
            held[random.choice(members, size, replace=False)] = True
        return held


def _unify(labels: pd.Series) -> pd.Series:
    """`Good` and `good `, or `1` and `1.0`, are one class, under its commonest spelling."""
    typed = labels.astype("str").fillna("").str.normalize("NFKC").str.strip()
    typed = typed.mask(typed.str.fullmatch(_MISSING), "")
    spellings: dict[str, str] = {}
    unified = {}
    for label, _ in Counter(typed).most_common():
        plain = number[1] if (number := _WHOLE_NUMBER.fullmatch(label)) else label
        unified[label] = spellings.setdefault(plain.casefold(), plain)
    return typed.map(unified)


def _sameness(rows: pd.DataFrame) -> pd.Series:
    return rows["prepared"].str.lower().str.rstrip("。.")


def _outvoted(rows: pd.DataFrame) -> pd.Series:
    """Mark the rows whose label is not the majority label among copies of the same text."""
    text = _sameness(rows)
    copies = rows.groupby(text)["row"].transform("size")
    return rows.groupby([text, "label"])["row"].transform("size") <= copies / 2
