"""What every reader gives, and the anonymous value that is made from it."""

from dataclasses import dataclass, field

import pandas as pd

Answer = tuple[str, str, str]  # the question's id, the question's text, and the answer


class UnreadableError(Exception):
    """A reader's refusal: the cause and the fix, to which the file's name is then added."""


@dataclass(slots=True)
class Submission:
    """One person's pass through a survey, as the service recorded it. It is not yet anonymous."""

    answers: list[Answer] = field(default_factory=list)
    person: str = ""  # a worker id or the like, if the service records one
    record: str = ""  # the service's id or time stamp for this submission
    preview: bool = False
    finished: bool = True
    rejected: bool = False  # by the researcher, or by the service as spam
    seconds: float | None = None


@dataclass
class RawExport:
    """What a reader found in one file."""

    submissions: list[Submission] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, repr=False, eq=False)
class Export:
    """The responses in one or more files, with nothing that identifies a person.

    `responses` has a row for each pass through a survey, in the order of the files:
        response   its number, from 1
        file       the name of its file
        service    such as "Qualtrics"
        person     a number from 1, shared by the responses of one worker id or Prolific id
        preview, finished, rejected
        repeated   true if the person has already answered most of these questions
        seconds    how long it took, or NaN

    `answers` has a row for each answer that is not blank:
        response
        question_id    the service's own name for the question, or ""
        question_text  as the export has it, which may include an instruction; or ""
        answer         the text as it was typed or chosen
    """

    responses: pd.DataFrame
    answers: pd.DataFrame
    notes: list[str]
