"""`psynorm train-ngram`."""

from typing import Any

import click

import psynorm
from psynorm.core.commands import SectionedCommand, command
from psynorm.tasks.prepare_corpus.command import echo_trained
from psynorm.tasks.train_ngram.options import TrainNgramOptions


class _PruneTakesNumbers(SectionedCommand):
    """Reads `--prune 0 1 1`, as KenLM's users type it, as `--prune 0,1,1`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        joined: list[str] = []
        for argument in args:
            if joined[-2:-1] == ["--prune"] and argument.replace(",", "").isdecimal():
                joined[-1] += f",{argument}"
            else:
                joined.append(argument)
        return super().parse_args(ctx, joined)


@command(TrainNgramOptions, cls=_PruneTakesNumbers)
def train_ngram(**options: Any) -> None:
    """Train a Kneser-Ney n-gram model, for `score --ngram`.

    CORPUS is wikipedia:zh (or another language's code), a prepare-corpus folder, or any files that
    prepare-corpus reads. A run that was stopped resumes when it is given again.

    \b
    Example:
      psynorm train-ngram wikipedia:zh -o wiki
    """
    echo_trained(psynorm.train_ngram(**options))
