"""psynorm maze"""

from typing import Any

import click

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.maze.options import MazeOptions
from psynorm.tasks.shared.printing import echo_lines, echo_written
from psynorm.tasks.shared.scoring_options import MODELS_FOR_SCORE

_SENTENCES_SHOWN = 4


@command(MazeOptions, hidden=MODELS_FOR_SCORE)
def maze(**options: Any) -> None:
    """Choose a distractor for each word, for the maze task.

    A distractor matches the real word in length and frequency, but cannot continue the sentence.
    If IN is a normed file, its models are loaded again, unless options name others.

    \b
    Examples:
      psynorm maze stimuli/chinese_2x2.xlsx --preset starter -o maze.xlsx
      psynorm maze x.normed.xlsx --keep maze.xlsx --redo 5:3 --ban 手术,癌症 -o maze2.xlsx
    """
    found = psynorm.maze(**options)
    for _, row in found.sentences.head(_SENTENCES_SHOWN).iterrows():
        click.echo(f"Row {row['row']}\n  {row['words']}\n  {row['distractors']}")
    echo_lines(found.notes)
    echo_written(found.written)
