"""psynorm score"""

from typing import TYPE_CHECKING, Any

import click

import psynorm
from psynorm.core.commands import REFUSED, command
from psynorm.core.errors import PsynormError
from psynorm.tasks.score.options import ScoreCommandOptions

if TYPE_CHECKING:
    from psynorm.tasks.score.batch import Outcome

_PROBLEMS_SHOWN = 3


@command(ScoreCommandOptions)
def score(**keywords: Any) -> int:
    """Add surprisal, entropy, frequency and more to sheets or folders of stimuli.

    \b
    Examples:
      psynorm score stimuli/chinese_2x2.xlsx --preset starter
      psynorm score lists/ --text Sentence --item Item --by A,B -o normed/
    """
    from psynorm.tasks.score.batch import score_and_write

    options = ScoreCommandOptions.from_keywords(keywords)  # --watch may come from --config
    if options.watch:
        if options.scheduler:
            raise PsynormError("--watch runs on this machine. Leave out --scheduler.")
        typed = {k: v for k, v in keywords.items() if k not in ("inputs", "watch")}
        for outcome in psynorm.watch(keywords["inputs"], **typed):
            _summarise(outcome)
            click.echo(f"Watching {outcome.path}. Stop with Ctrl+C.")
    outcomes = score_and_write(options)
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
        severities = problems["severity"].value_counts()
        if counts := [f"{n:,} {kind}{'s' * (n > 1)}" for kind, n in severities.items()]:
            click.echo(f"Problems: {', '.join(counts)}. The problems table has them all.")
        serious = problems[problems["severity"] != "note"].sort_values("severity", kind="stable")
        for problem in serious.head(_PROBLEMS_SHOWN).itertuples():
            click.echo(f"  {problem.cell or 'all'}: {problem.problem}")
    click.echo(f"Wrote {', '.join(map(str, outcome.written))}")
