"""Read the design off the user's own columns. Every command gets its design from `find_design`."""

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.tables import ITEM_VERSION, Tables
from psynorm.design.roles import labelled_roles, stand_alone
from psynorm.design.structure import (
    JOINER,
    Design,
    DesignColumns,
    as_text,
    read_texts,
    stimulus_identity,
)
from psynorm.design.versions import (
    consecutive_items,
    likeness_within,
    names_less_conditions,
    version_labels,
)
from psynorm.text.headers import (
    is_kind_header,
    is_list_header,
)
from psynorm.text.likeness import Likeness

MAX_CONDITIONS = 36  # in one experiment
MAX_EXPERIMENTS = 100


def design_of(
    tables: Tables, columns: DesignColumns | None = None, fillers: pd.Series | None = None
) -> Design:
    """Find the design of a scored sheet. `columns` default to those that it was scored with."""
    recorded = DesignColumns.of(tables.settings)
    columns = columns or recorded
    counted = tables.scores.get(ITEM_VERSION) if columns.item_rows == recorded.item_rows else None
    table = tables.sentences[tables.user_columns]
    return find_design(table, columns, fillers, stimulus_identity(tables), counted)


def find_design(
    table: pd.DataFrame,
    columns: DesignColumns,
    fillers: pd.Series | None = None,
    identity: pd.DataFrame | None = None,
    counted: pd.Series | None = None,
) -> Design:
    """Read a design off a table with one row a stimulus.

    fillers   true for the filler rows; None finds them
    identity  what two rows must share to be one stimulus, as `stimulus_identity` gives it
    counted   each row's `item_version`, if --item-rows has been counted before
    """
    if columns.item and columns.item[-1] in columns.by:
        raise PsynormError(
            f"{columns.item[-1]} cannot be both --item and --by. Name another column."
        )
    texts = pd.Series("", table.index) if identity is None else read_texts(identity)
    kinds = [
        as_text(table[name])
        for name in table
        if name in columns.by or (is_kind_header(name) and name not in columns.stimulus)
    ]
    rows = _experiments_and_items(table, columns).assign(text=texts)
    rows["role"] = labelled_roles(kinds, texts, fillers)
    within = rows["experiment"] + JOINER + rows["item"]
    factors = pd.DataFrame(
        {name: _one_spelling(as_text(table[name]), within) for name in columns.by}, table.index
    )
    if columns.item_rows:
        rows, factors = _with_consecutive_items(rows, factors, columns.item_rows, counted)
    naming, factors = _names_and_factors(factors, rows["role"] == "experimental")
    rows["condition"] = _joined(naming) if len(naming.columns) else "all"
    rows["unlabelled"] = (rows["condition"] == "") & (rows["role"] == "experimental")
    rows.loc[rows["unlabelled"], "role"] = "filler"

    if identity is None:
        identity = _plain_identity(table.drop(columns=list(columns.by)), columns.has_items)
    keys = [rows[name] for name in ("experiment", "item", "condition", "role")]
    if rows.duplicated([key.name for key in keys]).any():  # if not, spare a wide table's columns
        keys += [column for _, column in identity.items()]
    rows["stimulus"] = rows.groupby(keys, sort=False, dropna=False).ngroup()
    rows["repeat"] = rows["stimulus"].duplicated()
    rows["numbered"] = rows["item"] != ""
    rows["item"] = _item_names(rows, factors)
    if fillers is None:
        rows.loc[stand_alone(rows[rows["role"] == "experimental"]), "role"] = "filler"
    return _named_in_full(rows, factors, columns, identity)


def _experiments_and_items(table: pd.DataFrame, columns: DesignColumns) -> pd.DataFrame:
    """Give each row its experiment and its item, as text.

    The last --item column numbers the items, and any columns before it name the experiment.
    """
    rows = pd.DataFrame({"experiment": "", "item": ""}, table.index, dtype=str)
    if not columns.item:
        return rows
    labels = pd.DataFrame({name: as_text(table[name]) for name in columns.item})
    if columns.item_rows:  # the rows' order numbers the items
        return rows.assign(experiment=_one_spelling(_joined(labels), None))
    numbers = labels[columns.item[-1]]
    # A column that is in --by too is a factor between items, within one experiment.
    leading = [name for name in columns.item[:-1] if name not in columns.by]
    if leading:
        experiments = _one_spelling(_joined(labels[leading]), None)
        # If each "experiment" has one item, as with --item prime,target, the columns together
        # only name the item.
        if numbers.groupby(experiments).nunique().median() > 1:
            rows["experiment"], labels = experiments, labels.drop(columns=leading)
    return rows.assign(item=_joined(labels).where(numbers != "", ""))


