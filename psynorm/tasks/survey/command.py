"""psynorm survey"""

from typing import Any

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.shared.printing import echo_lines, echo_table
from psynorm.tasks.survey.options import SurveyOptions


@command(SurveyOptions)
def survey(**options: Any) -> None:
    """Make a cloze or rating questionnaire for Qualtrics, Wenjuanxing, a web page or a sheet.

    \b
    Examples:
      psynorm survey items.normed.xlsx --task cloze --for wenjuanxing -o cloze
      psynorm survey items.xlsx --task rating --scale 1-5 --for qualtrics -o ratings
    """
    made = psynorm.survey(**options)
    echo_lines(made.notes)
    echo_table(made.counts)
    if made.written:
        key, *lists = made.written
        echo_lines([f"Wrote {key}, and {len(lists)} more beside it. {made.next_step}"])
    else:
        echo_lines(["Nothing was written: add -o FOLDER to keep the lists."])
