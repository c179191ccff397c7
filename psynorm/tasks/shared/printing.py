"""Print what a command found."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

import click

from psynorm.text.script import display_width

if TYPE_CHECKING:
    import pandas as pd

_GAP = "  "
_NARROWEST_HEADER = 16  # a header is never wrapped to less than this


def echo_table(table: "pd.DataFrame", title: str = "") -> None:
    """Print in columns that line up even where a hanzi takes two places.

    A table that is too wide for the terminal has its headers wrapped. If that is not enough, it is
    printed in several parts, each of which starts with the first column.
    """
    columns = _columns(table, wrapped=not fits_the_terminal(table))
    click.echo(f"\n{title}" if title else "")
    for part in _parts(columns):
        widths = [max(map(display_width, column)) for column in part]
        for row in zip(*part, strict=True):
            cells = (
                cell + " " * (width - display_width(cell))
                for cell, width in zip(row, widths, strict=True)
            )
            click.echo(_GAP.join(cells).rstrip())
        click.echo()


def fits_the_terminal(table: "pd.DataFrame") -> bool:
    return _total_width(_columns(table, wrapped=False)) <= _terminal_width()


def _columns(table: "pd.DataFrame", wrapped: bool) -> list[list[str]]:
    """Return each column's lines: those of its header, and then its cells."""
    cells = table.round(2).astype("str").fillna("").to_numpy().T.tolist()
    headers = [[str(name)] for name in table.columns]
    if wrapped:
        widths = [max([_NARROWEST_HEADER, *map(display_width, column)]) for column in cells]
        headers = [
            textwrap.wrap(name, width, break_long_words=False)
            for (name,), width in zip(headers, widths, strict=True)
        ]
    level = zip(*zip_longest(*headers, fillvalue=""), strict=True)  # all of one height
    return [[*header, *column] for header, column in zip(level, cells, strict=True)]


def _parts(columns: list[list[str]]) -> Iterator[list[list[str]]]:
    part = columns[:2]
    for column in columns[2:]:
        if _total_width([*part, column]) > _terminal_width():
            yield part
            part = columns[:1]
        part.append(column)
    yield part


def _total_width(columns: list[list[str]]) -> int:
    return sum(max(map(display_width, column)) + len(_GAP) for column in columns) - len(_GAP)


def _terminal_width() -> int:
    return shutil.get_terminal_size(fallback=(132, 24)).columns


def echo_lines(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line)


def echo_written(paths: list[Path]) -> None:
    if paths:
        beside = f", and {len(paths) - 1} more tables beside it" * (len(paths) > 1)
        click.echo(f"Wrote {paths[0]}{beside}")
    else:
        click.echo("Nothing was written: add -o OUT.xlsx to keep the tables.")
