"""psynorm describe"""

from typing import TYPE_CHECKING, Any

import click

import psynorm
from psynorm.tasks.shared.click_design_options import echo_lines, echo_table
from psynorm.tasks.shared.click_layout_options import layout_options
from psynorm.tasks.shared.click_model_options import given, segmenter_options

if TYPE_CHECKING:
    from psynorm.tasks.describe.result import Description

_WORDS_SHOWN = 10
_PAIRS_SHOWN = 3


@click.command("describe")
@click.argument("source", metavar="IN")
@click.option("-o", "--output", metavar="OUT", help="An xlsx, CSV, TSV or Parquet file.")
@click.option("--query", metavar="TEXT", multiple=True, help="Find the closest sentences. Repeats.")
@click.option("--clusters", metavar="K", type=int, help="Group the sentences by k-means.")
@click.option("--topics", metavar="K", type=int, help="Find LDA topics.")
@click.option("--stopwords", metavar="none|FILE", help="Default: those of the language.")
@click.option("--tokens", metavar="word|char", help="What to count and compare. Default: word.")
@click.option("--ngrams", metavar="N", type=int, help="The longest n-gram to count. Default: 3.")
@click.option(
    "--min-count",
    metavar="N",
    type=int,
    help="Leave out rarer n-grams. Default: 1, or 2 past 10,000 sentences.",
)
@click.option("--weighting", metavar="tfidf|counts", help="For neighbours. Default: tfidf.")
@click.option("--metric", metavar="cosine|euclidean", help="For neighbours. Default: cosine.")
@click.option("--neighbours", metavar="N", type=int, help="How many to list. Default: 5.")
@click.option(
    "--duplicate-similarity",
    metavar="COSINE",
    type=float,
    help="Where near-duplicates begin. Default: 0.8.",
)
@click.option("--plots", metavar="png|svg|pdf|none", help="Saved beside OUT. Default: png.")
@click.option("--seed", metavar="N", type=int, help="For clusters, topics and the word cloud.")
@click.option("--corpus", is_flag=True, help="IN is running text: no header, columns or marks.")
@segmenter_options
@layout_options
def command(source: str, **options: Any) -> None:
    """Count words and n-grams, and find similar sentences, clusters and topics.

    IN is a stimulus sheet, a normed file, or a corpus with one text a line.

    \b
    Example:
      psynorm describe stimuli/chinese_2x2.xlsx --preset starter --clusters 4 -o described.xlsx
    """
    description = psynorm.describe(source, **given(options))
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
