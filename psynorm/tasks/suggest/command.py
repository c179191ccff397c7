"""psynorm suggest"""

from typing import TYPE_CHECKING, Any

import click

import psynorm
from psynorm.tasks.shared import click_design_options as shared
from psynorm.tasks.shared.click_model_options import given, model_options

if TYPE_CHECKING:
    import pandas as pd


@click.command("suggest")
@click.argument("source", metavar="IN")
@click.option("--item", metavar="I", required=True, help="The item whose target is to be replaced.")
@click.option("--condition", metavar="NAME", help="Only this condition's target. Default: each.")
@click.option(
    "--surprisal",
    metavar="[COND=]VALUE",
    multiple=True,
    help="12 (within a bit), 10:14, :8 or 15:. Default: like the other items. Repeats.",
)
@click.option("--model", metavar="LABEL", help="Whose surprisal. Default: the file's first model.")
@click.option(
    "--match",
    metavar="LIST",
    help="Changes to pos,length:0,strokes:2,zipf:0.3, such as zipf:0.5, strokes:any or pos:n.",
)
@click.option("--like", metavar="COND|WORD", help="The word to match. Default: the one replaced.")
@click.option("--lexicon", metavar="FILE", help="The words to choose among, one a line.")
@click.option("--top", metavar="K", type=int, help="How many words. Default: 10.")
@click.option(
    "--use", metavar="WORD|RANK", help="Put this word in place; -o is then a normed file."
)
@click.option("-o", "--output", metavar="OUT", help="The tables words and balance.")
@click.option("--item-column", metavar="COL", help="The item column. Default: as scored.")
@click.option("--by", metavar="COLS", help="The condition columns. Default: as scored.")
@click.option("--fillers", metavar="COL=VALUE", multiple=True, help="As in compare. Repeats.")
@click.option("--sheet", metavar="NAME", help="The sheet, if the workbook has several.")
@model_options
def command(source: str, **options: Any) -> None:
    """Suggest targets that keep the lexical match and reach a wanted surprisal in context.

    IN is a normed file. Its models are loaded again, unless options name others.

    \b
    Examples:
      psynorm suggest x.normed.xlsx --item 1 --condition unexpected --surprisal 14:
      psynorm suggest x.normed.xlsx --item 1 --condition unexpected --use 袜子 -o x2.xlsx
    """
    found = psynorm.suggest(source, **given(options))
    shared.echo_lines(found.notes)
    for _, words in found.words.groupby("replaces", sort=False):
        shared.echo_table(_a_row_a_word(words))
    click.echo("Rank 0 is the present target. * marks a surprisal outside the wanted range.")
    if "d_n_chars" in found.words:
        click.echo("d_ is the largest |d| between conditions over the whole set, with that word.")
    shared.echo_written(found.written)


def _a_row_a_word(words: "pd.DataFrame") -> "pd.DataFrame":
    surprisal = next(name for name in words if name.startswith("surprisal_"))
    high = words["wanted_high"].map("{:.1f}".format).replace("nan", "")
    wanted = words["wanted_low"].map("{:.1f}".format) + ":" + high
    cells = words[surprisal].map("{:.1f}".format).replace("nan", "")
    words = words.assign(
        heading=words["condition"] + " (" + wanted + ")",
        cell=cells + words["reached"].map({True: "", False: "*"}),
    )
    by_condition = words.pivot_table("cell", "rank", "heading", "first", sort=False)
    firsts = words.drop_duplicates("rank").set_index("rank")
    lexical = firsts.loc[:, "word":"condition"].iloc[:, :-1]
    return lexical.join([by_condition, firsts.filter(regex="^d_")]).reset_index()
