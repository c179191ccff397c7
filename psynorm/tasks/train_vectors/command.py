"""`psynorm train-vectors`."""

from typing import Any

import click

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.train_vectors.options import TrainVectorsOptions


@command(TrainVectorsOptions)
def train_vectors(**options: Any) -> None:
    """Train word2vec vectors, for `score --embeddings` and `similar`.

    CORPUS is wikipedia:zh (or another language's code), a prepare-corpus folder, or text with
    spaces between its words.

    \b
    Example:
      psynorm train-vectors wikipedia:zh --articles 50000 -o wiki_vectors
    """
    vectors = psynorm.train_vectors(**options)
    click.echo(f"Wrote {options['output']}: {vectors.card.details}.")
