"""psynorm compare"""

from typing import Any

import click

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.compare.options import CompareOptions
from psynorm.tasks.shared.printing import echo_lines, echo_table, echo_written

_FINDINGS_SHOWN = 2


@command(CompareOptions)
def compare(**options: Any) -> None:
    """Test whether the conditions differ and match where they should, and check the design.

    IN is a normed file, or any table with columns of numbers.

    \b
    Example:
      psynorm compare items.normed.xlsx --differ "target_surprisal:low>high" -o tests.xlsx
    """
    comparison = psynorm.compare(**options)
    click.echo(comparison.notes[0])
    echo_table(comparison.matching.drop(columns=["Pair", "t (df)", "d [95% CI]"]))
    echo_lines(comparison.notes[1:])
    for check, found in comparison.checks.groupby("check", sort=False):
        more = len(found) - _FINDINGS_SHOWN
        click.echo(f"{check.capitalize()}:")
        echo_lines(f"  {problem}" for problem in found["problem"].head(_FINDINGS_SHOWN))
        if more > 0:
            click.echo(f"  And {more:,} more, in the checks table.")
    echo_written(comparison.written)
