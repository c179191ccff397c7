"""`psynorm similar`."""

import math
from typing import Any

import click

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.similar.options import SimilarOptions


@command(SimilarOptions)
def similar(**options: Any) -> None:
    """List a word's neighbours in meaning, solve an analogy, or give cosines.

    \b
    Examples:
      psynorm similar 雨伞 --preset starter
      psynorm similar 东京 --plus 法国 --minus 日本 --embeddings wiki_vectors
      psynorm similar butter --to jam --to socks --preset english
    """
    for word, similarity in psynorm.similar(**options).itertuples(index=False):
        if math.isnan(similarity):
            click.echo(f"Note: there is no vector for {word}.", err=True)
        click.echo(f"{word}\t{'' if math.isnan(similarity) else f'{similarity:.3f}'}")
