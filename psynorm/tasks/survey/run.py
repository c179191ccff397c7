"""Questionnaires that ask people for cloze completions or ratings of the stimuli."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.layout_options import LayoutOptions
from psynorm.core.options import flag, takes
from psynorm.core.tables import Tables
from psynorm.core.wording import counted
from psynorm.design.latin_square import require_fillers_apart
from psynorm.human.counterbalance import Pool, deal
from psynorm.human.extents import Extent
from psynorm.human.instructions import SurveyWording
from psynorm.human.key import KEY_FILE, Role, key_table
from psynorm.human.questionnaire import Questionnaire
from psynorm.human.services import SERVICES
from psynorm.tasks.lists.requirements import require_items, require_labels
from psynorm.tasks.shared.command_result import CommandResult
from psynorm.tasks.shared.design_options import StudyOptions
from psynorm.tasks.shared.participants import (
    own_instructions,
    segmented,
    survey_instructions,
    survey_wording,
    voice_for,
    write_folder,
)
from psynorm.tasks.shared.result import files_behind
from psynorm.tasks.shared.study import Study, is_path, open_study
from psynorm.tasks.survey.options import SurveyOptions
from psynorm.tasks.survey.questions import question_pool

_DESIGN_OPTIONS = ("sheet", "item", "item_rows", "by", "paired")  # these suit a normed file too


@dataclass(repr=False, eq=False)
class Survey(CommandResult):
    """What `survey` returns."""

    key: pd.DataFrame  # each question of each list, and the stimuli that it is from
    counts: pd.DataFrame  # the questions of each kind in each list
    questionnaires: list[Questionnaire]
    service: str

    shown = ("counts", "key")

    @property
    def next_step(self) -> str:
        return SERVICES[self.service].NEXT_STEP

    def save(self, path: PathLike) -> list[Path]:
        """Write the key and the lists into a folder. Lists left from an earlier run are removed."""
        files = {KEY_FILE: self.key, **SERVICES[self.service].files(self.questionnaires)}
        return write_folder(path, files, self.inputs)


@takes(SurveyOptions)
def survey(options: SurveyOptions) -> Survey:
    """Make counterbalanced cloze or rating questionnaires, and the key that `responses` reads.

    Example:
        made = psynorm.survey("items.normed.xlsx", task="cloze", for_="qualtrics", output="cloze")
        print(made.counts)
    """
    points = options.scale_points(options.task)
    study = _open(options)
    if len(study.design.conditions) > 1:
        require_items(study)
        require_labels(study)
        require_fillers_apart(study.design)
    extent = Extent(options.show or (Extent.SENTENCE if points else Extent.FRAME))
    voice = voice_for(options, study.stimuli)
    wording = survey_wording(options, voice)
    if options.check_text:
        wording = replace(wording, cloze_check=options.check_text, rating_check=options.check_text)
    pool = question_pool(study, extent, wording.checks(options.checks, points))
    instructions = own_instructions(options) or _instructions(options, wording, extent, points)
    title = wording.rating_title if points else wording.cloze_title
    choices = wording.choices(points) if points else ()
    questionnaires = [
        Questionnaire(
            number,
            options.task,
            extent,
            title,
            instructions,
            choices,
            tuple(questions),
            voice,
            options.upload or "",
        )
        for number, questions in enumerate(deal(pool, options.max_length, options.seed), 1)
    ]
    made = Survey(
        [*_summary(study, pool, questionnaires, options.seed), *study.notes],
        key_table([row for each in questionnaires for row in each.key]),
        _counts(questionnaires),
        questionnaires,
        options.for_,
    )
    inputs = [*files_behind(options.source), *files_behind(options.instructions)]
    return made.deliver(options.output, inputs)


def _open(options: SurveyOptions) -> Study:
    """Open a normed file. A plain sheet is first segmented, with no model, to place its targets."""
    source, layout = options.source, options.given_of(LayoutOptions)
    sheet = None if options.sheet is None else str(options.sheet)
    if isinstance(source, Tables) or (is_path(source) and sheets.find_normed(Path(source), sheet)):
        if settled := [name for name in layout if name not in _DESIGN_OPTIONS]:
            raise PsynormError(
                f"{flag(settled[0])} was settled when the stimuli were scored. Leave it out, or "
                "give the original sheet."
            )
        return open_study(StudyOptions(source, fillers=options.fillers, **layout))
    scored, name = segmented(source, layout)
    return replace(open_study(StudyOptions(scored, fillers=options.fillers)), name=name)


def _instructions(
    options: SurveyOptions, wording: SurveyWording, extent: Extent, points: int | None
) -> str:
    unfinished = wording.unfinished * bool(points and extent != Extent.SENTENCE)
    checks = wording.about_checks * bool(options.checks)
    return survey_instructions(wording, points) + unfinished + checks


def _summary(study: Study, pool: Pool, lists: list[Questionnaire], seed: int) -> list[str]:
    lengths = sorted({len(each.questions) for each in lists})
    shortest = f"{lengths[0]} to " * (len(lengths) > 1)
    notes = [
        f"{counted(len(lists), 'list')} of {shortest}{counted(lengths[-1], 'question')}. "
        f"Give each participant one list. Seed {seed}."
    ]
    if (stimuli := len(study.design.experimental)) > len(pool.items):
        notes.append(
            f"{stimuli:,} stimuli make {counted(len(pool.items), 'question')}, because a text that "
            "several share is asked once."
        )
    if not study.design.columns.has_items:
        notes.append("No column names the items, so each row is an item. If not, add --item COL.")
    return notes


def _counts(questionnaires: list[Questionnaire]) -> pd.DataFrame:
    roles = [Counter(question.role for question in each.questions) for each in questionnaires]
    table = pd.DataFrame({role.value: [each[role] for each in roles] for role in Role})
    table.insert(0, "list", [each.number for each in questionnaires])
    return table.loc[:, table.any()]
