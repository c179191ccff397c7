"""What `describe` returns: its tables, matrices and plots, and how they are saved."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from psynorm import sheets
from psynorm.core.destination import Writers, refuse_input
from psynorm.core.errors import PsynormError, require_choice
from psynorm.core.files import PathLike
from psynorm.core.tables import beside
from psynorm.tasks.describe.options import PLOT_FORMATS
from psynorm.tasks.describe.space import SentenceSpace
from psynorm.tasks.shared.command_result import CommandResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PLOTS = ("frequency", "cloud", "similarity")
_MATRICES = ("bag_of_words", "tfidf")
_WIDEST_MATRIX = 500_000  # in cells; a larger matrix is saved only in long form, as `weights`
_WIDEST_SHEET = 16_000  # Excel stops at 16,384 columns
_HEAT_MAP_SENTENCES = 300


@dataclass(repr=False, eq=False)
class Description(CommandResult):
    """The tables that `describe` returns."""

    sentences: pd.DataFrame  # the user's table, with each sentence's neighbour, cluster and topic
    summary: pd.DataFrame
    word_counts: pd.DataFrame
    ngram_counts: pd.DataFrame
    stop_words: pd.DataFrame  # the counts that `word_counts` leaves out
    neighbours: pd.DataFrame
    near_duplicates: pd.DataFrame
    matches: pd.DataFrame | None  # with `query`
    clusters: pd.DataFrame | None
    topics: pd.DataFrame | None
    weights: pd.DataFrame  # each word of each sentence, with its count and TF-IDF weight
    problems: pd.DataFrame
    about: pd.DataFrame
    _space: SentenceSpace
    _stimulus: np.ndarray  # for each row of `sentences`, its row in `_space`; repeats share one

    shown = ("summary", "word_counts", "near_duplicates")

    @property
    def vocabulary(self) -> list[str]:
        """The words that head the columns of `bag_of_words` and `tfidf`."""
        return self._space.vocabulary.tolist()

    @property
    def bag_of_words(self) -> sparse.csr_array:
        """Counts, with a row for each row of `sentences`."""
        return self._space.counts[self._stimulus]

    @property
    def tfidf(self) -> sparse.csr_array:
        return self._space.tfidf[self._stimulus]

    def figures(self) -> dict[str, "Figure"]:
        """The frequency chart, the word cloud and the similarity heat map."""
        from psynorm.reporting import text_plots

        counts = self.word_counts.set_index("word")["count"]
        filled = np.flatnonzero(np.diff(self._space.counts.indptr))
        shown = filled[:: -(-len(filled) // _HEAT_MAP_SENTENCES)]
        labels = self._space.labels.iloc[shown]
        title = "Similarity of the sentences"
        if len(shown) < len(filled):
            title = f"Similarity of {len(shown)} of {len(filled):,} sentences, evenly spaced"
        figures = (
            text_plots.frequency_chart(counts),
            text_plots.word_cloud(counts, self._space.options.seed),
            text_plots.similarity_heat_map(
                self._space.cosines(shown), labels["row"].tolist(), labels["text"].tolist(), title
            ),
        )
        return dict(zip(_PLOTS, figures, strict=True))

    def save(self, path: PathLike, plots: str = "png") -> list[Path]:
        """Write a workbook, or x.csv with the other tables beside it. Plots go beside either."""
        path = check_destination(path, plots, self.inputs)
        tables = self.tables | self._wide_matrices()
        written = sheets.write_tables(path, tables, self.inputs, beside=self._plots(path, plots))
        self.notes += written.notes
        if stale := [old.name for old in _side_files(path) if old not in written and old.exists()]:
            self.notes.append(f"Not part of this output, though beside it: {', '.join(stale)}.")
        return written

    def _wide_matrices(self) -> dict[str, pd.DataFrame]:
        words = self.vocabulary
        if len(words) > _WIDEST_SHEET or len(words) * len(self._stimulus) > _WIDEST_MATRIX:
            return {}
        index = pd.DataFrame({"sentence_index": np.arange(len(self._stimulus)) + 1})
        return {
            name: beside(index, pd.DataFrame(getattr(self, name).toarray(), columns=words))
            for name in _MATRICES
        }

    def _plots(self, path: Path, plots: str) -> Writers:
        if plots == "none":
            return {}
        from psynorm.reporting.figures import figure_writer

        writers = {}
        try:
            for name, figure in self.figures().items():
                writers[path.with_name(f"{path.stem}.{name}.{plots}")] = figure_writer(figure)
        except PsynormError as error:  # a missing font must not cost the tables
            self.notes.append(f"Only {len(writers)} of the plots were saved. {error}")
        return writers


def check_destination(path: PathLike, plots: str, inputs: list[Path]) -> Path:
    require_choice("--plots", plots, PLOT_FORMATS)
    path = sheets.check_output(path, inputs)
    for side in _side_files(path):
        refuse_input(side, inputs)
    return path


def _side_files(path: Path) -> list[Path]:
    """List every file that an output at `path` may write beside it."""
    endings = [f"{plot}.{kind}" for plot in _PLOTS for kind in PLOT_FORMATS[:-1]]
    if not path.suffix.lower().startswith(".xls"):
        tables = [name for name in Description.__annotations__ if not name.startswith("_")]
        endings += [name + path.suffix for name in (*tables[1:], *_MATRICES)]
    return [path.with_name(f"{path.stem}.{ending}") for ending in endings]
