"""psynorm report"""

from typing import Any

import click

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.report.options import ReportOptions


@command(ReportOptions)
def report(**options: Any) -> None:
    """Write one web page: the matching table, plots, shaded sentences, flags and methods.

    \b
    Example:
      psynorm report items.normed.xlsx -o report.html --plots figures
    """
    click.echo(f"Wrote {psynorm.report(**options)}")
