"""psynorm responses"""

from typing import Any

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.responses.options import ResponsesOptions
from psynorm.tasks.shared.printing import echo_lines, echo_written


@command(ResponsesOptions)
def responses(**options: Any) -> None:
    """Turn people's cloze answers or ratings into norms, or join reading times to predictors.

    FILE is an export of Qualtrics, Wenjuanxing, Mechanical Turk, Google Forms, PCIbex or jsPsych,
    or a table with a row for each answer. For spr and maze, it holds the results of an experiment
    that psynorm lists wrote.

    \b
    Examples:
      psynorm responses answers.csv --task cloze --items items.normed.xlsx -o cloze.xlsx
      psynorm responses results/*.csv --task spr --items items.normed.xlsx -o times.csv
    """
    found = psynorm.responses(**options)
    echo_lines(found.notes)
    echo_lines(getattr(found, "left_out", ()))
    echo_lines(getattr(found.written, "notes", ()))
    echo_written(found.written)
