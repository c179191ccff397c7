"""psynorm compare"""

from typing import Any

import click

import psynorm
from psynorm.tasks.shared import click_design_options as shared
from psynorm.tasks.shared.click_model_options import given

_FINDINGS_SHOWN = 2


@click.command("compare")
@shared.design_options
@shared.claim_options
@click.option("--measures", metavar="MEASURES", help="Compare only these. Default: all.")
@click.option("-o", "--output", metavar="OUT", help="An xlsx, CSV, TSV or Parquet file.")
@shared.plain_table_options
def command(source: str, **options: Any) -> None:
    """Test whether the conditions differ and match where they should, and check the design.

    IN is a normed file, or any table with columns of numbers.

    \b
    Example:
      psynorm compare items.normed.xlsx --differ "target_surprisal:low>high" -o tests.xlsx
    """
    comparison = psynorm.compare(source, **given(options))
    click.echo(comparison.notes[0])
    shared.echo_table(comparison.matching.drop(columns=["Pair", "t (df)", "d [95% CI]"]))
    shared.echo_lines(comparison.notes[1:])
    for check, found in comparison.checks.groupby("check", sort=False):
        more = len(found) - _FINDINGS_SHOWN
        click.echo(f"{check.capitalize()}:")
        shared.echo_lines(f"  {problem}" for problem in found["problem"].head(_FINDINGS_SHOWN))
        if more > 0:
            click.echo(f"  And {more:,} more, in the checks table.")
    shared.echo_written(comparison.written)
