"""Wenjuanxing (问卷星): its own columns, then one for each question, headed as in "2、他打开了"."""

import re

from psynorm.human.exports.cells import Questions, Rows, wide_answers
from psynorm.human.exports.export import RawExport, Submission
from psynorm.text.headers import header_key

SERVICE = "Wenjuanxing"

_OWN_COLUMN = re.compile(
    r"序号|提交答卷时间|所用时间|来源(详情)?|来自ip|总分|用户(id|名)|uid|微信\w{1,6}|openid|星标"
)
# The question's number, and perhaps the number of a blank within it.
_NUMBERED = re.compile(r"(?s)\s*(?:(\d+)\s*(?:、|[.．](?!\d))\s*(?:\(\d+\))?)?(.*)")
_MATRIX_STEM = re.compile(r"(?s).*?(?<!—)—(?!—)")
_UNANSWERED = {"(空)", "(跳过)", "（空）", "（跳过）"}
_UNANSWERED_CODES = {"-2", "-3"}  # the same, when choices are downloaded as numbers
_DURATION = re.compile(r"(?:(\d+)小?时)?(?:(\d+)分钟?)?(?:(\d+)秒?)?")


def matches(header: list[str]) -> bool:
    return bool({"提交答卷时间", "来自ip", "来源详情"} & set(map(header_key, header)))


def read(rows: Rows) -> RawExport:
    header, *body = rows
    keys = list(map(header_key, header))
    own = {key: at for at, key in enumerate(keys) if _OWN_COLUMN.fullmatch(key)}
    questions = _questions({at: name for at, name in enumerate(header) if keys[at] not in own})
    # On a scale from -3 to 3, the two codes are real answers.
    is_bipolar = any(row[at] == "-1" for row in body for at in questions)
    unanswered = _UNANSWERED if is_bipolar else _UNANSWERED | _UNANSWERED_CODES
    submissions = []
    for row in body:
        cell = {key: row[at].strip() for key, at in own.items()}
        submissions.append(
            Submission(
                [answer for answer in wide_answers(row, questions) if answer[2] not in unanswered],
                person=cell.get("微信openid") or cell.get("openid") or cell.get("用户id", ""),
                record=cell.get("序号", "") + cell.get("提交答卷时间", ""),
                seconds=_seconds(cell.get("所用时间", "")),
            )
        )
    return RawExport(submissions)


def _questions(headers: dict[int, str]) -> Questions:
    """Part each number from its text. A row of a matrix also loses the matrix's title."""
    parts = [_NUMBERED.findall(header)[0] for header in headers.values()]
    numbers = [None, *(number for number, _ in parts), None]
    questions = {}
    for place, (at, (number, text)) in enumerate(zip(headers, parts, strict=True)):
        before, after = numbers[place], numbers[place + 2]
        # The title heads the first row, or every row. Later rows have its number, or none.
        in_matrix = number and (after in (number, "") or before == number)
        title = _MATRIX_STEM.match(text) if in_matrix else None
        questions[at] = (number, text[title.end() :] if title else text)
    return questions


def _seconds(cell: str) -> float | None:
    """Read a duration such as 180秒 or 3分5秒."""
    if not (cell and (found := _DURATION.fullmatch(cell))):
        return None
    hours, minutes, seconds = (float(part or 0) for part in found.groups())
    return 3600 * hours + 60 * minutes + seconds
