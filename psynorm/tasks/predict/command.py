"""psynorm predict"""

from typing import TYPE_CHECKING, Any

import click

import psynorm
from psynorm.tasks.shared import click_design_options as shared
from psynorm.tasks.shared.click_layout_options import layout_options
from psynorm.tasks.shared.click_model_options import given, model_options

if TYPE_CHECKING:
    from psynorm.tasks.predict.run import Predictions

_ROWS_SHOWN = 12
_WORDS_A_ROW = 5


@click.command("predict")
@click.argument("source", metavar="TEXT_OR_SHEET")
@click.option("--top", metavar="K", type=int, help="How many words and tokens. Default: 10.")
@click.option("--lexicon", metavar="FILE", help="The words to choose among, one a line.")
@click.option("--beam", metavar="N", type=int, help="Unfinished words to follow. Default: 256.")
@click.option("--unit", metavar="bits|nats|log10", help="Default: bits.")
@click.option("--no-bos", is_flag=True, default=None, help="Use no start token.")
@click.option("--config", metavar="FILE", help="Options from a TOML file or a normed file.")
@click.option("-o", "--output", metavar="OUT", help="The tables words, summary and tokens.")
@model_options
@layout_options
def command(source: str, **options: Any) -> None:
    """List the likeliest whole next words and next tokens, as a model's cloze task.

    The place is the target's or a blank's (___), or else the end of the text.

    \b
    Examples:
      psynorm predict 外面下雨了，他买了一把 --preset starter
      psynorm predict stimuli/chinese_2x2.xlsx --preset starter -o cloze.xlsx
    """
    found = psynorm.predict(source, **given(options))
    shared.echo_lines(found.notes)
    if found.summary["model"].is_unique:
        _echo_one_text(found)
    else:
        _echo_first_rows(found)
    if found.written or not found.summary["model"].is_unique:
        shared.echo_written(found.written)


def _echo_one_text(found: "Predictions") -> None:
    import pandas as pd

    entropy = found.summary.columns[-2]
    for _, row in found.summary.fillna({"flags": ""}).iterrows():
        if pd.isna(row["covered"]):
            click.echo(f"{row['model']}: nothing to predict from, with no text and no start token.")
            continue
        click.echo(
            f"{row['model']}: constraint {row['constraint']:.3f}; word entropy "
            f"{row[entropy]:.2f} {entropy.rpartition('_')[2]}; the words found cover "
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
        shared.echo_table(pd.DataFrame(columns).reset_index())


def _echo_first_rows(found: "Predictions") -> None:
    shown = found.summary.head(_ROWS_SHOWN)
    few = shown["predictions"].str.split("; ").str[:_WORDS_A_ROW].str.join("; ")
    columns = ["row", "target", "model", "covered", "constraint", shown.columns[-2]]
    shared.echo_table(shown.filter(columns).assign(predictions=few))
    if len(found.summary) > _ROWS_SHOWN:
        click.echo(f"These are the first {_ROWS_SHOWN} of {len(found.summary):,} rows.")
