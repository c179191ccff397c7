"""`psynorm prepare-corpus`."""

from typing import TYPE_CHECKING, Any

import click

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.prepare_corpus.options import CorpusOptions

if TYPE_CHECKING:
    from psynorm.tasks.prepare_corpus.run import Trained


@command(CorpusOptions)
def prepare_corpus(**options: Any) -> None:
    """Clean and segment a corpus once, for several models.

    CORPUS is wikipedia:zh (or another language's code), or files or folders that hold a MediaWiki
    dump, WikiExtractor output, Parquet, JSON or text, plain or compressed. A run that was stopped
    resumes when it is given again.

    \b
    Example:
      psynorm prepare-corpus wikipedia:zh -o zhwiki
    """
    echo_trained(psynorm.prepare_corpus(**options))


def echo_trained(written: "Trained") -> None:
    for note in written.notes:
        click.echo(f"Note: {note}", err=True)
    size, ngrams = written.manifest.corpus, written.manifest.training.get("ngrams")
    model = f"{sum(ngrams):,} n-grams from " if ngrams else ""
    click.echo(
        f"Wrote {written.folder}: {model}{size['tokens']:,} tokens "
        f"in {size['sentences']:,} sentences."
    )
