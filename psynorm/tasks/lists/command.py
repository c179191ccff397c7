"""psynorm lists"""

from typing import Any

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.lists.options import ListsOptions
from psynorm.tasks.shared.printing import echo_lines, echo_table, echo_written


@command(ListsOptions)
def lists(**options: Any) -> None:
    """Make Latin-square lists with fillers for PCIbex or PsychoPy, and a table for lme4.

    \b
    Example:
      psynorm lists items.normed.xlsx --fillers type=filler --seed 7 -o lists.csv
    """
    made = psynorm.lists(**options)
    echo_lines(made.notes)
    echo_table(made.counts)
    echo_written(made.written)
