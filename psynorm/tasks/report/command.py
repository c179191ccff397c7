"""psynorm report"""

from typing import Any

import click

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.report.options import ReportOptions


@command(ReportOptions)
def report(**options: Any) -> None:
    """Write a Materials section: as a Word file, or as a web page with sentences and flags.

    \b
    Example:
      psynorm report items.normed.xlsx -o report.html --plots figures
      psynorm report items.normed.xlsx -o materials.docx --differ "target_surprisal:low>high"
    """
    click.echo(f"Wrote {psynorm.report(**options)}")
