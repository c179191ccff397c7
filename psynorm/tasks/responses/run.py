"""From people's responses to norms."""

import os
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from psynorm import sheets
from psynorm.core.destination import remember
from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.options import flag, takes
from psynorm.core.wording import counted, some_of
from psynorm.human.answer_kinds import ClozeTask, RatingTask
from psynorm.human.cloze.norms import cloze_norms
from psynorm.human.collecting import Collected, collect
from psynorm.human.exports import read_exports
from psynorm.human.facts import Norming
from psynorm.human.key import KeyRow, read_key
from psynorm.human.norming import Asked, Norms
from psynorm.human.ratings import rating_norms
from psynorm.human.screening import exclusions
from psynorm.tasks.responses.decisions import decisions
from psynorm.tasks.responses.joining import Items, questions_of
from psynorm.tasks.responses.options import ResponsesOptions
from psynorm.tasks.responses.reading_times import ReadingTimes, reading_times
from psynorm.tasks.shared.command_result import CommandResult
from psynorm.tasks.shared.result import Result, files_behind
from psynorm.tasks.shared.study import listed
from psynorm.text.languages import language_for

_TIMED_TASKS = ("spr", "maze")
_FOR_NORMS = ("key", "accept", "scale", "language")
_FOR_READING_TIMES = ("by", "fillers", "levels")
_NAMED = 20  # how many questions of one kind a note names


@dataclass(repr=False, eq=False)
class Responses(CommandResult):
    """The tables that `responses` returns."""

    items: pd.DataFrame  # a row for each frame or sentence
    answers: pd.DataFrame  # each item's answers, grouped and counted
    review: pd.DataFrame  # the doubtful cloze answers, for you to decide
    participants: pd.DataFrame  # who was excluded, and why
    norming: Norming  # the facts for a paper; `norming.paragraph()` puts them into words
    left_out: list[str]  # notes on questions such as "Your age", which no file may mention
    result: Result | None = None  # with `items`: that normed file, with the norms added

    shown = ("items", "review")

    @property
    def reliability(self) -> float | None:
        return self.norming.reliability

    def save(self, path: PathLike) -> list[Path]:
        """With `items`, write a normed file, which compare, match and report can read."""
        if not self.result:
            return super().save(path)
        return self.result.save(sheets.check_output(path, self.inputs))


@takes(ResponsesOptions)
def responses(options: ResponsesOptions) -> Responses | ReadingTimes:
    """Turn people's cloze answers or ratings into norms, or join reading times to predictors.

    Example:
        found = psynorm.responses("answers.csv", "cloze", items="items.normed.xlsx")
        print(found.items, found.review)
    """
    files = options.files
    paths = [files] if isinstance(files, str | os.PathLike) else list(files)
    inputs = [path for each in [*paths, options.key] for path in files_behind(each)]
    is_timed = options.task in _TIMED_TASKS
    for name in _FOR_NORMS if is_timed else _FOR_READING_TIMES:
        if name in options.given:
            raise PsynormError(f"{flag(name)} is not for --task {options.task}. Leave it out.")
    if is_timed:  # norms may be written into --items, but reading times would replace it
        inputs += files_behind(options.items)
    output = sheets.check_output(options.output, inputs) if options.output else None
    if is_timed:
        return reading_times(paths, options).deliver(output, inputs)
    items = None if options.items is None else Items(options.items, options.sheet)
    key = _key(options)
    task = _task(options, items, key)
    export = read_exports(paths, options.encoding)
    stimuli = items.stimuli if items else []
    found = collect(export, task, key, stimuli, options.keep_all)
    answered = {found.texts[item] for item in found.answers["item"].unique()}
    asked = questions_of(stimuli, task.extents, answered)

    if isinstance(task, ClozeTask):
        accept = next(iter(files_behind(options.accept)), None)
        decided = decisions(items.result if items else None, output, accept)
        # Without --items, the key still says which words are targets, and so must stay apart.
        targets = asked or [Asked(row.text, row.target) for row in key]
        norms = cloze_norms(found.answers, found.texts, targets, task.rules, decided)
        norming = _facts("cloze", found, norms, task, any(each.target for each in targets))
    else:
        norms = rating_norms(found.answers, found.texts, asked)
        norming = _facts("rating", found, norms, task, False)

    # Among stimuli with targets, one without is a filler, for which no cloze norm is expected.
    expected = [each for each in asked if each.target or options.task == "rating"] or asked
    notes = [norming.paragraph(), *task.notes(), *_notes(found, norms, expected)]
    tables = (norms.items, norms.answers, norms.review, found.participants)
    others = found.questions.others
    fix = "" if key or items else " If one is an item, give --items or --key."
    left_out = export.notes + [f"Left out, as they are not items: {_some(others)}.{fix}"] * bool(
        others
    )
    done = Responses(notes, *tables, norming, left_out)
    if items:
        kept = {name: table for name, table in done.tables.items() if name != "review"}
        kept |= {"review": done.review} if options.task == "cloze" else {}
        done.result = items.with_norms(norms.of_stimuli, kept, norming)
    done.deliver(output, inputs)
    if output and items and not isinstance(options.items, Result):
        # The norms are the only change to the file, and a later run can make them again.
        remember(list(done.written))
    return done


