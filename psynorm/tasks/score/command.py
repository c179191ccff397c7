"""psynorm score"""

from typing import TYPE_CHECKING, Any

import click

import psynorm
from psynorm.core.commands import REFUSED
from psynorm.tasks.shared.click_layout_options import layout_options
from psynorm.tasks.shared.click_model_options import given, measure_options, model_options

if TYPE_CHECKING:
    from psynorm.tasks.score.batch import Outcome

_PROBLEMS_SHOWN = 3


@click.command("score")
@click.argument("inputs", metavar="IN...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="OUT", help="A file or a folder. Default: IN.normed.xlsx.")
@click.option("--format", metavar="NAME", help="Without a file in -o: xlsx, csv, tsv or parquet.")
@click.option("--config", metavar="FILE", help="Options from a TOML file or a normed file.")
@click.option(
    "--watch", is_flag=True, default=None, help="Score the changed rows again on each save."
)
@click.option("--scheduler", metavar="ADDRESS", help="Score on this Dask cluster.")
@layout_options
@model_options
@measure_options
def command(inputs: tuple[str, ...], **options: Any) -> int:
    """Add surprisal, entropy, frequency and more to sheets or folders of stimuli.

    \b
    Examples:
      psynorm score stimuli/chinese_2x2.xlsx --preset starter
      psynorm score lists/ --text Sentence --item Item --by A,B -o normed/
    """
    from psynorm.tasks.shared.config import with_config

    keywords = with_config(given(options), for_files=True)
    if keywords.get("watch"):
        for outcome in psynorm.watch(inputs, **keywords):
            _summarise(outcome)
            click.echo(f"Watching {outcome.path}. Stop with Ctrl+C.")
    outcomes = psynorm.score_files(inputs, **keywords)
    for outcome in outcomes:
        _summarise(outcome)
    refused = [str(outcome.path) for outcome in outcomes if outcome.error]
    if len(outcomes) > 1:
        click.echo(f"Scored {len(outcomes) - len(refused)} of {len(outcomes)} files.")
        if refused:
            click.echo(f"Refused: {', '.join(refused)}")
    return REFUSED if refused else 0


def _summarise(outcome: "Outcome") -> None:
    if outcome.error:
        click.echo(f"Error: {outcome.error}", err=True)
        return
    for note in outcome.notes:
        click.echo(note)
    for result in outcome.results:
        scored = result.scores["scored_text"].count()
        name = result.source.name if result.source else outcome.path
        click.echo(f"{name}: {scored:,} sentences, {len(result.words):,} words.")
        problems = result.problems
        if counts := [f"{kind} {n:,}" for kind, n in problems["severity"].value_counts().items()]:
            click.echo(f"Problems: {', '.join(counts)}. The problems table has them all.")
        serious = problems[problems["severity"] != "note"].sort_values("severity", kind="stable")
        for problem in serious.head(_PROBLEMS_SHOWN).itertuples():
            click.echo(f"  {problem.cell or 'all'}: {problem.problem}")
    click.echo(f"Wrote {', '.join(map(str, outcome.written))}")
