"""`psynorm prepare-corpus`."""

from typing import Any

import click

import psynorm
from psynorm.tasks.shared.click_corpus_options import corpus_options, print_written


@click.command("prepare-corpus")
@corpus_options
def command(**options: Any) -> None:
    """Clean and segment a corpus once, for several models.

    CORPUS is wikipedia:zh (or another language's code), or files or folders that hold a MediaWiki
    dump, WikiExtractor output, Parquet, JSON or text, plain or compressed. A run that was stopped
    resumes when it is given again.

    \b
    Example:
      psynorm prepare-corpus wikipedia:zh -o zhwiki
    """
    print_written(psynorm.prepare_corpus(**options))
