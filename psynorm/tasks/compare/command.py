"""psynorm compare"""

from typing import TYPE_CHECKING, Any

import click

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.compare.options import CompareOptions
from psynorm.tasks.shared.printing import echo_lines, echo_table, echo_written, fits_the_terminal

if TYPE_CHECKING:
    import pandas as pd

    from psynorm.tasks.compare.run import Comparison

_FINDINGS_SHOWN = 2
_MEASURES_SHOWN = 30
_EFFECTS_SHOWN = 7  # all those of three factors


@command(CompareOptions)
def compare(**options: Any) -> None:
    """Test whether the conditions differ and match where they should, and check the design.

    IN is a normed file, or any table with columns of numbers.

    \b
    Examples:
      psynorm compare items.normed.xlsx --differ "target_surprisal:low>high" -o tests.xlsx
      psynorm compare x.normed.xlsx --differ "target_zipf:hf>lf" --equal target_zipf@cloze
      psynorm compare x.normed.xlsx --differ "target_surprisal:(a-b)>(c-d)" --region all
    """
    comparison = psynorm.compare(**options)
    click.echo(comparison.notes[0])
    for experiment, table in _by_experiment(comparison.matching, "Experiment"):
        _echo_matching(experiment, table)
    _echo_effects(comparison)
    _echo_regions(comparison)
    _echo_people(comparison)
    echo_lines(comparison.notes[1:])
    for check, found in comparison.checks.groupby("check", sort=False):
        more = len(found) - _FINDINGS_SHOWN
        click.echo(f"{check.capitalize()}:")
        echo_lines(f"  {problem}" for problem in found["problem"].head(_FINDINGS_SHOWN))
        if more > 0:
            click.echo(f"  And {more:,} more, in the checks table.")
    echo_written(comparison.written)


def _by_experiment(table: "pd.DataFrame", column: str) -> list[tuple[str, "pd.DataFrame"]]:
    """Cut a table into one for each experiment, each with the start of a title."""
    if table.columns[0] != column:
        return [("", table)]
    groups = table.groupby(column, sort=False)
    return [(f"{name}: ", own.drop(columns=column)) for name, own in groups]


def _echo_matching(title: str, table: "pd.DataFrame") -> None:
    shown = table.drop(columns=["Pair", "t (df)", "d [95% CI]"]).head(_MEASURES_SHOWN)
    shown = shown.loc[:, (shown != "").any()]  # without the conditions of other experiments
    if not fits_the_terminal(shown) and len(shown.columns) > len(shown):
        # With many conditions, each gets a row, and each measure a column.
        shown = shown.set_index("Measure").T.rename_axis("Condition").reset_index()
    echo_table(shown, title and f"{title}means (SD)")
    if len(table) > _MEASURES_SHOWN:
        click.echo(f"And {len(table) - _MEASURES_SHOWN:,} more measures, in the matching table.")


def _echo_effects(comparison: "Comparison") -> None:
    """Print the effects on the measures that should differ, or else on the first measure."""
    from psynorm.stats.pairs import ALPHA
    from psynorm.stats.wording import effects_table

    claimed = [each.measure for each in comparison.outcomes if each.kind != "equality"]
    for title, effects in _by_experiment(comparison.effects, "experiment"):
        for name in dict.fromkeys(claimed or effects["measure"][:1]):
            own = shown = effects[effects["measure"] == name]
            if len(own) > _EFFECTS_SHOWN:
                shown = own[(own["p"] < ALPHA) | ~own["effect"].str.contains(" × ")]
            if len(own):
                echo_table(effects_table(shown), f"{title}Effects on {name}")
            if hidden := len(own) - len(shown):
                click.echo(f"Interactions with p > .05 are left out ({hidden} of them).")


def _echo_people(comparison: "Comparison") -> None:
    if comparison.human_agreement is None or comparison.disagreements is None:
        return
    echo_table(comparison.human_agreement.drop(columns="model_measure"), "Models and people")
    furthest = comparison.disagreements.drop_duplicates(["model", "human_measure"])
    shown = furthest[["model", "human_measure", "row", "scored_text"]]
    echo_table(shown, "Where they disagree most (more are in the disagreements table)")


def _echo_regions(comparison: "Comparison") -> None:
    from psynorm.stats.wording import regions_table

    if comparison.regions is None:
        return
    for title, regions in _by_experiment(comparison.regions, "experiment"):
        for (contrast, model), own in regions.groupby(["contrast", "model"], sort=False):
            echo_table(regions_table(own), f"{title}Surprisal by region, {model}: {contrast}")
