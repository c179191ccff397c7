"""psynorm match"""

from typing import Any

import click

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.match.options import MatchOptions
from psynorm.tasks.shared.printing import echo_lines, echo_table, echo_written

_ITEMS_SHOWN = 60
_INCONCLUSIVE = (
    "Inconclusive: the test showed neither a difference nor a match. Even equal means take enough "
    "items to show. Use more items, or set your own bound, as in --equal MEASURE:0.3."
)


@command(MatchOptions)
def match(**options: Any) -> None:
    """Choose from a pool the items that best match the conditions, and keep the manipulation.

    With --split, deal a pool into sets that match one another instead.

    \b
    Examples:
      psynorm match words.csv --split 3 --equal zipf,length --sds -o sets.xlsx
      psynorm match pool.normed.xlsx --n 24 --equal target_zipf,target_strokes -o chosen.xlsx
    """
    found = psynorm.match(**options)
    echo_lines(found.notes)
    chosen = found.items[found.items["chosen"]]
    labels = chosen["set"] if "set" in chosen else ["Items"] * len(chosen)
    for label, items in chosen["item"].groupby(labels):
        more = ", …" * (len(items) > _ITEMS_SHOWN)
        click.echo(f"{label}: {', '.join(items[:_ITEMS_SHOWN])}{more}")
    ratios = [] if options.get("sds") else found.balance.filter(like="sd_ratio").columns
    echo_table(found.balance.drop(columns=ratios))
    if found.balance["result"].eq("inconclusive").any():
        click.echo(_INCONCLUSIVE)
    echo_written(found.written)
