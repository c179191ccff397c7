"""Choose from a pool the items that best match the conditions."""

from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.options import takes
from psynorm.core.problems import without_design_problems
from psynorm.core.tables import KEY, Frames, Tables
from psynorm.design.claims import Claims, Equality
from psynorm.design.contrasts import Manipulation
from psynorm.design.value_checks import evident_manipulations
from psynorm.sheets import Layout
from psynorm.stats import wording
from psynorm.stats.selection import SelectionLimits, select_items
from psynorm.tasks.compare.run import analyse, claims_of, study_of
from psynorm.tasks.match.balance import balance_table
from psynorm.tasks.match.options import MatchOptions
from psynorm.tasks.shared.result import Result, files_behind
from psynorm.tasks.shared.study import (
    Study,
    TableSet,
    checked_output,
)


@dataclass(repr=False, eq=False)
class Match(TableSet):
    """The tables that `match` returns."""

    sentences: pd.DataFrame  # the rows of the chosen items, and the fillers
    balance: pd.DataFrame  # each measure before and after
    items: pd.DataFrame  # every item of the pool, and whether it was chosen
    result: Result | None  # the same rows as a Result, if the pool was scored

    shown = ("balance",)

    def save(self, path: PathLike) -> list[Path]:
        """A scored pool gives a normed file, which compare, lists and report can read."""
        return self.result.save(path) if self.result else super().save(path)


@takes(MatchOptions)
def match(options: MatchOptions) -> Match:
    """Choose from a pool the `n` items that best match the conditions.

    Where each condition has items of its own, each gets `n`. Without `equal`, the conditions are
    matched on frequency, length and strokes.

    Example:
        found = psynorm.match("pool.normed.xlsx", 4, equal="target_zipf", output="chosen.xlsx")
        print(found.balance)
    """
    path = checked_output(options.output, options.source)
    study = study_of(options).require_conditions()
    claims = _with_defaults(claims_of(study, options.differ, options.equal, options.region), study)
    before = analyse(study, claims, claims.measures, options.bound)

    search = SelectionLimits(int(options.n), options.keep, int(options.seed), options.time_limit)
    selection = select_items(study.design, study.measures, claims, search)
    rows, items = study.design.rows, selection.items
    kept = rows["item"].isin(items["item"][items["chosen"]]) | (rows["role"] != "experimental")
    chosen = replace(study, design=replace(study.design, rows=rows[kept]))
    after = analyse(chosen, claims, claims.measures, options.bound)

    notes = [f"Chose {items['chosen'].sum():,} of {wording.counted(len(items), 'item')}."]
    if not claims.differ:
        notes.append("No manipulation was held: name one with --differ.")
    notes += [*selection.notes, *study.notes]
    result = _subset(study.scored, kept, study, notes) if study.scored else None
    found = Match(notes, study.table[kept], balance_table(before, after), items, result)
    inputs = files_behind(options.source)
    if result:
        result.inputs = inputs
    return found.deliver(path, inputs)


def _with_defaults(claims: Claims, study: Study) -> Claims:
    """Fill in what the user left out: hold the evident manipulations, and match on the rest."""
    if not (claims.measures or study.scored):
        raise PsynormError(
            "Say which columns to match with --equal, and which must differ with --differ. "
            f"The columns of numbers are: {', '.join(study.measures.names) or 'none'}."
        )
    matched = {claim.measure for claim in claims.equal if not claim.factor}
    differ = claims.differ or [
        claim for claim in _expected(claims, study) if claim.measure not in matched
    ]
    usual = study.measures.lexical if study.scored else study.measures.own
    manipulated = {claim.measure for claim in differ}
    equal = claims.equal or [Equality(name) for name in usual if name not in manipulated]
    for manipulation, equality in product(claims.differ, equal):
        if equality.rules_out(manipulation, study.design):
            raise PsynormError(
                f"{equality.measure} is in both --differ and --equal, for the same conditions. "
                f"Take it out of one, or match it across another factor: {equality.measure}@FACTOR."
            )
    if not equal:
        raise PsynormError("There is nothing to match on. Name some measures with --equal.")
    return Claims(differ, equal)


def _expected(claims: Claims, study: Study) -> list[Manipulation]:
    """Return what a suite predicts of the first model, or else the evident manipulations."""
    first = [each for each in claims.predictions if each.measure == claims.predictions[0].measure]
    predicted = [claim for each in first for claim in each.required_differences]
    return predicted or evident_manipulations(study.design, study.measures)


def _subset(tables: Tables, kept: pd.Series, study: Study, notes: list[str]) -> Result:
    """Return the kept rows as a Result. They keep the row numbers of the pool's sheet."""
    scores = tables.scores[kept]
    frames = {"sentences": tables.sentences[kept]}
    for name in tables.part_names:
        frames[name] = tables.frames[name][tables.frames[name][KEY].isin(scores[KEY])]
    problems = without_design_problems(tables.problems)
    row = problems["row"]
    columns = study.design.columns
    design = Layout(
        item=columns.item, item_rows=columns.item_rows, by=columns.by, paired=bool(columns.paired)
    ).settings()
    settings = {k: v for k, v in tables.settings.items() if k not in ("item", "item_rows")}
    settings |= design | ({"item": ""} if columns.paired is False else {})
    how = pd.DataFrame({"section": ["match"], "name": "selection", "value": " ".join(notes)})
    frames["problems"] = problems[row.isna() | row.isin(scores["row"])]
    frames["about"] = pd.concat([tables.about, how])
    return Result(
        Frames({name: frame.reset_index(drop=True) for name, frame in frames.items()}),
        tables.user_columns,
        settings,
        columns=tables.columns,
        stimulus_keys=tables.stimulus_keys,
    )
