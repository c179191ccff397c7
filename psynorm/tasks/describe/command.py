"""psynorm describe"""

from typing import TYPE_CHECKING, Any

import click

import psynorm
from psynorm.core.commands import command
from psynorm.tasks.describe.options import DescribeOptions
from psynorm.tasks.shared.printing import echo_lines, echo_table

if TYPE_CHECKING:
    from psynorm.tasks.describe.result import Description

_WORDS_SHOWN = 10
_PAIRS_SHOWN = 3


@command(DescribeOptions)
def describe(**options: Any) -> None:
    """Count words and n-grams, and find similar sentences, clusters and topics.

    IN is a stimulus sheet, a normed file, or a corpus with one text a line.

    \b
    Example:
      psynorm describe stimuli/chinese_2x2.xlsx --preset starter --clusters 4 -o described.xlsx
    """
    description = psynorm.describe(**options)
    echo_lines(description.notes)
    echo_table(description.summary)
    _echo_findings(description)
    if description.written:
        first, *others = description.written
        click.echo(f"Wrote {first}" + f", and {len(others)} more files beside it" * bool(others))
    else:
        click.echo("Nothing was written: add -o OUT.xlsx to keep the tables and plots.")


def _echo_findings(description: "Description") -> None:
    top = description.word_counts.head(_WORDS_SHOWN)
    click.echo("Commonest words: " + ", ".join(top["word"] + " " + top["count"].astype("str")))
    click.echo(f"Near-duplicate pairs: {len(description.near_duplicates):,}")
    for pair in description.near_duplicates.head(_PAIRS_SHOWN).itertuples():
        click.echo(
            f"  Rows {pair.row} and {pair.other_row} ({pair.similarity:.2f}): {pair.text:.60}"
        )
    for kind, table in [("cluster", description.clusters), ("topic", description.topics)]:
        if table is not None:
            for (number, size), words in table.groupby([kind, "n_sentences"])["word"]:
                listed = " ".join(words.head(_WORDS_SHOWN))
                click.echo(f"{kind.capitalize()} {number} (n = {size:,}): {listed}")
    if description.matches is not None and len(description.matches):
        echo_table(description.matches.filter(["query", "row", "similarity", "distance", "text"]))
    if serious := description.problems["severity"].ne("note").sum():
        click.echo(f"Problems in the sheet: {serious:,}. See the problems table, or psynorm check.")