def _key(options: ResponsesOptions) -> list[KeyRow]:
    key = read_key(options.key) if options.key else []
    if key and key[0].task != options.task:
        raise PsynormError(
            f"--key is that of a {key[0].task} survey, but --task is {options.task}."
        )
    return key


def _task(
    options: ResponsesOptions, items: Items | None, key: list[KeyRow]
) -> ClozeTask | RatingTask:
    if options.task == "rating":
        if options.accept:
            raise PsynormError("--accept is for --task cloze. Ratings have nothing to review.")
        return RatingTask(listed(options.scale), key)
    if options.scale:
        raise PsynormError("--scale is for --task rating. Leave it out.")
    has_targets = items is not None and any(each.target for each in items.stimuli)
    code = options.language or (items and items.result.settings.get("language"))
    return ClozeTask(language_for(code) if code else None, has_targets)


def _facts(
    name: str, found: Collected, norms: Norms, task: ClozeTask | RatingTask, has_targets: bool
) -> Norming:
    n, review = norms.items["n"], norms.review
    merged = (review["counted_as"] != "") & (review["counted_as"] != review["answer"])
    cloze_of = "cloze" if has_targets else "constraint"
    return Norming(
        task=name,
        participants=found.answers["person"].nunique(),
        excluded=exclusions(found.participants),
        items=len(n),
        answers_per_item=[int(n.min()), float(n.mean()), int(n.max())],
        reliability=norms.reliability,
        reliability_of=cloze_of if name == "cloze" else "rating_mean",
        rules=task.rules.name if isinstance(task, ClozeTask) else "",
        merged_in_review=int(review["n"][merged].sum()),
        scale=task.ends if isinstance(task, RatingTask) else (),
    )


def _notes(found: Collected, norms: Norms, asked: list[Asked]) -> list[str]:
    named = {
        "Left out, as they match no item": found.questions.unmatched,
        "Left out, as they match more than one item": found.questions.ambiguous,
        "Asked of one person twice. Each keeps its own row; with --items or --key, only the first "
        "answer counts": found.asked_twice,
    }
    notes = [f"{what}: {_some(texts)}." for what, texts in named.items() if texts]
    if unanswered := sum(each.text is None for each in asked):
        notes.append(f"No answers, and so no norms: {counted(unanswered, 'row')} of --items.")
    waiting = norms.review[norms.review["counted_as"] == ""]
    if typed := (waiting["decision"] != "").sum():
        notes.append(f"Not yet in force: {counted(typed, 'decision')}. Give the file to --accept.")
    elif len(waiting):
        notes.append(
            f"To review: {counted(len(waiting), 'doubtful answer')}. Type yes or no in the column "
            "decision of the review table, and run this again with --accept and that file."
        )
    return notes


def _some(texts: list[str]) -> str:
    return some_of([repr(text) for text in dict.fromkeys(texts)], _NAMED)
