"""The yes-or-no questions of a sheet, and how evenly their answers fall in the lists."""

import unicodedata

import pandas as pd

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.core.wording import some_of
from psynorm.design.structure import as_text
from psynorm.human.experiment.trial import Trial
from psynorm.sheets.layout import NONE
from psynorm.tasks.lists.options import ListsOptions
from psynorm.tasks.shared.study import Study
from psynorm.text.headers import trial_columns
from psynorm.text.script import simplified

_ANSWERS = {
    **dict.fromkeys(["yes", "y", "true", "1", "是", "是的", "对", "正确", "√", "✓"], "yes"),
    **dict.fromkeys(["no", "n", "false", "0", "否", "不是", "不", "错", "错误", "不对", "×"], "no"),
}
_NO_QUESTION = ("", "-", "–", "—", "/", "na", "n/a", "null", "none", "无")
_EVEN_ENOUGH = 0.6  # the largest share that the commoner answer may have


def read_questions(study: Study, options: ListsOptions) -> pd.DataFrame:
    """Return each row's `question`, and its `answer` as yes or no. Either may be empty."""
    theirs = study.table[study.require_scores().user_columns]
    questions = _column(theirs, options.question, "question")
    if questions is None:
        if options.answer and options.question != NONE:
            raise PsynormError("--answer needs the column of questions. Add --question COL.")
        return pd.DataFrame({"question": "", "answer": ""}, theirs.index)
    is_asked = ~questions.str.lower().isin(_NO_QUESTION)
    table = pd.DataFrame({"question": questions.where(is_asked, ""), "answer": ""})
    if (typed := _column(theirs, options.answer, "answer")) is None:
        return table
    given = typed[is_asked].map(_plain)
    meanings = _ANSWERS if options.yes is None else _two_answers(given, _plain(str(options.yes)))
    answers = given.map(meanings)
    if answers.isna().any():
        row = answers.isna().idxmax()
        fault = (
            f"the answer {typed[row]!r} is not yes or no" if typed[row] else "no answer is given"
        )
        raise PsynormError(
            f"{study.name}, row {study.sheet_rows[row]}: {fault}. Type yes or no there; or, if you "
            "use two other codes, add --yes CODE; or leave the questions out with --question none."
        )
    return table.assign(answer=answers.reindex(table.index, fill_value=""))


def _column(table: pd.DataFrame, name: str | None, role: str) -> pd.Series | None:
    found = [name] if name else trial_columns(table, role)
    if len(found) > 1:
        raise PsynormError(f"Which column is the {role}: {' or '.join(found)}? Add --{role} COL.")
    if not found or name == NONE:
        return None
    return as_text(table[sheets.find_column(table, found[0], f"--{role}")])


def _plain(answer: str) -> str:
    return simplified(unicodedata.normalize("NFKC", answer)).lower().strip(" .。")


def _two_answers(given: pd.Series, yes: str) -> dict[str, str]:
    codes = [code for code in given.unique() if code]
    if yes not in codes or len(codes) > 2:
        raise PsynormError(
            f"--yes {yes} must be one of two codes, but the answers are {', '.join(codes[:8])}."
        )
    return {code: "yes" if code == yes else "no" for code in codes}


def balance_notes(lists: list[list[Trial]]) -> list[str]:
    """Count the answers, and warn of any list or condition in which guessing would pay."""
    asked = [t for each in lists for t in each if t.question and t.role != "practice"]
    if not asked:
        return ["No questions are asked. If the sheet has some, add --question COL."]
    if not asked[0].answer:
        return ["The questions have no answers, so they will not be marked. Add --answer COL."]
    table = pd.DataFrame(
        [(f"list {t.list}", t.condition or None, t.answer == "yes") for t in asked],
        columns=["list", "condition", "is_yes"],
    )
    counts = pd.concat(
        [
            table.groupby(by, sort=False)["is_yes"].agg(["sum", "size"])
            for by in ("list", "condition")
        ]
    )
    described = {
        name: f"{name} has {yes} yes and {n - yes} no" for name, yes, n in counts.itertuples()
    }
    commoner = counts["sum"].combine(counts["size"] - counts["sum"], max)
    # An odd number of questions cannot be split more evenly than by one.
    is_uneven = (commoner > _EVEN_ENOUGH * counts["size"]) & (2 * commoner > counts["size"] + 1)
    if not is_uneven.any():
        return [f"Yes and no answers are balanced: {described[counts.index[0]]}."]
    uneven = [described[name] for name in counts.index[is_uneven]]
    return [f"Yes and no answers are NOT balanced: {some_of(uneven, 8, '; ')}."]
