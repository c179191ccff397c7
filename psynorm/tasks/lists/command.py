"""psynorm lists"""

from typing import Any

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.lists.options import ListsOptions
from psynorm.tasks.shared.printing import echo_lines, echo_table, echo_written


@command(ListsOptions)
def lists(**options: Any) -> None:
    """Make Latin-square lists with fillers and a table for lme4; or a whole experiment.

    \b
    Examples:
      psynorm lists items.normed.xlsx --fillers type=filler --seed 7 -o lists.csv
      psynorm lists items.normed.xlsx --task spr --for jspsych -o experiment
    """
    made = psynorm.lists(**options)
    echo_lines(made.notes)
    echo_table(made.counts)
    if not made.experiment:
        echo_written(made.written)
    elif made.written:
        echo_lines(
            [f"Wrote {len(made.written)} files in {made.written[0].parent}. {made.next_step}"]
        )
    else:
        echo_lines(["Nothing was written: add -o FOLDER to keep the experiment."])
