"""Print what a command found."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    import pandas as pd


def echo_table(table: "pd.DataFrame") -> None:
    """Print in columns that line up even where a hanzi takes two places."""
    rows = [
        list(map(str, table.columns)),
        *table.round(2).astype("str").fillna("").to_numpy().tolist(),
    ]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    click.echo()
    for row in rows:
        cells = (
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        click.echo("  ".join(cells).rstrip())
    click.echo()


def echo_lines(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line)


def echo_written(paths: list[Path]) -> None:
    if paths:
        beside = f", and {len(paths) - 1} more tables beside it" * (len(paths) > 1)
        click.echo(f"Wrote {paths[0]}{beside}")
    else:
        click.echo("Nothing was written: add -o OUT.xlsx to keep the tables.")


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