def _with_consecutive_items(
    rows: pd.DataFrame, factors: pd.DataFrame, size: int, counted: pd.Series | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Number the items for --item-rows, and return the new rows and factors.

    If no column holds the conditions, the first row of each item is condition 1, and so on.
    """
    experimental = rows["role"] == "experimental"
    if len(factors.columns):
        experimental &= _joined(factors) != ""
    counted = pd.Series(counted, rows.index, dtype="str")[experimental]
    numbers = consecutive_items(counted, size)
    found = numbers.reindex(rows.index, fill_value="")
    rows = rows.assign(item=found["item"], **{ITEM_VERSION: version_labels(numbers)})
    return rows, factors if len(factors.columns) else found[["version"]]


def _names_and_factors(
    labels: pd.DataFrame, experimental: pd.Series
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split the --by columns into those that name the conditions, and those that are factors.

    Usually every column is both. But in `--by condition,factor1,factor2`, `condition` has one
    label for each combination of the columns after it. It names the conditions, and is no factor.
    """
    combinations = labels[experimental].drop_duplicates()
    for at, name in enumerate(labels.columns[:-2]):
        own = combinations.iloc[:, at:].drop_duplicates()
        if own[name].is_unique and not own.iloc[:, 1:].duplicated().any():
            return labels.iloc[:, : at + 1], labels.drop(columns=name)
    return labels, labels


def _item_names(rows: pd.DataFrame, factors: pd.DataFrame) -> pd.Series:
    """Name each row's item. A row with no item number is an item of its own, such as "row 7".

    Versions that are named after their conditions, such as RED1 and FULL1, both become item 1.
    """
    own = "row " + pd.Series(rows.index, rows.index).astype(str)
    names = rows["item"].where(rows["numbered"], own.groupby(rows["stimulus"]).transform("first"))
    experimental = rows[(rows["role"] == "experimental") & rows["numbered"]]
    bare = names_less_conditions(experimental, factors)
    if bare is not None:
        renamed = experimental.assign(item=bare)[~experimental["repeat"]]
        if likeness_within(renamed, ["experiment", "item"]) == Likeness.VERSIONS:
            names[bare.index] = bare
    return names


def _named_in_full(
    rows: pd.DataFrame, factors: pd.DataFrame, columns: DesignColumns, identity: pd.DataFrame
) -> Design:
    """Finish the design. With several experiments, item 3 of npi becomes npi/3."""
    experimental = rows["role"] == "experimental"
    experiments = rows["experiment"][experimental]
    conditions = rows["condition"][experimental].groupby(experiments).nunique()
    if len(conditions) > MAX_EXPERIMENTS:
        raise PsynormError(
            f"--item {','.join(columns.item)} makes {len(conditions):,} experiments, and the limit "
            f"is {MAX_EXPERIMENTS}. Put the experiment's column first, and the item's last."
        )
    if conditions.max() > MAX_CONDITIONS:
        raise PsynormError(
            f"--by {','.join(columns.by)} makes {conditions.max():,} conditions, and the limit is "
            f"{MAX_CONDITIONS}. Name the columns that hold the conditions."
        )
    typed = rows["condition"].copy()
    if len(conditions) > 1:
        rows["item"] = _joined(rows[["experiment", "item"]])
        rows.loc[experimental, "condition"] = _joined(rows[["experiment", "condition"]])
    firsts = rows["condition"][experimental].drop_duplicates()
    levels = factors.loc[firsts.index].set_axis(pd.Index(firsts, name="condition"))
    typed_names = dict(zip(firsts, typed[firsts.index], strict=True))
    return Design(rows, levels, columns, identity, typed_names)


def _one_spelling(levels: pd.Series, items: pd.Series | None) -> pd.Series:
    """Merge levels that differ only in case or width, such as High and high.

    They stay apart if one item has both, or if no item has several rows: then they may be two
    conditions.
    """
    folded = levels.str.normalize("NFKC").str.lower()
    if folded.nunique() == levels.nunique():
        return levels
    if items is not None:
        cells = pd.DataFrame({"item": items, "folded": folded, "level": levels}).drop_duplicates()
        if cells.duplicated(["item", "folded"]).any() or not cells["item"].duplicated().any():
            return levels
    return levels.groupby(folded).transform(lambda spellings: spellings.value_counts().idxmax())


def _joined(labels: pd.DataFrame) -> pd.Series:
    first, *others = (column for _, column in labels.items())
    for column in others:
        first = first + JOINER + column
    return first.str.strip(JOINER)


def _plain_identity(table: pd.DataFrame, numbered: bool) -> pd.DataFrame:
    """Return what two rows of a table with no sentences must share to be one stimulus."""
    list_columns = [name for name in table if is_list_header(name)]
    identity = table.drop(columns=list_columns)
    if numbered:
        return identity
    # Without items, equal rows may be different stimuli that happen to have the same values.
    # They count as one only if the table has a list column, and a column of words or sentences.
    texts = identity.drop_duplicates().select_dtypes(exclude="number")
    has_texts = (texts.nunique() > max(len(texts) / 2, 4)).any()
    return identity if list_columns and has_texts else table.index.to_frame()
