"""Put a sheet's scores beside the user's own columns, with its problems and its about table."""

from dataclasses import replace

import numpy as np
import pandas as pd

from psynorm.core.columns import CHARACTERS, Column, by_name
from psynorm.core.errors import PsynormError
from psynorm.core.tables import ITEM_VERSION, KEY, Frames, beside, with_labels
from psynorm.design.build import find_design
from psynorm.design.structure import DesignColumns
from psynorm.measures.arrangement import arranged
from psynorm.measures.similarity import pair_similarity
from psynorm.scoring.about import about_table
from psynorm.scoring.characters import without_spare_characters
from psynorm.scoring.measure import Columns
from psynorm.scoring.scores import Scores
from psynorm.scoring.toolkit import Toolkit
from psynorm.sheets import StimulusTable
from psynorm.tasks.score.also import also_columns
from psynorm.tasks.score.problems import scoring_problems
from psynorm.tasks.shared.human_norms import with_earlier_norms
from psynorm.tasks.shared.plan import ScoringPlan
from psynorm.tasks.shared.result import Result
from psynorm.tasks.shared.sheet_problems import all_problems
from psynorm.text.typography import tidy


def assemble(
    table: StimulusTable, scores: Scores, toolkit: Toolkit, options: ScoringPlan
) -> Result:
    """`scores` are those of `table.stimuli`, in order."""
    rows = np.array(table.rows, np.int64)
    keys = table.layout.label_columns
    scores = _without_needless_typed_text(table, scores)
    previews = table.frame[list(table.layout.also)]
    of_previews, unscored = also_columns(previews, table.stimuli, scores, toolkit, options.run)
    ours, columns = _sentence_columns(table, scores, toolkit, of_previews)
    ours = ours.drop(columns=KEY).assign(row=rows, **{KEY: ours[KEY] + 1})
    ours = ours[[column.name for column in arranged(columns[name] for name in ours)]]
    if table.layout.item_rows:
        ours.insert(len(ours.columns) - 2, ITEM_VERSION, _item_versions(table, ours))
        columns |= by_name([Column(ITEM_VERSION)])
    parts = {
        name: _with_keys(scores.tables[name], rows, table.frame[[] if name == "tokens" else keys])
        for name in ("words", CHARACTERS, "regions", "tokens")
        if name in scores.tables
    }
    if table.layout.word:
        for part in (parts[name] for name in ("words", CHARACTERS) if name in parts):
            part["row"] = table.word_rows(part[KEY].to_numpy(), part["start"].to_numpy())
    settings = options.models.settings() | options.run.settings() | table.layout.settings()
    settings |= {"item": ""} if table.asked.item == ("none",) else {}
    settings |= {"by": []} if table.asked.by == ("none",) else {}
    named = [*ours, *(column for name in parts for column in scores.tables[name])]
    columns = {name: columns[name] for name in named}
    about = about_table(toolkit, options.run, settings, columns.values())
    frames = {"sentences": beside(table.frame, ours), **parts}
    result = Result(
        Frames(frames | {"problems": pd.DataFrame(), "about": about}),
        user_columns=list(table.frame.columns),
        settings=settings,
        vectors={label: each.values for label, each in scores.vectors.items()},
        columns=columns,
        source=table,
    )
    found = scoring_problems(scores, unscored, toolkit, table.frame[list(table.layout.by)])
    result.problems = all_problems(table, result, found)
    result = with_earlier_norms(result, table)
    result.sentences.index = table.index
    return result


def _without_needless_typed_text(table: StimulusTable, scores: Scores) -> Scores:
    """Where tidying changed nothing, the column would only repeat the scored text."""
    if any(each.typed for each in table.stimuli):
        return scores
    tables = {
        n: t.drop(columns="typed_text") for n, t in scores.tables.items() if "typed_text" in t
    }
    return replace(scores, tables=scores.tables | tables)


def _sentence_columns(
    table: StimulusTable, scores: Scores, toolkit: Toolkit, of_cells: Columns
) -> tuple[pd.DataFrame, dict[str, Column]]:
    """Return our columns of `sentences` for this sheet, and the `Column`s of every table."""
    ours, columns = scores.tables["sentences"], scores.columns | by_name([Column("row")])
    if not any(each.target or each.candidates for each in table.stimuli):
        # Another file that was scored in the same batch may have had targets.
        ours = ours[[name for name in ours if not columns[name].place]]
    if table.layout.pair:
        first, second = (
            [tidy(text).text for text in table.frame[name].astype("str").fillna("")]
            for name in table.layout.pair
        )
        of_cells |= pair_similarity(first, second, toolkit)
    ours = ours.assign(**{column.name: values for column, values in of_cells.items()})
    columns |= by_name(of_cells)
    return without_spare_characters(ours, columns), columns


def _item_versions(table: StimulusTable, ours: pd.DataFrame) -> pd.Series:
    """Count the items of --item-rows now, so that they stay the same if the rows are sorted."""
    columns = DesignColumns.of(table.layout.settings())
    try:
        design = find_design(table.frame, columns, None, ours[["scored_text"]], table.item_versions)
    except PsynormError:  # the design check reports it
        return table.item_versions
    return design.rows[ITEM_VERSION]


def _with_keys(ours: pd.DataFrame, rows: np.ndarray, keys: pd.DataFrame) -> pd.DataFrame:
    """Number the stimuli from 1, and add each one's row, item and conditions."""
    ours = ours.copy(deep=False)
    stimulus = ours.pop(KEY).to_numpy()
    ours[KEY] = stimulus + 1
    return with_labels(ours, stimulus, rows, keys)
