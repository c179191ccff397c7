"""`psynorm train-classifier`."""

from typing import Any

import click

import psynorm
from psynorm.tasks.shared.click_model_options import given, segmenter_options
from psynorm.tasks.shared.click_vector_options import vector_options


@click.command("train-classifier")
@click.argument("labelled")
@click.option("--text", required=True, metavar="COL", help="The column of texts.")
@click.option("--label", required=True, metavar="COL", help="The column of their classes.")
@click.option("-o", "--output", required=True, metavar="DIR", help="The folder to write.")
@click.option("--sheet", metavar="NAME", help="The workbook's sheet.")
@click.option("--header", metavar="N|none", help="The row of column names. Default: detected.")
@click.option("--encoding", metavar="NAME", help="A text file's encoding. Default: detected.")
@click.option("--delimiter", metavar="CHAR", help="A text file's separator. Default: detected.")
@vector_options
@click.option(
    "--layer", metavar="N", type=int, help="The model's layer. Default: 5/6 of the way up."
)
@segmenter_options
@click.option("--validation", metavar="SHARE", type=float, help="Texts held back. Default: 0.1.")
@click.option("--epochs", metavar="N", type=int, help="The most passes to make. Default: 30.")
@click.option("--patience", metavar="N", type=int, help="Stop after N with no gain. Default: 3.")
@click.option("--seed", metavar="N", type=int, help="Default: 0.")
def command(**options: Any) -> None:
    """Train a BiLSTM on labelled texts, for `score --classifier`.

    It reads the hidden states of the preset's model (bert-base-chinese, bert-base-uncased or the
    starter), or the vectors that you name. DIR also gets the training curves, and the validation
    texts that the classifier gets wrong.

    \b
    Example:
      psynorm train-classifier reviews.csv --text review --label label -o valence
    """
    training = psynorm.train_classifier(**given(options))
    for reason, rows in training.left_out.groupby("reason")["row"]:
        click.echo(f"Left out {len(rows):,} row(s), from row {rows.iloc[0]}: {reason}.", err=True)
    click.echo(f"Wrote {training.folder}: {training}. See curves.png and errors.csv.")
