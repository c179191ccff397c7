"""`psynorm train-vectors`."""

from typing import Any

import click

import psynorm
from psynorm.tasks.shared.click_corpus_options import articles_option
from psynorm.tasks.shared.click_model_options import given


@click.command("train-vectors")
@click.argument("corpus", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="DIR|FILE",
    help="A folder, or a .txt, .vec or .bin file in word2vec's format.",
)
@click.option(
    "--segmenter", metavar="NAME", help="Cut raw text first: hanlp, jieba, kiwi or whitespace."
)
@articles_option
@click.option("--encoding", metavar="NAME", help="The corpus's encoding. Default: detected.")
@click.option("--dimensions", metavar="N", type=int, help="Numbers in a vector. Default: 100.")
@click.option("--window", metavar="N", type=int, help="Words of context on each side. Default: 10.")
@click.option("--min-count", metavar="N", type=int, help="Leave out rarer words. Default: 5.")
@click.option("--epochs", metavar="N", type=int, help="Passes over the corpus. Default: 10.")
@click.option("--seed", metavar="N", type=int, help="Default: 0.")
@click.option(
    "--workers",
    metavar="N",
    type=int,
    help="Threads. More are faster, but only the default of 1 repeats a run exactly.",
)
def command(**options: Any) -> None:
    """Train word2vec vectors, for `score --embeddings` and `similar`.

    CORPUS is wikipedia:zh (or another language's code), a prepare-corpus folder, or text with
    spaces between its words.

    \b
    Example:
      psynorm train-vectors wikipedia:zh --articles 50000 -o wiki_vectors
    """
    vectors = psynorm.train_vectors(**given(options))
    click.echo(f"Wrote {options['output']}: {vectors.card.details}.")
