"""psynorm predict"""

from typing import TYPE_CHECKING, Any

import click

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.predict.options import PredictOptions
from psynorm.tasks.shared.printing import echo_lines, echo_table, echo_written
from psynorm.tasks.shared.scoring_options import MODELS_FOR_SCORE

if TYPE_CHECKING:
    from psynorm.tasks.predict.run import Predictions

_ROWS_SHOWN = 12
_WORDS_A_ROW = 5


@command(PredictOptions, hidden=MODELS_FOR_SCORE)
def predict(**options: Any) -> None:
    """List the likeliest whole next words and next tokens, as a model's cloze task.

    It predicts in place of the target or a blank (___), or else after the end of the text.

    \b
    Examples:
      psynorm predict 外面下雨了，他买了一把 --preset starter
      psynorm predict stimuli/chinese_2x2.xlsx --preset starter -o cloze.xlsx
    """
    found = psynorm.predict(**options)
    echo_lines(found.notes)
    if found.summary["model"].is_unique:
        _echo_one_text(found)
    else:
        _echo_first_rows(found)
    if found.written or not found.summary["model"].is_unique:
        echo_written(found.written)


def _echo_one_text(found: "Predictions") -> None:
    import pandas as pd

    entropy = f"word_entropy_{found.unit}"
    for _, row in found.summary.fillna({"flags": ""}).iterrows():
        if pd.isna(row["covered"]):
            click.echo(f"{row['model']}: nothing to predict from, with no text and no start token.")
            continue
        click.echo(
            f"{row['model']}: constraint {row['constraint']:.3f}; word entropy "
            f"{row[entropy]:.2f} {found.unit}; the words found cover "
            f"{row['covered']:.0%}. {row['flags']}".rstrip()
        )
        words, tokens = (
            table[table["model"] == row["model"]].set_index("rank")
            for table in (found.words, found.tokens)
        )
        columns = {
            "word": words["word"],
            "P(word)": words["probability"].map("{:.3g}".format),
            # Quotes show a token's leading space, and keep a line break on its line.
            "token": tokens["token"].map(repr),
            "P(token)": tokens["probability"].map("{:.3g}".format),
        }
        echo_table(pd.DataFrame(columns).reset_index())


def _echo_first_rows(found: "Predictions") -> None:
    shown = found.summary.head(_ROWS_SHOWN)
    few = shown["predictions"].str.split("; ").str[:_WORDS_A_ROW].str.join("; ")
    columns = ["row", "target", "model", "covered", "constraint", shown.columns[-2]]
    echo_table(shown.filter(columns).assign(predictions=few))
    if len(found.summary) > _ROWS_SHOWN:
        click.echo(f"These are the first {_ROWS_SHOWN} of {len(found.summary):,} rows.")
