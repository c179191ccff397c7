"""psynorm report"""

from typing import Any

import click

import psynorm
from psynorm.tasks.shared.click_design_options import claim_options, design_options
from psynorm.tasks.shared.click_model_options import given


@click.command("report")
@design_options
@claim_options
@click.option("--measures", metavar="MEASURES", help="Those in the matching table and the plots.")
@click.option("-o", "--output", metavar="OUT.html", help="Default: IN.report.html.")
@click.option("--plots", metavar="FOLDER", help="Also save each plot there.")
@click.option("--plot-format", metavar="NAME", help="pdf (default), png or svg.")
def command(source: str, **options: Any) -> None:
    """Write one web page: the matching table, plots, shaded sentences, flags and methods.

    \b
    Example:
      psynorm report items.normed.xlsx -o report.html --plots figures
    """
    click.echo(f"Wrote {psynorm.report(source, **given(options))}")
