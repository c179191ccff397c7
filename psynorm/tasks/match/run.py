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
from psynorm.core.wording import counted
from psynorm.design.claims import Claims, Equality
from psynorm.design.contrasts import Manipulation
from psynorm.design.value_checks import evident_manipulations
from psynorm.sheets import Layout
from psynorm.sheets.reading.names import unused_name
from psynorm.stats.selection import SelectionLimits, select_items
from psynorm.stats.splitting import split_items
from psynorm.tasks.compare.run import analyse, claims_of
from psynorm.tasks.match.balance import balance_table
from psynorm.tasks.match.options import MatchOptions
from psynorm.tasks.match.split import claims_between_sets, with_sets
from psynorm.tasks.shared.command_result import CommandResult
from psynorm.tasks.shared.result import Result, files_behind
from psynorm.tasks.shared.study import (
    Study,
    checked_output,
    open_study,
)


@dataclass(repr=False, eq=False)
class Match(CommandResult):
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
    matched on frequency, length and strokes. With `split`, the pool is dealt into that many sets,
    which a new column `set` names.

    Example:
        found = psynorm.match("pool.normed.xlsx", 4, equal="target_zipf", output="chosen.xlsx")
        print(found.balance)
    """
    path = checked_output(options.output, options.source)
    study = open_study(options)
    n, seed = int(options.n or 0), int(options.seed)
    limits = SelectionLimits(n, options.keep, seed, options.time_limit, options.sds)
    found = (_split if options.split else _choose)(study, options, limits)
    inputs = files_behind(options.source)
    if found.result:
        found.result.inputs = inputs
    return found.deliver(path, inputs)


def _choose(study: Study, options: MatchOptions, limits: SelectionLimits) -> Match:
    if study.design.levels.columns.empty:
        raise PsynormError(f"{study.fault} To make matched sets of a plain pool, add --split.")
    study.require_conditions()
    claims = _with_defaults(
        claims_of(study, options.differ, options.equal, options.region).to_be_met(), study
    )
    items, found = select_items(study.design, study.measures, claims, limits)
    kept = _kept_rows(study, items)
    chosen = replace(study, design=replace(study.design, rows=study.design.rows[kept]))
    before, after = (
        analyse(each, claims, claims.measures, options.bound) for each in (study, chosen)
    )

    notes = [f"Chose {items['chosen'].sum():,} of {counted(len(items), 'item')}."]
    if not claims.differ:
        notes.append("No manipulation was held: name one with --differ.")
    notes += [*found, *study.notes]
    result = _subset(study.scored, kept, study, notes) if study.scored else None
    return Match(notes, study.table[kept], balance_table(before, after), items, result)


def _split(study: Study, options: MatchOptions, limits: SelectionLimits) -> Match:
    design, count = study.design, int(options.split or 0)
    column = unused_name("set", study.table.columns)
    claims = claims_between_sets(study, options, column)
    items, found = split_items(design, study.measures, claims.measures, count, limits)
    sets = design.rows["item"].map(items.set_index("item")["set"]).rename(column)
    sets = sets.where(design.rows["role"] == "experimental", "")
    dealt = replace(study, design=with_sets(design, sets))
    balance = balance_table(None, analyse(dealt, claims, claims.measures, options.bound))

    dealt_items = f"{items['chosen'].sum():,} of {counted(len(items), 'item')}"
    notes = [
        f"Split {dealt_items} into {count} sets, in the column {column}.",
        *found,
        *study.notes,
    ]
    kept, labels = _kept_rows(study, items), sets.replace("", None)
    if not study.scored:
        return Match(notes, study.table.assign(**{column: labels})[kept], balance, items, None)
    result = _subset(study.scored, kept, study, notes)
    result.sentences.insert(len(result.user_columns), column, labels[kept].array)
    result.user_columns = [*result.user_columns, column]
    if not design.pairs:  # the sets are the conditions that compare and lists will use
        result.settings["by"] = [column]
    return Match(notes, result.sentences, balance, items, result)


def _kept_rows(study: Study, items: pd.DataFrame) -> pd.Series:
    """Mark the rows of the chosen items, and the fillers."""
    rows = study.design.rows
    return rows["item"].isin(items["item"][items["chosen"]]) | (rows["role"] != "experimental")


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
    frames = {"sentences": tables.sentences[kept], **tables.human_tables}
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
