"""The options that say what a design is, and how the design commands print."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from psynorm.tasks.shared.click_model_options import combine

if TYPE_CHECKING:
    import pandas as pd

design_options = combine(
    click.argument("source", metavar="IN"),
    click.option(
        "--item",
        metavar="COLS",
        help="The item, after any experiment column; or none. Default: as scored.",
    ),
    click.option(
        "--item-rows", metavar="N", type=int, help="Every N consecutive rows are one item."
    ),
    click.option(
        "--paired", is_flag=True, help="An item's rows are versions, though they look unrelated."
    ),
    click.option("--by", metavar="COLS", help="The condition columns. Default: as scored."),
    click.option(
        "--fillers",
        metavar="COL=VALUE",
        multiple=True,
        help="The filler rows, or none. Default: find them. Repeats.",
    ),
    click.option("--sheet", metavar="NAME", help="The sheet, if the workbook has several."),
)

plain_table_options = combine(
    click.option("--header", metavar="N|none", help="If IN is not normed: its header row."),
    click.option("--encoding", metavar="NAME", help="If IN is not normed: its encoding."),
    click.option("--delimiter", metavar="CHAR", help="If IN is not normed: its separator."),
)

claim_options = combine(
    click.option(
        "--differ",
        metavar="'MEASURE:A>B'",
        multiple=True,
        help="A manipulation. A and B are conditions, or levels of a factor. Quote it. Repeats.",
    ),
    click.option(
        "--equal",
        metavar="MEASURES",
        multiple=True,
        help="Measures that must match. MEASURE:0.2 sets a bound in the measure's own units.",
    ),
    click.option(
        "--bound", metavar="SD", type=float, help="The least difference that matters. Default: 0.5."
    ),
)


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
