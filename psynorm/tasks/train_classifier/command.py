"""`psynorm train-classifier`."""

from typing import Any

import click

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.train_classifier.options import TrainClassifierOptions


@command(TrainClassifierOptions)
def train_classifier(**options: Any) -> None:
    """Train a BiLSTM on labelled texts, for `score --classifier`.

    It reads the hidden states of the preset's model (bert-base-chinese, bert-base-uncased or the
    starter), or the vectors that you name. DIR also gets the training curves, and the validation
    texts that the classifier gets wrong.

    \b
    Example:
      psynorm train-classifier reviews.csv --text review --label label -o valence
    """
    training = psynorm.train_classifier(**options)
    for reason, rows in training.left_out.groupby("reason")["row"]:
        click.echo(f"Left out {len(rows):,} row(s), from row {rows.iloc[0]}: {reason}.", err=True)
    click.echo(f"Wrote {training.folder}: {training}. See curves.png and errors.csv.")
