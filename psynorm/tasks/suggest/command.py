"""psynorm suggest"""

from typing import TYPE_CHECKING, Any

import click

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.shared.printing import echo_lines, echo_table, echo_written
from psynorm.tasks.suggest.options import SuggestOptions

if TYPE_CHECKING:
    import pandas as pd


@command(SuggestOptions, hidden=("masked_lm", "classifier", "norms"))
def suggest(**options: Any) -> None:
    """Suggest targets that keep the lexical match and reach a wanted surprisal in context.

    IN is a normed file. Its models are loaded again, unless options name others.

    \b
    Examples:
      psynorm suggest x.normed.xlsx --item 1 --condition unexpected --surprisal 14:
      psynorm suggest x.normed.xlsx --item 1 --condition unexpected --homophone-of 权利
      psynorm suggest x.normed.xlsx --item 1 --condition unexpected --use 袜子 -o x2.xlsx
    """
    found = psynorm.suggest(**options)
    echo_lines(found.notes)
    for target, words in found.words.groupby("replaces", sort=False):
        table = _one_row_for_each_word(words, found.unit)
        if found.claims is not None:
            own = found.claims[found.claims["replaces"] == target].groupby("word")
            met = own["holds"].sum().astype(str) + " of " + own.size().astype(str)
            agrees = own["item_agrees"].all().map({True: "yes", False: "no"})
            table["claims met"] = table["word"].map(met)
            if options.get("differ"):
                table["item agrees"] = table["word"].map(agrees)
        echo_table(table)
    click.echo("Rank 0 is the present target. * marks a surprisal outside the wanted range.")
    if "d_n_chars" in found.words:
        click.echo("d_ is the largest |d| between conditions over the whole set, with that word.")
    echo_written(found.written)


def _one_row_for_each_word(words: "pd.DataFrame", unit: str) -> "pd.DataFrame":
    high = words["wanted_high"].map("{:.1f}".format).replace("nan", "")
    wanted = words["wanted_low"].map("{:.1f}".format) + ":" + high
    cells = words[f"surprisal_{unit}"].map("{:.1f}".format).replace("nan", "")
    words = words.assign(
        heading=words["condition"] + " (" + wanted + ")",
        cell=cells + words["reached"].map({True: "", False: "*"}),
    )
    by_condition = words.pivot_table("cell", "rank", "heading", "first", sort=False)
    firsts = words.drop_duplicates("rank").set_index("rank")
    lexical = firsts.loc[:, "word":"condition"].iloc[:, :-1]
    effects = firsts.filter([f"d_{name}" for name in lexical])
    return lexical.join([by_condition, effects]).reset_index()
