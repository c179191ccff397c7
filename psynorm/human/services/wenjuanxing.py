"""The text that Wenjuanxing (问卷星) makes a survey from. Each list is a survey of its own.

An empty line ends a question. Its first line has a number and a type, and each further line is a
choice. The export has no ids, so its questions are later found by their text.
"""

import re
from collections.abc import Sequence

from psynorm.core.errors import PsynormError
from psynorm.human.questionnaire import Questionnaire

NEXT_STEP = "In Wenjuanxing, create a survey from text (从文本创建) for each list, and paste it in."

_TYPE_TAG = re.compile(r"[\[［](?:\w{1,6}题|题目|多选|标签|段落说明|分页栏)[\]］]")


def files(questionnaires: Sequence[Questionnaire]) -> dict[str, str]:
    return {f"list{each.number}.txt": _survey(each) for each in questionnaires}


def _survey(questionnaire: Questionnaire) -> str:
    kind = "[量表题]" if questionnaire.choices else "[填空题]"
    choices = list(map(_one_line, questionnaire.choices))
    parts = [questionnaire.title, f"{_one_line(questionnaire.instructions)}[段落说明]"]
    for number, question in enumerate(questionnaire.questions, 1):
        title = f"{number}、{_one_line(questionnaire.prompt(question))}{kind}"
        parts.append("\n".join([title, *choices]))
    return "\n\n".join(parts) + "\n"


def _one_line(text: str) -> str:
    if tag := _TYPE_TAG.search(text):
        raise PsynormError(
            f"Wenjuanxing would take {tag[0]} for a type of question, in {text[:40]!r}. Remove it."
        )
    return " ".join(line.strip() for line in text.splitlines() if line.strip())
