"""Turn the rows of a study into questions."""

import re
from collections import defaultdict

from psynorm.core.errors import PsynormError
from psynorm.core.tables import KEY
from psynorm.design.versions import filler_sets
from psynorm.human.counterbalance import Pool
from psynorm.human.extents import Extent, shown_text, with_targets
from psynorm.human.key import Role
from psynorm.human.questionnaire import Question, SourceStimulus
from psynorm.scoring.keys import stimulus_key
from psynorm.scoring.stimulus import Stimulus
from psynorm.tasks.shared.study import Study
from psynorm.text.script import is_punctuation

_FINAL_BLANK = re.compile(r"\s?(?<![_＿])[_＿]{2,}\W{0,3}$")


def question_pool(study: Study, extent: Extent, checks: list[Question]) -> Pool:
    """Make one question of each distinct text, however many rows share it."""
    design = study.design
    if design.experimental.empty:
        raise PsynormError(f"{study.name} has only fillers. Use --fillers none to ask about them.")
    placed = with_targets(study.stimuli, study.require_scores().scores)
    last_words = _last_words(study) if extent != Extent.SENTENCE else {}
    texts, origins = {}, {}
    for row, role, item, condition in design.rows[["role", "item", "condition"]].itertuples():
        stimulus = placed[row]
        target = stimulus.text[slice(*stimulus.target)] if stimulus.target else ""
        origins[row] = SourceStimulus(item, condition, target, stimulus_key(study.stimuli[row]))
        if role != "experimental" and not target:
            stimulus = stimulus._replace(target=last_words.get(row))
        texts[row] = _text(stimulus, extent)

    shared: dict[str, list[SourceStimulus]] = defaultdict(list)
    for row in design.experimental.index:
        shared[texts[row] or _refuse(study, row, placed[row])].append(origins[row])
    asked = {"", *shared}

    def extras(role: Role) -> list[list[Question]]:
        """The versions of each filler or practice trial, less any that is already asked."""
        sets = []
        for rows in (rows for table in filler_sets(design.with_role(role)) for rows in table):
            new = {texts[row]: origins[row] for row in rows if texts[row] not in asked}
            asked.update(new)
            sets.append([Question(text, role, (origin,)) for text, origin in new.items()])
        return [versions for versions in sets if versions]

    items = [Question(text, Role.ITEM, tuple(each)) for text, each in shared.items()]
    return Pool(items, extras(Role.FILLER), extras(Role.PRACTICE), checks)


def _text(stimulus: Stimulus, extent: Extent) -> str:
    """Return what is shown, or "" if nothing can be. A ready-made frame loses its own blank."""
    text = (shown_text(stimulus, extent) or "") if stimulus.text else ""
    return _FINAL_BLANK.sub("", text) if extent == Extent.SENTENCE else text


def _last_words(study: Study) -> dict[int, tuple[int, int]]:
    """Find each row's last word. A filler that has no target is cut there."""
    scored = study.require_scores()
    words = scored.words[[KEY, "word", "start", "end"]].itertuples(index=False)
    spans = {index: (start, end) for index, word, start, end in words if not is_punctuation(word)}
    return {row: spans[index] for row, index in enumerate(scored.scores[KEY]) if index in spans}


def _refuse(study: Study, row: int, stimulus: Stimulus) -> str:
    place = f"{study.name}, row {study.sheet_rows[row]}"
    if not stimulus.text:
        raise PsynormError(f"{place} has no sentence. Fill it in or delete it.")
    if stimulus.target:
        raise PsynormError(
            f"{place} starts with its target, so its frame is empty. Add a context, or delete it."
        )
    raise PsynormError(
        f"{place} has no target to stop at. Mark it with 【】 or [[ ]], or name it with --target "
        "or --target-region. If the texts are frames already, add --show sentence."
    )
