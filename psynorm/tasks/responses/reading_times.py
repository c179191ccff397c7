"""From the results of a self-paced reading or maze experiment to a table for lme4."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.wording import counted
from psynorm.human.experiment.results import LABELS, TimedRegion, TrialReading, read_results
from psynorm.human.experiment.trial import stimulus_id
from psynorm.scoring.keys import stimulus_key
from psynorm.tasks.lists.long import trial_labels
from psynorm.tasks.responses.options import ResponsesOptions
from psynorm.tasks.shared.command_result import CommandResult
from psynorm.tasks.shared.design_options import StudyOptions
from psynorm.tasks.shared.regression import (
    factors_and_codes,
    side_by_side,
    stated_codes,
    trial_measures,
)
from psynorm.tasks.shared.shown_regions import ShownRegions
from psynorm.tasks.shared.study import Study, open_study
from psynorm.text.spans import Span

_OF_MAZES = ["distractor", "correct", "total_rt"]


@dataclass(repr=False, eq=False)
class ReadingTimes(CommandResult):
    """The tables that `responses` returns for self-paced reading and mazes."""

    regions: pd.DataFrame  # a row for each region that each participant read, with its predictors
    participants: pd.DataFrame  # each one's list, speed and accuracy

    shown = ("participants", "regions")


def reading_times(paths: Sequence[PathLike], options: ResponsesOptions) -> ReadingTimes:
    readings, people = _read(paths, options)
    table = _table(readings, people, options.task)
    people = people.reset_index(drop=True).merge(_summary(table), "left", on="participant")
    left_out = people["excluded"] != ""
    if not options.keep_all:
        table = table[table["participant"].isin(people["participant"][~left_out])]
    notes = [
        f"{counted(len(table), 'reading time')} from "
        f"{counted(table['participant'].nunique(), 'participant')}. Practice trials are left out, "
        "and no time has been trimmed."
    ]
    if left_out.any() and not options.keep_all:
        notes.append(
            f"Left out: {counted(left_out.sum(), 'later run')} by someone who had taken part."
        )
    if options.items is None:
        notes.append("For factors, contrast codes and predictors, add --items NORMED.")
    else:
        study = open_study(
            StudyOptions(options.items, by=options.by, fillers=options.fillers, sheet=options.sheet)
        )
        study.require_scores()
        table = _with_predictors(table, readings, study, options, notes)
    regions = table.drop(columns=["reading", "stimulus_id"]).reset_index(drop=True)
    return ReadingTimes(notes, regions, people)


def _read(
    paths: Sequence[PathLike], options: ResponsesOptions
) -> tuple[list[TrialReading], pd.DataFrame]:
    """Return the trials, and the participants by session. Numbers replace the participants' ids."""
    if not paths:
        raise PsynormError("Name at least one file of responses.")
    readings: list[TrialReading] = []
    people: dict[str, tuple[int, str, str]] = {}
    first_runs: dict[str, int] = {}
    for path in dict.fromkeys(paths):
        known = set(people)  # a file that was downloaded twice counts once
        for each in read_results(path, options.encoding):
            if each.task not in ("", options.task):
                raise PsynormError(
                    f"{Path(path).name} holds the results of --task {each.task}, and not of "
                    f"--task {options.task}."
                )
            if each.session not in people:
                number = len(people) + 1
                first = first_runs.setdefault(each.person or each.session, number)
                repeats = f"repeats participant {first}" * (first != number)
                people[each.session] = (number, Path(path).name, repeats)
            if each.session not in known and each.labels[LABELS.index("role")] != "practice":
                readings.append(each)
    if not any(each.regions for each in readings):
        raise PsynormError("The results hold only practice trials.")
    columns = ["participant", "file", "excluded"]
    return readings, pd.DataFrame.from_dict(people, "index", columns=columns)


