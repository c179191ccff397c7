"""`psynorm similar`."""

import math
from typing import Any

import click

import psynorm
from psynorm.tasks.shared.click_model_options import given
from psynorm.tasks.shared.click_vector_options import vector_options


@click.command("similar")
@click.argument("word")
@click.option("--plus", metavar="WORD", multiple=True, help="Add this word's vector. Repeats.")
@click.option("--minus", metavar="WORD", multiple=True, help="Subtract this one. Repeats.")
@click.option("--to", metavar="WORD", multiple=True, help="Give the cosine with this. Repeats.")
@click.option("--top", metavar="N", type=int, help="How many neighbours. Default: 10.")
@vector_options
@click.option(
    "--preset", metavar="NAME", help="Or the model of chinese (default), starter or english."
)
@click.option("--language", metavar="CODE", help="For a model. Default: by the word's script.")
def command(**options: Any) -> None:
    """List a word's neighbours in meaning, solve an analogy, or give cosines.

    \b
    Examples:
      psynorm similar 雨伞 --preset starter
      psynorm similar 东京 --plus 法国 --minus 日本 --embeddings wiki_vectors
      psynorm similar butter --to jam --to socks --preset english
    """
    for word, similarity in psynorm.similar(**given(options)).itertuples(index=False):
        if math.isnan(similarity):
            click.echo(f"Note: there is no vector for {word}.", err=True)
        click.echo(f"{word}\t{'' if math.isnan(similarity) else f'{similarity:.3f}'}")
