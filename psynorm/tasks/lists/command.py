"""psynorm lists"""

from typing import Any

import click

import psynorm
from psynorm.tasks.shared import click_design_options as shared
from psynorm.tasks.shared.click_model_options import given


@click.command("lists")
@shared.design_options
@click.option("--max-run", metavar="N", type=int, help="Most of a condition in a row. Default: 2.")
@click.option("--seed", metavar="N", type=int, help="For the order of trials. Default: 0.")
@click.option("-o", "--output", metavar="OUT", help="An xlsx, CSV, TSV or Parquet file.")
@shared.plain_table_options
def command(source: str, **options: Any) -> None:
    """Make Latin-square lists with fillers for PCIbex or PsychoPy, and a table for lme4.

    \b
    Example:
      psynorm lists items.normed.xlsx --fillers type=filler --seed 7 -o lists.csv
    """
    made = psynorm.lists(source, **given(options))
    shared.echo_lines(made.notes)
    shared.echo_table(made.counts)
    shared.echo_written(made.written)