def _table(readings: list[TrialReading], people: pd.DataFrame, task: str) -> pd.DataFrame:
    """Make a row for each region. Its column `reading` is the trial's place in `readings`."""
    trials = pd.DataFrame([each.labels for each in readings], columns=list(LABELS))
    trials.insert(
        0, "participant", people["participant"][[each.session for each in readings]].array
    )
    for name in ("list", "position"):
        trials[name] = pd.to_numeric(trials[name], errors="coerce").astype("Int64")
    questions = pd.DataFrame(
        {
            "question_correct": pd.array([each.question_correct for each in readings], "boolean"),
            "question_rt": pd.Series([each.question_rt for each in readings], dtype=float),
        }
    )
    regions = pd.DataFrame(
        [region for each in readings for region in each.regions], columns=TimedRegion._fields
    )
    regions = regions.astype({"rt": float, "total_rt": float, "correct": "boolean"})
    regions["reading"] = trials.index.repeat([len(each.regions) for each in readings])
    if task == "maze":
        mistakes = ~regions["correct"].fillna(True)
        regions["after_mistake"] = mistakes.groupby(regions["reading"]).cumsum() > mistakes.astype(
            int
        )
    else:
        regions = regions.drop(columns=_OF_MAZES)
    return side_by_side(
        trials.take(regions["reading"]), regions, questions.take(regions["reading"])
    )


def _summary(table: pd.DataFrame) -> pd.DataFrame:
    regions, trials = (
        each.groupby("participant") for each in (table, table.drop_duplicates("reading"))
    )
    columns = {
        "list": trials["list"].first(),
        "trials": trials.size(),
        "median_rt": regions["rt"].median(),
        "question_accuracy": trials["question_correct"].mean(),
    }
    if "correct" in table:
        columns["maze_accuracy"] = regions["correct"].mean()
    return pd.DataFrame(columns).reset_index()


def _spans_read(shown: ShownRegions, row: int, texts: dict[int, str]) -> list[Span] | None:
    """Place the regions that were read, which `texts` has by their numbers from 1."""
    if list(texts) == list(range(1, len(texts) + 1)):
        return shown.find(row, list(texts.values()))
    # Some rows have been deleted from the results, perhaps as outliers.
    usual = shown.usual(row)
    fits = texts.items() <= set(enumerate(shown.as_typed(row, usual)[0], 1))
    return usual if fits else None


def _with_predictors(
    table: pd.DataFrame,
    readings: list[TrialReading],
    study: Study,
    options: ResponsesOptions,
    notes: list[str],
) -> pd.DataFrame:
    """Join by each stimulus's key and by the text of its regions, and never by a row's place."""
    shown = ShownRegions(study)
    labels = trial_labels(study).assign(
        id=[stimulus_id(stimulus_key(each)) for each in study.stimuli]
    )
    # Rows with one id have the same scores, but each has its own numbers that the user typed.
    any_row = dict(zip(labels["id"], labels.index, strict=True))
    own_row = dict(zip(labels.itertuples(index=False, name=None), labels.index, strict=True))

    divisions, first_of, firsts, rows, size = [], {}, [], [], 0
    for each in readings:
        identity = each.labels[LABELS.index("role") :]
        row = any_row.get(identity[-1], -1)
        texts = tuple((region.region_index, region.region_text) for region in each.regions)
        if (row, texts) not in first_of:
            spans = _spans_read(shown, row, dict(texts)) if row >= 0 else None
            first_of[row, texts] = size if spans else None
            if spans:
                divisions.append((row, spans))
                size += len(spans)
        firsts.append(first_of[row, texts])
        rows.append(own_row.get(identity, row))
    if not divisions:
        raise PsynormError(
            f"{study.name} has none of the sentences that were read. Give --items the normed file "
            "from which the experiment was made."
        )
    trial = table["reading"].to_numpy()
    place = pd.Series(firsts, dtype=float).to_numpy()[trial] + table["region_index"] - 1
    if (lost := table["item"][place.isna()].unique()).size:
        notes.append(
            f"No predictors for {counted(len(lost), 'item')}, such as {lost[0]}: the text or marks "
            f"in {study.name} are no longer those that were read."
        )
    relabelled = {each.labels[2:] for each in readings if each.labels[-1] in any_row} - set(own_row)
    if relabelled:
        role, item, condition, _ = min(relabelled)
        notes.append(
            f"Check the contrast codes: item {item} ran as {condition or role}, which it is not "
            f"in {study.name}. Give --by and --fillers as you gave them to psynorm lists."
        )
    codes = stated_codes(study.design, options.levels)
    if len(codes.columns):
        baselines = ", ".join(codes.index[~(codes > 0).any(axis=1)])
        notes.append(f"The baseline of the contrast codes is {baselines}. --levels changes it.")
    return side_by_side(
        table,
        shown.predictors(divisions).reindex(place.fillna(-1).astype(int)),
        factors_and_codes(study.design, codes).reindex(table["condition"]),
        trial_measures(study).reindex(pd.Index(rows).take(trial)),
    )
