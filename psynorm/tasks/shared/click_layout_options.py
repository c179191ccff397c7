"""The options that say how a sheet is laid out, shared by the commands that read one."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

_OPTIONS = (
    ("--sheet", "NAME|N|all", "The sheet to read. Default: the only one that fits."),
    ("--header", "N|N-M|none", "The header's row or rows. Default: found under any titles."),
    ("--encoding", "NAME", "A text file's encoding, such as gbk or big5. Default: detected."),
    ("--delimiter", "CHAR|tab|none", "What separates a text file's cells. Default: detected."),
    ("--text", "COL", "The column of sentences, by name or letter. Default: the one that fits."),
    ("--context", "COL|none", "Text that comes first, and is not scored. Default: by header."),
    ("--regions", "COLS", "A region a column: D:U is a range, C|D alternatives, E? optional."),
    ("--wide", "COLS", "A condition a column, each holding whole sentences."),
    ("--frame", "COL", "Sentences with a blank (___), to be filled from --fill."),
    ("--fill", "COLS", "The words for the blank, a condition a column."),
    ("--word", "COL", "One word a row. With --text, the words are placed in that sentence."),
    ("--sentence-id", "COLS", "With --word: the columns that tell sentences apart."),
    ("--word-order", "COL|none", "With --word: each word's position. Default: by header."),
    ("--target", "COL|none", "The column that names each sentence's target word."),
    ("--occurrence", "first|last", "Which to take where the --target word occurs twice."),
    ("--target-region", "NAME|N", "The region that is the target; -1 is the last."),
    ("--target-position", "COLS", "The target word's number, from 1. With --wide, a column each."),
    ("--target-style", "STYLE", "The target is in bold, italic, underline or color."),
    ("--target-marks", "OPEN,CLOSE|none", "The marks around a target. Default: 【】 and [[ ]]."),
    ("--marks", "auto|none|space|CHAR", "The mark between regions. Default: what most rows use."),
    ("--spaces", "regions|words", "Take spaces as region marks, or as your own segmentation."),
    ("--strip", "TEXT", "Text to remove before scoring, such as '<eos>', or numbering. Repeats."),
    ("--item", "COLS|none", "The item column, after any for the experiment. Default: found."),
    ("--item-rows", "N", "Every N consecutive rows are the versions of one item."),
    ("--by", "COLS|none", "The columns that name the condition. Default: found."),
    ("--pair", "COL,COL", "Two columns to compare in meaning, such as prime and target."),
)


def layout_options(command: Command) -> Command:
    """Add an option for each field of `Layout`. One that is not given is None, or empty."""
    for name, metavar, text in reversed(_OPTIONS):
        command = click.option(
            name,
            metavar=metavar,
            type=int if metavar == "N" else None,
            help=text,
            multiple=name == "--strip",
        )(command)
    return command
