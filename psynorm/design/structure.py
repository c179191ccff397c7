"""What a design is: which rows are which item in which condition, and which are fillers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from unicodedata import normalize

import numpy as np
import pandas as pd

from psynorm.errors import PsynormError
from psynorm.scoring.tables import Tables
from psynorm.text.labels import FILLER, FILLER_GAP, PRACTICE

JOINER = "/"  # between the levels in a condition's name, as in match/high
MAX_CONDITIONS = 36

# Headers of columns that say where a row is shown, and not what it is.
LIST_HEADER = re.compile(
    r"(list|group|order|position|trial|version|block)[ _.]?(id|no|number)?"
    r"|列表|组别?|組別?|顺序|順序|版本",
    re.IGNORECASE,
)
_KIND_HEADER = re.compile("type|kind|exp|cond|categ|类型|類型|类别|類別|条件|條件|实验|實驗", re.I)


@dataclass(frozen=True, eq=False)
class Design:
    """`rows` has the index of the table, and the columns:

    item, condition  text; a row with no item is an item of its own
    role             experimental, filler or practice
    numbered         false for a row with no item
    unlabelled       true for a filler that nothing but an empty condition makes one
    stimulus         a number that rows share if they are one stimulus repeated across lists
    repeat           true for all but the first of those rows
    """

    rows: pd.DataFrame
    levels: pd.DataFrame  # a row a condition, in the order of the sheet; a column a factor

    @property
    def conditions(self) -> list[str]:
        return list(self.levels.index)

    @cached_property
    def experimental(self) -> pd.DataFrame:
        """The rows that count: no fillers, and each stimulus once."""
        return self.rows[(self.rows["role"] == "experimental") & ~self.rows["repeat"]]

    @cached_property
    def counts(self) -> pd.DataFrame:
        """How many stimuli each item (row) has in each condition (column)."""
        ones = pd.Series(1.0, self.experimental.index)
        return self._spread(ones, "sum").fillna(0).astype(int)

    @cached_property
    def families(self) -> list[list[str]]:
        """The sets of conditions that items run through: just one in a within-items design."""
        present = (self.counts > 0).to_numpy(float)
        shared = present.T @ present
        sizes = shared.diagonal()
        # A few item numbers in common are a slip of the pen, and do not join two conditions.
        linked = 2 * shared >= np.minimum.outer(sizes, sizes)
        reachable = np.linalg.matrix_power(linked, len(linked))
        groups = dict.fromkeys(tuple(self.levels.index[row]) for row in reachable)
        return [list(group) for group in groups]

    def counts_in(self, family: list[str]) -> pd.DataFrame:
        """`counts`, for one family and the items that it has."""
        counts = self.counts[family]
        return counts[counts.any(axis=1)]

    def by_item(self, values: pd.Series) -> pd.DataFrame:
        """A column of the table as items x conditions. Each stimulus counts once in its cell."""
        per_stimulus = values.groupby(self.rows["stimulus"]).transform("mean")
        return self._spread(per_stimulus[self.experimental.index], "mean")

    @cached_property
    def _cells(self) -> tuple[np.ndarray, pd.Index]:
        numbers, items = pd.factorize(self.experimental["item"])
        columns = self.levels.index.get_indexer(self.experimental["condition"])
        return numbers * len(self.levels) + columns, items

    def _spread(self, values: pd.Series, how: str) -> pd.DataFrame:
        cells, items = self._cells
        combined = values.groupby(cells).agg(how)
        grid = np.full((len(items), len(self.levels)), np.nan)
        grid.flat[combined.index] = combined
        return pd.DataFrame(grid, index=items.rename("item"), columns=self.levels.index)


def design_of(
    tables: Tables,
    item: str | None = None,
    by: Sequence[str] = (),
    fillers: pd.Series | None = None,
) -> Design:
    """The design of a scored sheet. `item` and `by` default to those that it was scored with."""
    item = item or tables.settings.get("item")
    by = by or tables.settings.get("by", ())
    return find_design(
        tables.sentences[tables.user_columns], item, by, fillers, stimulus_identity(tables)
    )


def stimulus_identity(tables: Tables) -> pd.DataFrame:
    """What two scored rows must share to be the same stimulus."""
    identity = tables.scores.filter(["scored_text", "target_start", "target_end"])
    context = tables.settings.get("context")
    if context in tables.user_columns:
        return identity.assign(context=as_text(tables.sentences[context]))
    return identity


def find_design(
    table: pd.DataFrame,
    item: str | None,
    by: Sequence[str],
    fillers: pd.Series | None = None,
    identity: pd.DataFrame | None = None,
) -> Design:
    """Read a design off a table. `fillers` is true for filler rows; None finds them."""
    own_item = "row " + pd.Series(table.index, table.index).astype(str)
    items = as_text(table[item]) if item else pd.Series("", table.index, dtype=str)
    factors = pd.DataFrame({name: _one_spelling(as_text(table[name]), items) for name in by})
    conditions = _condition_names(factors) if by else pd.Series("all", table.index)
    role, unlabelled = _roles(table, by, items.mask(items == "", own_item), conditions, fillers)

    if identity is None:
        identity = _plain_identity(table.drop(columns=list(by)), numbered=item is not None)
    keys = [items, conditions, role, *(column for _, column in identity.items())]
    stimulus = items.groupby(keys, sort=False, dropna=False).ngroup()
    numbered = items != ""
    items = items.where(numbered, own_item.groupby(stimulus).transform("first"))
    rows = pd.DataFrame({"item": items, "condition": conditions, "role": role})
    rows = rows.assign(numbered=numbered, unlabelled=unlabelled)
    rows = rows.assign(stimulus=stimulus, repeat=stimulus.duplicated())

    firsts = conditions[role == "experimental"].drop_duplicates()
    if len(firsts) > MAX_CONDITIONS:
        raise PsynormError(
            f"--by {','.join(by)} makes {len(firsts):,} conditions, and the limit is "
            f"{MAX_CONDITIONS}. Name the columns that hold the conditions."
        )
    return Design(rows, factors.reindex(firsts.index).set_axis(pd.Index(firsts, name="condition")))


def as_text(column: pd.Series) -> pd.Series:
    """Cells as labels: 1, 1.0 and " 1" are all "1", and an empty cell is ""."""
    codes, values = pd.factorize(column)
    labels = [
        str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
        for value in values.tolist()
    ]
    labels = [normalize("NFKC", label) if label.isdecimal() else label for label in labels]
    return pd.Series(np.array([*labels, ""], dtype=object)[codes], column.index, dtype=str)


def _one_spelling(levels: pd.Series, items: pd.Series) -> pd.Series:
    """High and high are one level, unless they could be two: in one item, or between items."""
    folded = levels.str.normalize("NFKC").str.lower()
    if folded.nunique() == levels.nunique():
        return levels
    cells = pd.DataFrame({"item": items, "folded": folded, "level": levels}).drop_duplicates()
    if cells.duplicated(["item", "folded"]).any() or not cells["item"].duplicated().any():
        return levels
    return levels.groupby(folded).transform(lambda spellings: spellings.value_counts().idxmax())


def _condition_names(factors: pd.DataFrame) -> pd.Series:
    first, *others = (column for _, column in factors.items())
    for column in others:
        first = first + JOINER + column
    return first.str.strip(JOINER)


def _roles(
    table: pd.DataFrame,
    by: Sequence[str],
    items: pd.Series,
    conditions: pd.Series,
    fillers: pd.Series | None,
) -> tuple[pd.Series, pd.Series]:
    """Each row's role, and whether it is a filler only for want of a condition."""
    kinds = [as_text(table[name]) for name in table if name in by or _KIND_HEADER.search(name)]
    kinds = [kind for kind in kinds if not _says(kind, FILLER_GAP).any()]

    def labelled(pattern: str) -> pd.Series:
        return reduce(or_, (_says(kind, pattern) for kind in kinds), pd.Series(False, table.index))

    practice, named, blank = labelled(PRACTICE), labelled(FILLER), conditions == ""
    if fillers is None:
        fillers = named | _stand_alone(items, conditions, ~(named | blank | practice))
    else:
        practice &= ~fillers & fillers.any()  # --fillers none leaves every row in
    role = pd.Series("experimental", table.index)
    role = role.mask(fillers | blank, "filler").mask(practice, "practice")
    return role, blank & ~(named | fillers | practice)


def _says(kind: pd.Series, pattern: str) -> pd.Series:
    matches = re.compile(pattern, re.IGNORECASE).fullmatch
    return kind.isin([label for label in kind.unique() if len(label) < 40 and matches(label)])


def _stand_alone(items: pd.Series, conditions: pd.Series, among: pd.Series) -> pd.Series:
    """Where items have several conditions, a condition that none of those has is for fillers."""
    items, held = items[among], conditions[among]
    crossed = held.groupby(items).transform("nunique") > 1
    if items[crossed].nunique() < 2:
        return pd.Series(False, conditions.index)
    return among & ~conditions.isin(held[crossed].unique())


def _plain_identity(table: pd.DataFrame, numbered: bool) -> pd.DataFrame:
    placing = [name for name in table if LIST_HEADER.fullmatch(name)]
    identity = table.drop(columns=placing)
    if numbered:
        return identity
    # With no items, equal rows are one stimulus only if there are lists, and a column of texts.
    texts = identity.drop_duplicates().select_dtypes(exclude="number")
    spelt_out = (texts.nunique() > max(len(texts) / 2, 4)).any()
    return identity if placing and spelt_out else table.index.to_frame()
