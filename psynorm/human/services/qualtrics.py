"""Qualtrics' "advanced format" of text file. Each list is a survey of its own."""

import html
import re
from collections.abc import Sequence

from psynorm.human.questionnaire import Questionnaire

NEXT_STEP = "In Qualtrics, import each list as a survey (Tools, Import/Export, Import survey)."

_QUESTIONS_ON_A_PAGE = 20
# Qualtrics would read [[...]] as a tag, ${...} as piped text, and "3." as a question's number.
_SPECIAL = re.compile(r"[\[\]{}]|(?<=^\d)\.|(?<=^\d\d)\.|(?<=^\d\d\d)\.")


def files(questionnaires: Sequence[Questionnaire]) -> dict[str, str]:
    return {f"list{each.number}.txt": _survey(each) for each in questionnaires}


def _survey(questionnaire: Questionnaire) -> str:
    parts = [
        "[[AdvancedFormat]]",
        f"[[Block:List {questionnaire.number}]]",
        f"[[Question:DB]]\n[[ID:instructions]]\n{_as_html(questionnaire.instructions)}",
    ]
    kind = "MC:SingleAnswer:Horizontal" if questionnaire.choices else "TE:SingleLine"
    choices = ["[[Choices]]", *map(_as_html, questionnaire.choices)] * bool(questionnaire.choices)
    for place, question in enumerate(questionnaire.questions):
        if place % _QUESTIONS_ON_A_PAGE == 0:
            parts.append("[[PageBreak]]")
        # The id heads the question's column in the export.
        tags = [f"[[Question:{kind}]]", f"[[ID:{question.id}]]"]
        parts.append("\n".join([*tags, _as_html(questionnaire.prompt(question)), *choices]))
    return "\n\n".join(parts) + "\n"


def _as_html(text: str) -> str:
    escaped = _SPECIAL.sub(lambda found: f"&#{ord(found[0])};", html.escape(text, quote=False))
    return "<br>".join(escaped.splitlines())
