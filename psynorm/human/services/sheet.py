"""A plain table for each list, to paste into another service or to fill in as it is."""

from collections.abc import Sequence

import pandas as pd

from psynorm.human.questionnaire import Questionnaire

NEXT_STEP = "Paste each list into your service, or have each participant fill in a copy of one."


def files(questionnaires: Sequence[Questionnaire]) -> dict[str, str | pd.DataFrame]:
    tables = {f"list{each.number}.csv": _table(each) for each in questionnaires}
    return {**tables, "instructions.txt": questionnaires[0].instructions + "\n"}


def _table(questionnaire: Questionnaire) -> pd.DataFrame:
    """Once it is filled in, this is a long table that `psynorm responses` reads."""
    questions = questionnaire.questions
    choices = {"choices": " | ".join(questionnaire.choices)} if questionnaire.choices else {}
    return pd.DataFrame(
        {
            "question": [question.id for question in questions],
            "text": [questionnaire.prompt(question) for question in questions],
            **choices,
            "answer": "",
        }
    )
