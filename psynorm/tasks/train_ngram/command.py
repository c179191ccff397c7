"""`psynorm train-ngram`."""

from typing import Any

import click

import psynorm
from psynorm.tasks.shared.click_corpus_options import corpus_options, print_written


class _PruneTakesNumbers(click.Command):
    """Reads `--prune 0 1 1`, as KenLM's users type it, as `--prune 0,1,1`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        joined: list[str] = []
        for argument in args:
            if joined[-2:-1] == ["--prune"] and argument.replace(",", "").isdecimal():
                joined[-1] += f",{argument}"
            else:
                joined.append(argument)
        return super().parse_args(ctx, joined)


@click.command("train-ngram", cls=_PruneTakesNumbers)
@corpus_options
@click.option("--prepared", is_flag=True, help="CORPUS is one sentence a line, already cut.")
@click.option("--order", default=3, show_default=True, metavar="N", help="The n, from 2 to 6.")
@click.option(
    "--prune",
    metavar="N...",
    help="Drop 1-grams, 2-grams and so on that were seen this often or less, as in 0 1 1.  "
    "[default: 0; for over 50M tokens of wikipedia:CODE, 0 1]",
)
@click.option("--memory", metavar="SIZE", help="The most memory for estimation, such as 8G.")
def command(**options: Any) -> None:
    """Train a Kneser-Ney n-gram model, for `score --ngram`.

    CORPUS is wikipedia:zh (or another language's code), a prepare-corpus folder, or any files that
    prepare-corpus reads. A run that was stopped resumes when it is given again.

    \b
    Example:
      psynorm train-ngram wikipedia:zh -o wiki
    """
    print_written(psynorm.train_ngram(**options))
