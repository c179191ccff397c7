"""psynorm match"""

from typing import Any

import click

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.match.options import MatchOptions
from psynorm.tasks.shared.printing import echo_lines, echo_table, echo_written

_ITEMS_SHOWN = 60


@command(MatchOptions)
def match(**options: Any) -> None:
    """Choose from a pool the items that best match the conditions, and keep the manipulation.

    \b
    Example:
      psynorm match pool.normed.xlsx --n 24 --equal target_zipf,target_strokes -o chosen.xlsx
    """
    found = psynorm.match(**options)
    echo_lines(found.notes)
    chosen = found.items["item"][found.items["chosen"]]
    click.echo(f"Items: {', '.join(chosen[:_ITEMS_SHOWN])}{', …' * (len(chosen) > _ITEMS_SHOWN)}")
    echo_table(found.balance)
    echo_written(found.written)
