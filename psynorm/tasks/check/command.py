"""psynorm check"""

from pathlib import Path
from typing import Any

import click

import psynorm
from psynorm.core.commands import REFUSED, command
from psynorm.core.errors import PsynormError
from psynorm.tasks.check.options import IGNORED, CheckOptions


@command(CheckOptions, hidden=IGNORED)
def check(source: tuple[str, ...], **options: Any) -> int:
    """Show how a sheet will be read, and its problems. Loads no model.

    The other options of score are accepted and ignored, so you can type the same for both.

    \b
    Examples:
      psynorm check stimuli/chinese_2x2.xlsx
      psynorm check items.xlsx --sheet Exp1 --regions D:H --target-region F
    """
    status = 0
    for number, path in enumerate(source):
        try:
            click.echo("\n" * bool(number) + repr(psynorm.check(Path(path), **options)))
        except PsynormError as error:
            click.echo(f"Error: {error}", err=True)
            status = REFUSED
    return status
