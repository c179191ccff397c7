"""Google Forms: a time stamp, then one column for each question, headed by its text."""

import re
from collections import Counter

from psynorm.human.exports.cells import Rows, wide_answers
from psynorm.human.exports.export import RawExport, Submission
from psynorm.text.headers import response_columns

SERVICE = "Google Forms"

_MARKING = re.compile(r"(?is)(total )?score|总?得?分数?|.*\[(score|feedback)\]")  # of a quiz
_GRID_ROW = re.compile(r"(?s)(.*?) ?\[(.+)\]")  # the grid's title, then [the row's text]


def matches(header: list[str]) -> bool:
    return bool(response_columns(header, "timestamp"))


def read(rows: Rows) -> RawExport:
    header, *body = rows
    stamp = header.index(response_columns(header, "timestamp")[0])
    texts = {at: text for at, text in enumerate(header) if not _MARKING.fullmatch(text)}
    del texts[stamp]
    in_grids = {at: found for at, text in texts.items() if (found := _GRID_ROW.fullmatch(text))}
    titles = Counter(found[1] for found in in_grids.values())
    texts |= {at: found[2] for at, found in in_grids.items() if titles[found[1]] > 1}
    questions = {at: ("", text) for at, text in texts.items()}
    return RawExport([Submission(wide_answers(row, questions), record=row[stamp]) for row in body])
