"""psynorm check"""

from copy import copy
from pathlib import Path
from typing import Any

import click

import psynorm
from psynorm.core.commands import REFUSED
from psynorm.core.errors import PsynormError
from psynorm.tasks.score import command as score
from psynorm.tasks.shared.click_layout_options import layout_options
from psynorm.tasks.shared.click_model_options import given


@click.command("check")
@click.argument("inputs", metavar="IN...", nargs=-1, required=True)
@click.option("--config", metavar="FILE", help="Options from a TOML file or a normed file.")
@layout_options
def command(inputs: tuple[str, ...], **options: Any) -> int:
    """Show how a sheet will be read, and its problems. Loads no model.

    The other options of score are ignored, so either word fits the same command.

    \b
    Examples:
      psynorm check stimuli/chinese_2x2.xlsx
      psynorm check items.xlsx --sheet Exp1 --regions D:H --target-region F
    """
    status = 0
    for number, path in enumerate(inputs):
        try:
            click.echo("\n" * bool(number) + repr(psynorm.check(Path(path), **given(options))))
        except PsynormError as error:
            click.echo(f"Error: {error}", err=True)
            status = REFUSED
    return status


for _option in map(copy, score.command.params):
    if isinstance(_option, click.Option) and all(
        _option.name != own.name for own in command.params
    ):
        _option.hidden = True
        command.params.append(_option)
