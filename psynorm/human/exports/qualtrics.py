"""Qualtrics: a row of question ids, a row of their texts, and perhaps a row of import ids."""

import re

from psynorm.human.exports.cells import Rows, first_filled, says_no, wide_answers
from psynorm.human.exports.export import RawExport, Submission
from psynorm.text.headers import header_key
from psynorm.text.numbers import read_number

SERVICE = "Qualtrics"

_OWN_COLUMN = re.compile(
    r"(start|end|recorded)date|status|ipaddress|progress|durationinseconds|finished|responseid"
    r"|response(set|type)|recipient\w+|external(data)?reference|location(latitude|longitude|accuracy)"
    r"|distributionchannel|userlanguage"
)
# The ends of the ids of columns that record timing, the browser, or the order of display.
_NOT_AN_ANSWER = re.compile(
    r"(?i)[_ ]((First|Last).Click|Page.Submit|Click.Count|Browser|Version|Operating.System"
    r"|Resolution|DO(_.*)?)$"
)
_OTHER_TEXT = re.compile(r"(.+)_\d+_TEXT")
# Status is exported as a label or as a number, in which 1 is a preview, 2 a test and 8 spam.
_PREVIEW = re.compile(r"(?i).*(preview|test|预览).*|1|2|9|17")
_SPAM = re.compile(r"(?i).*spam.*|8|9|12")
_SEEN_BUT_UNANSWERED = "-99"


def matches(header: list[str]) -> bool:
    keys = set(map(header_key, header))
    return len(keys & {"startdate", "enddate", "recordeddate", "responseid", "finished"}) >= 2


def read(rows: Rows) -> RawExport:
    ids, *body = rows
    own = {key: at for at, key in enumerate(map(header_key, ids)) if _OWN_COLUMN.fullmatch(key)}
    # Every response has a date or a duration, so a row with no digit there is a further header.
    has_texts = bool(body) and not any(re.search(r"\d", body[0][at]) for at in own.values())
    texts = body.pop(0) if has_texts else ids
    body = [row for row in body if row != texts and "ImportId" not in row[min(own.values())]]
    others = [at for at in range(len(ids)) if at not in own.values()]
    # Embedded data, such as PROLIFIC_PID, has its name in both header rows.
    embedded = [at for at in others if has_texts and ids[at] == texts[at]]
    # What someone types beside the choice "Other" of Q5 is in a column such as Q5_4_TEXT.
    beside_choices = [
        at for at in others if (of := _OTHER_TEXT.fullmatch(ids[at])) and of[1] in ids
    ]
    questions = {
        at: (ids[at], texts[at])
        for at in others
        if at not in embedded + beside_choices
        and not (has_texts and _NOT_AN_ANSWER.search(ids[at]))
    }
    submissions = []
    for row in body:
        cell = {key: row[at].strip() for key, at in own.items()}
        status = cell.get("status") or cell.get("responsetype", "")
        channel = cell.get("distributionchannel", "")
        answers = wide_answers(row, questions)
        submissions.append(
            Submission(
                [answer for answer in answers if answer[2] != _SEEN_BUT_UNANSWERED],
                person=first_filled({ids[at]: row[at] for at in embedded}, "participant")
                or cell.get("recipientemail", ""),
                record=cell.get("responseid", "") + cell.get("startdate", ""),
                preview=bool(_PREVIEW.fullmatch(status) or _PREVIEW.fullmatch(channel)),
                finished=not says_no(cell.get("finished", "")),
                rejected=bool(_SPAM.fullmatch(status)),
                seconds=read_number(cell.get("durationinseconds", "")),
            )
        )
    return RawExport(submissions)
