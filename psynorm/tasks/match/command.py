"""psynorm match"""

from typing import Any

import click

import psynorm
from psynorm.tasks.shared import click_design_options as shared
from psynorm.tasks.shared.click_model_options import given

_ITEMS_SHOWN = 60


@click.command("match")
@shared.design_options
@click.option("--n", type=int, required=True, metavar="N", help="How many items a condition gets.")
@shared.claim_options
@click.option(
    "--keep", metavar="SHARE", type=float, help="Of each manipulation's size. Default: 1."
)
@click.option("--seed", metavar="N", type=int, help="Default: 0.")
@click.option("--time-limit", metavar="SECONDS", type=float, help="Default: 20.")
@click.option("-o", "--output", metavar="OUT", help="The chosen rows, and the fillers.")
@shared.plain_table_options
def command(source: str, **options: Any) -> None:
    """Choose from a pool the items that best match the conditions, and keep the manipulation.

    \b
    Example:
      psynorm match pool.normed.xlsx --n 24 --equal target_zipf,target_strokes -o chosen.xlsx
    """
    found = psynorm.match(source, **given(options))
    shared.echo_lines(found.notes)
    chosen = found.items["item"][found.items["chosen"]]
    click.echo(f"Items: {', '.join(chosen[:_ITEMS_SHOWN])}{', …' * (len(chosen) > _ITEMS_SHOWN)}")
    shared.echo_table(found.balance)
    shared.echo_written(found.written)
