"""Score a sheet, a DataFrame or a list of sentences."""

from typing import Any

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.scoring.fit import require_script
from psynorm.scoring.pipeline import score_stimuli
from psynorm.scoring.toolkit import Toolkit
from psynorm.tasks.score.assemble import assemble
from psynorm.tasks.shared.config import Options, model_keywords, sort_options, with_config
from psynorm.tasks.shared.loading import load_toolkit
from psynorm.tasks.shared.result import Result, files_behind
from psynorm.tasks.shared.sources import with_text_listed
from psynorm.text.languages import language_for


class Scorer:
    """Loads the models once, for any number of calls to `score`.

    Takes the options of `psynorm score` as keywords. Those that are not about models, such as
    `unit` or `text`, become the defaults of each call.
    """

    def __init__(self, **options: Any) -> None:
        self._keywords = with_config(options)
        self.options = sort_options(self._keywords).models
        self.toolkit = load_toolkit(self.options)

    def score(self, source: Any, **options: Any) -> Result:
        """Score a file, a DataFrame, a list of sentences or one sentence."""
        chosen = self.resolve(**options)
        return _score(_read_one(source, chosen), self.toolkit, chosen)

    def resolve(self, **options: Any) -> Options:
        """A call's options over this Scorer's own."""
        given = with_config(options)
        chosen = sort_options(self._keywords | given)
        if chosen.models.settings() != self.options.settings():
            names = ", ".join(model_keywords(given))
            raise PsynormError(f"This Scorer's models are loaded. Give {names} to a new Scorer.")
        return chosen

    def __repr__(self) -> str:
        return f"<Scorer: {', '.join([self.options.segmenter_name, *self.toolkit.models])}>"


def score(source: Any, **options: Any) -> Result:
    """Score a file, a DataFrame, a list or one sentence, with the options of `psynorm score`.

    This loads the models on each call. For several calls, make a `Scorer`.
    """
    chosen = sort_options(options)
    table = _read_one(source, chosen)  # first, so that a slip costs no wait for the models
    return _score(table, load_toolkit(chosen.models), chosen)


def read_stimuli(
    source: Any, options: Options, *, blanks: bool = False
) -> list[sheets.StimulusTable]:
    tables = sheets.read(source, options.layout, options.place, blanks=blanks)
    for table in tables:
        require_script(table.stimuli, language_for(options.models.language_code), table.name)
    return tables


def _read_one(source: Any, options: Options) -> sheets.StimulusTable:
    table, *others = read_stimuli(with_text_listed(source), options)
    if others:
        raise PsynormError("score takes one sheet. Name it, or use psynorm.score_files for all.")
    return table


def _score(table: sheets.StimulusTable, toolkit: Toolkit, options: Options) -> Result:
    scores = score_stimuli(table.stimuli, toolkit, options.run)
    result = assemble(table, scores, toolkit, options)
    result.inputs = [*files_behind(table.origin.book and table.origin.book.path), *options.inputs]
    return result
