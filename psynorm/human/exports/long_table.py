"""A plain table with a row for each answer, such as: participant, sentence, answer."""

from psynorm.human.exports.cells import Rows, says_no
from psynorm.human.exports.export import RawExport, Submission, UnreadableError
from psynorm.sheets.normed.record import unguarded
from psynorm.text.headers import response_columns
from psynorm.text.numbers import read_number

SERVICE = "a long table"

_ROLES = ("participant", "question", "text", "answer", "seconds", "finished")


def matches(header: list[str]) -> bool:
    found = {role for role in _ROLES if response_columns(header, role)}
    return "answer" in found and bool(found & {"question", "text"})


def read(rows: Rows) -> RawExport:
    header, *body = rows
    columns = {
        role: [row[at] for row in body]
        for role in _ROLES
        for at in map(header.index, response_columns(header, role)[:1])
    }
    columns.setdefault("text", columns.get("question", []))
    submissions: dict[str, Submission] = {}
    blank = [""] * len(body)
    for person, question, text, answer, seconds, finished in zip(
        *(columns.get(role, blank) for role in _ROLES), strict=True
    ):
        if (person := person.strip()) not in submissions:
            submissions[person] = Submission(
                person=person, finished=not says_no(finished), seconds=read_number(seconds)
            )
        if answer:
            submissions[person].answers.append((question, unguarded(text), answer))
    _require_participants(submissions)
    return RawExport(list(submissions.values()))


def _require_participants(submissions: dict[str, Submission]) -> None:
    """Only a table that holds one person's answers can do without naming the participant."""
    unnamed = submissions.get("", Submission()).answers
    if unnamed and (len(submissions) > 1 or len({a[:2] for a in unnamed}) < len(unnamed)):
        raise UnreadableError(
            f"{len(unnamed):,} answers have no participant. "
            "Give every row a number or code in a column called participant.",
        )
