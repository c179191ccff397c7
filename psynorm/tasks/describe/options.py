"""The options of `describe`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from psynorm.core.files import PathLike
from psynorm.core.layout_options import LayoutOptions
from psynorm.core.options import Argument, Option, Options
from psynorm.models.presets import SegmenterOptions
from psynorm.tasks.shared.design_options import TablesOutput

if TYPE_CHECKING:
    import pandas as pd

    from psynorm.core.tables import Tables

PLOT_FORMATS = ("png", "svg", "pdf", "none")
_LARGE_SET = 10_000


@dataclass(frozen=True, kw_only=True)
class CountingOptions(Options):
    """What to count, and how to compare sentences. The `about` table records each of these."""

    help_heading = "Counting and comparing"

    tokens: Annotated[str, Option("", "What to count and compare.", choices=("word", "char"))] = (
        "word"
    )
    ngrams: Annotated[int, Option("N", "The longest n-gram to count.", within=(2, 6))] = 3
    min_count: Annotated[
        int | None,
        Option(
            "N",
            "Leave out rarer n-grams. Default: 1, or 2 past 10,000 sentences.",
            within=(1, None),
        ),
    ] = None
    weighting: Annotated[
        str, Option("", "How words are weighted, to find neighbours.", choices=("tfidf", "counts"))
    ] = "tfidf"
    metric: Annotated[
        str, Option("", "How nearness is measured.", choices=("cosine", "euclidean"))
    ] = "cosine"
    neighbours: Annotated[int, Option("N", "How many to list a sentence.", within=(1, 50))] = 5
    duplicate_similarity: Annotated[
        float, Option("COSINE", "Sentences this alike are near-duplicates.", within=(0.001, 1))
    ] = 0.8
    clusters: Annotated[
        int | None, Option("K", "Group the sentences by k-means.", within=(2, 200))
    ] = None
    topics: Annotated[int | None, Option("K", "Find LDA topics.", within=(2, 200))] = None
    seed: Annotated[
        int, Option("N", "For clusters, topics and the word cloud.", within=(0, 2**32 - 1))
    ] = 0

    def least_ngram_count(self, n_sentences: int) -> int:
        """In a large set, leave out the n-grams that occur once: they fill millions of rows."""
        return self.min_count or (2 if n_sentences > _LARGE_SET else 1)


@dataclass(frozen=True)
class DescribeOptions(CountingOptions, SegmenterOptions, LayoutOptions):
    source: Annotated[
        "PathLike | Tables | pd.DataFrame | Sequence[str]",
        Argument("IN", "A sheet, normed file, result, corpus, DataFrame or list of sentences."),
    ]
    _: KW_ONLY
    output: TablesOutput = None
    plots: Annotated[
        str, Option("", "The format of the plots, saved beside the output.", choices=PLOT_FORMATS)
    ] = "png"
    query: Annotated[
        str | Sequence[str], Option("TEXT", "Find the sentences closest to this.", repeats=True)
    ] = ()
    stopwords: Annotated[
        PathLike | None, Option("none|FILE", "Words not to count. Default: the language's list.")
    ] = None
    corpus: Annotated[
        bool, Option("", "The input is running text, with no header, columns or marks.")
    ] = False
