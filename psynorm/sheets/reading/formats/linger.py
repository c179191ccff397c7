"""Linger's item files. Each item is a header, one or more lines of text, and any questions:

    # agreement 1 a
    The_teacher was@verb late.
    ? Was the teacher late? Y

An underscore joins words into one region, a bar divides regions where no space does, and @ gives
a region a tag.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce

from psynorm.core.errors import PsynormError
from psynorm.sheets.reading.formats.converted import Converted, as_grid
from psynorm.text.typography import separator

_HEADER = re.compile(r"[#＃]\s*(\S+)\s+(\S+)\s+(\S+)")
_QUESTIONS = {
    "?": re.compile(r".\w*\s+(?P<question>.+?)\s*(?<![A-Za-z])(?P<answer>[YNyn])"),
    "!": re.compile(r".\w*\s+(?P<question>[^{]+?)\s*\{(?P<choices>[^{}]*)\}\s*(?P<answer>.*)"),
    "*": re.compile(r".\w*\s+(?P<question>.+)"),
}
_EXAMPLES = {"?": "? Was he late? Y", "!": "! Who left? {Ann Bob} Ann", "*": "* Who left?"}
_MARKS = str.maketrans("＃？！", "#?!")  # as a Chinese keyboard types them
_CHOICE = re.compile(r'"([^"]*)"|([^\s{}"]+)')
_JOINER = re.compile(r"(?<=[^_])_(?=[^_])")  # a run of underscores is a blank to fill
_ROLES = ("filler", "practice")  # Linger ignores the condition of these experiments
_LINES_SEEN = 400


@dataclass
class _Item:
    line: int
    header: str
    text: list[str] = field(default_factory=list)
    questions: list[dict[str, str]] = field(default_factory=list)


def matches(text: str) -> bool:
    """True for a Linger file. A plain list may have # comments too, but far fewer of them."""
    lines = [line for _, line in _lines(text[:200_000])][:_LINES_SEEN]
    headers = [found for line in lines if (found := _HEADER.fullmatch(line))]
    if not headers:
        return False
    if any(_mark(line) == "?" and _QUESTIONS["?"].fullmatch(line) for line in lines):
        return True
    numbered = sum(any(map(str.isdigit, found[2])) for found in headers)
    text_lines = sum(_mark(line) not in "#?!*" for line in lines)
    return numbered >= max(2, len(headers) / 2, text_lines / 3)


def read(text: str, name: str) -> Converted:
    items = [item for item in _items(text, name) if not _is_comment(item)]
    has_regions = any(
        re.search(r"[|@]", line) or _JOINER.search(line) for item in items for line in item.text
    )
    rows = [_row(item, name, has_regions) for item in items]
    names = dict.fromkeys(column for row in rows for column in row)
    columns = sorted(names, key=lambda column: column.startswith("tag_"))
    layout = {"text": "sentence", "marks": "|" if has_regions else None}
    return Converted("a Linger item file", as_grid(columns, rows, name), layout)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, io.StringIO(text, newline=None)), 1)
    return ((number, line) for number, line in lines if line)


def _mark(line: str) -> str:
    return line[0].translate(_MARKS)


def _items(text: str, name: str) -> list[_Item]:
    items: list[_Item] = []
    for number, line in _lines(text):
        mark, where = _mark(line), f"Line {number} of {name}"
        if mark == "#":
            items.append(_Item(number, line))
        elif not items or (mark not in _QUESTIONS and items[-1].questions):
            raise PsynormError(
                f"{where} belongs to no item of this Linger file. Put a header such as "
                "'# exp1 3 a' above it, or delete it."
            )
        elif mark not in _QUESTIONS:
            items[-1].text.append(re.sub(r"^\\(?=[#?!*])", "", line))
        elif items[-1].text and (found := _QUESTIONS[mark].fullmatch(line)):
            items[-1].questions.append(_question(found))
        else:
            raise PsynormError(
                f"{where} starts with {mark}, but is not a Linger question, such as "
                f"'{_EXAMPLES[mark]}' below a sentence. If it is text, put \\ before it."
            )
    return items


def _is_comment(item: _Item) -> bool:
    """True for a # line with no text below it, unless it has an item's number."""
    header = _HEADER.fullmatch(item.header)
    return not item.text and not (header and header[2].isdigit())


def _question(found: re.Match[str]) -> dict[str, str]:
    cells = found.groupdict()
    for part in ("choices", "answer") if "choices" in cells else ():
        choices = (quoted or bare for quoted, bare in _CHOICE.findall(cells[part]))
        cells[part] = "; ".join(choice.replace("_", " ") for choice in choices)
    return cells


def _row(item: _Item, name: str, has_regions: bool) -> dict[str, str]:
    header = _HEADER.fullmatch(item.header)
    if header is None:
        raise PsynormError(
            f"Line {item.line} of {name} is not a Linger header. Give it an experiment, an item "
            "and a condition, such as '# exp1 3 a' or '# filler 3 -'."
        )
    experiment, number, condition = header.groups()
    regions, tagged = _regions(item.text)
    row = {
        "experiment": experiment,
        "item": number,
        "condition": experiment.lower() if experiment.lower() in _ROLES else condition,
        "sentence": " | ".join(regions) if has_regions else _joined(item.text),
    }
    for order, question in enumerate(item.questions, 1):
        ending = f"_{order}" if order > 1 else ""
        row |= {part + ending: cell for part, cell in question.items()}
    return row | {f"tag_{tag}": _joined(words) for tag, words in tagged.items()}


def _regions(lines: list[str]) -> tuple[list[str], dict[str, list[str]]]:
    """What a reader sees at each key press, and the regions that have each tag."""
    regions: list[str] = []
    tagged: dict[str, list[str]] = defaultdict(list)
    for chunk in " ".join(lines).split():
        for at, piece in enumerate(filter(None, chunk.split("|"))):
            words, _, tag = piece.partition("@")
            words = _JOINER.sub(" ", words)
            if tag:
                tagged[tag].append(words)
            # Two Latin regions would be joined by a space, which would make un|happy two words.
            if at and separator(regions[-1], words):
                regions[-1] += words
            else:
                regions.append(words)
    return regions, tagged


def _joined(parts: Sequence[str]) -> str:
    return reduce(lambda text, part: text + separator(text, part) + part, parts, "")
