"""Helpers that several readers use on an export's cells."""

from collections.abc import Mapping, Sequence

from psynorm.human.exports.export import Answer
from psynorm.text.headers import response_columns

Rows = list[list[str]]  # a table of text, starting with its header
Questions = Mapping[int, tuple[str, str]]  # by column: the question's id and text


def wide_answers(row: Sequence[str], questions: Questions) -> list[Answer]:
    """Return the answers in a row of a table that has one column for each question."""
    return [(*question, row[column]) for column, question in questions.items() if row[column]]


def first_filled(record: Mapping[str, str], role: str) -> str:
    """Return the best filled cell for a role such as "text", or "" if there is none."""
    return next((record[name] for name in response_columns(record, role) if record[name]), "")


def says_no(cell: str) -> bool:
    return cell.strip().casefold() in ("0", "false", "no", "否", "假", "falsch", "faux", "falso")
