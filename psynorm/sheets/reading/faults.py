"""What can be wrong with the cells of one stimulus."""

from collections.abc import Iterator, Sequence

import regex

from psynorm.core.problems import Cell, Problem, ReadingKind
from psynorm.lexicon.divided_words import divided_word
from psynorm.sheets import limits
from psynorm.sheets.detecting.kinds import is_ditto
from psynorm.sheets.reading.table import SheetTable
from psynorm.text.spans import Span

_EXCEL_ERROR = regex.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|CALC!)")
_PLACEHOLDERS = {
    "NA",
    "N/A",
    "n/a",
    "NaN",
    "nan",
    "NULL",
    "null",
    "None",
    "none",
    "-",
    "∅",
    "Ø",
    "无",
}
_SPECIAL_TOKEN = r"\[(?:CLS|SEP|UNK|MASK|PAD)\]|<\|[^|<>]+\|>|<(?:/?s|eos|bos|unk|pad|mask)>"
_MARKUP = regex.compile(
    rf"(?P<token>{_SPECIAL_TOKEN})|</?\w+>|&\w+;|_+|\\[nt]|[#|｜{{}}\ufffd]|(?<!\d)[*/／]|[*/／](?!\d)"
)
_BRACKET = regex.compile(rf"(?:{_SPECIAL_TOKEN})(*SKIP)(*FAIL)|[\[\]［］〖〗〔〕【】{{}}｛｝]")
_IN_A_WORD = regex.compile(r"(?<=\p{Latin})\p{Latin}")


def unscored(cell: Cell, problem: str, fix: str) -> Problem:
    return Problem(
        ReadingKind.NOT_SCORED, "error", problem, "The sentence is not scored.", fix, cell
    )


def no_target(cell: Cell, problem: str, fix: str) -> Problem:
    return Problem(
        ReadingKind.NO_TARGET,
        "error",
        problem,
        "The sentence is scored, but has no target values.",
        fix,
        cell,
    )


def cell_faults(table: SheetTable, column: str, at: int, *, optional: bool) -> Iterator[Problem]:
    """Check one cell. `optional` is true for a region or a context, which may be left empty."""
    text = table.cells[column][at]
    if len(text) > limits.CELL_CHARACTERS:
        what = f"Cell {table.address(column, at)} of {table.name}"
        limits.require_within(limits.CELL_CHARACTERS, len(text), what, "characters", "Split it.")
    if text[:1] == "#" and _EXCEL_ERROR.fullmatch(text):
        problem = f"The cell holds the error {text}."
        yield unscored(table.address(column, at), problem, "Mend its formula.")
    elif text[:1] == "=" and table.grid:
        if (table.rows[at] - 1, table.columns[column]) in table.grid.uncalculated:
            problem = "The cell holds a formula with no stored value."
            fix = "Open the workbook in Excel or LibreOffice, and save it."
            yield unscored(table.address(column, at), problem, fix)
    elif optional and text in _PLACEHOLDERS:
        problem, effect = f"The cell holds only {text}.", "The models read it as part of the text."
        fix = "If it stands for nothing, empty the cell."
        yield Problem(
            ReadingKind.PLACEHOLDER, "warning", problem, effect, fix, table.address(column, at)
        )


def ditto_faults(table: SheetTable, column: str, at: int) -> Iterator[Problem]:
    if at and is_ditto(text := table.cells[column][at]):
        problem = f"The cell holds the ditto {text.strip()} in place of its text."
        fix = "Copy the text down, or merge the cells."
        yield unscored(table.address(column, at), problem, fix)


def bracket_faults(cell: Cell, text: str) -> Iterator[Problem]:
    """Check a text with no target for brackets that were probably meant to mark one."""
    if found := _BRACKET.findall(text):
        problem = f"The text holds {' '.join(dict.fromkeys(found))}, which is not a target mark."
        fix = "Mark the target as the other rows do. For brackets that are text, use round ones."
        yield unscored(cell, problem, fix)


def mark_faults(cell: Cell, text: str, target: Span) -> Iterator[Problem]:
    if edges := [edge for edge in target if _IN_A_WORD.match(text, edge)]:
        word = text[: edges[0]].split()[-1] + text[edges[0] :].split()[0]
        effect = "The models read it as one word, and only a part of that is the target."
        fix = "If it is two words, type a space between them."
        yield Problem(
            ReadingKind.MARK_INSIDE_WORD,
            "warning",
            f"A target mark stands inside {word}.",
            effect,
            fix,
            cell,
        )
    elif divided := divided_word(text, target):
        effect = "The word is divided, and its parts are scored as words of their own."
        fix = "If you mean the whole word, move the mark."
        yield Problem(
            ReadingKind.MARK_INSIDE_WORD,
            "warning",
            f"A target mark stands inside {divided}.",
            effect,
            fix,
            cell,
        )


def typing_faults(cell: Cell, text: str, slips: Sequence[str]) -> Iterator[Problem]:
    if slips:
        problem = f"The text has {' and '.join(dict.fromkeys(slips))}."
        effect = "None: the models read a tidied copy."
        yield Problem(ReadingKind.TIDIED, "note", problem, effect, "Retype it, if you wish.", cell)
    for markup, token in {found[0]: found["token"] for found in _MARKUP.finditer(text)}.items():
        what = f"the special token {markup}" if token else f"{markup}, which may be markup"
        effect = "The models read it as ordinary characters, which changes the later values."
        fix = f"If it is not text, delete it, or use --strip '{markup}'"
        fix += "." if len(markup) > 1 else f" or --marks '{markup}'."
        yield Problem(ReadingKind.MARKUP, "warning", f"The text holds {what}.", effect, fix, cell)
