"""Score a sheet, a DataFrame or a list of sentences."""

from typing import Any

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.core.options import method_takes, takes
from psynorm.models.presets import ModelOptions
from psynorm.scoring.fit import require_language, require_segmenter
from psynorm.scoring.pipeline import score_stimuli
from psynorm.scoring.toolkit import Toolkit
from psynorm.tasks.score.assemble import assemble
from psynorm.tasks.score.options import ScoreOptions, ScorerOptions
from psynorm.tasks.shared.loading import load_toolkit, load_whole_toolkit
from psynorm.tasks.shared.neural import open_parser
from psynorm.tasks.shared.plan import ScoringPlan, plan_scoring
from psynorm.tasks.shared.result import Result, files_behind
from psynorm.tasks.shared.scoring_options import ConfigOption
from psynorm.tasks.shared.sources import with_text_listed
from psynorm.text.languages import language_for


@takes(ScoreOptions)
def score(options: ScoreOptions) -> Result:
    """Add surprisal, entropy, frequency and more to stimuli.

    This loads the models on each call. For several calls, make a `Scorer`.

    Example:
        >>> result = psynorm.score("他买了一把【雨伞】。", preset="starter")
        >>> result.sentences["target_text"].tolist()
        ['雨伞']
    """
    plan = plan_scoring(options)
    table = _read_one(options.source, plan)  # first, so that a slip costs no wait for the models
    return _score(table, load_toolkit(plan.models), plan)


class Scorer:
    """Loads the models once, for any number of calls to `score`.

    Example:
        >>> scorer = psynorm.Scorer(preset="starter", unit="nats")
        >>> len(scorer.score(["他买了一把雨伞。", "他买了一双袜子。"]).sentences)
        2
    """

    options: ModelOptions
    toolkit: Toolkit

    @method_takes(ScorerOptions)
    def __init__(self, options: ScorerOptions) -> None:
        """Options that are not about models, such as `unit`, become the defaults of each call.

        A transformers model that is already loaded may be given with its tokenizer, as in
        `Scorer(model, tokenizer, preset="english")`. psynorm scores with a copy of it.
        """
        self._defaults = options
        self.options = plan_scoring(options).models
        self.toolkit = load_whole_toolkit(self.options)

    @method_takes(ScoreOptions)
    def score(self, options: ScoreOptions) -> Result:
        """The same as `psynorm.score`, with this Scorer's models."""
        plan = self.plan(options)
        return _score(_read_one(options.source, plan), self.toolkit, plan)

    def plan(self, options: ConfigOption) -> ScoringPlan:
        """Put a call's options over this Scorer's own. They may not ask for other models."""
        plan = plan_scoring(self._defaults, options)
        if not plan.models.loads_the_same_as(self.options):
            names = ", ".join(options.given_of(ModelOptions))
            raise PsynormError(f"This Scorer's models are loaded. Give {names} to a new Scorer.")
        return plan

    def __repr__(self) -> str:
        return f"<Scorer: {', '.join([self.options.segmenter_name, *self.toolkit.models])}>"


def read_stimuli(
    source: Any, plan: ScoringPlan, *, blanks: bool = False
) -> list[sheets.StimulusTable]:
    tables = sheets.read(source, plan.layout, plan.place, blanks=blanks)
    for table in tables:
        require_language(table.stimuli, language_for(plan.models.language_code), table.name)
        require_segmenter(table.stimuli, plan.models.segmenter_name, table.name)
        if plan.run.vectors == "target" and not any(
            s.target or s.candidates for s in table.stimuli
        ):
            raise PsynormError(
                f"{table.name}: --vectors target needs targets. Mark them, or use --target or "
                "--target-region."
            )
    if "syntax" in plan.run.add:  # a parser that cannot be had is reported before any scoring
        open_parser(plan.models)
    return tables


def _read_one(source: Any, plan: ScoringPlan) -> sheets.StimulusTable:
    table, *others = read_stimuli(with_text_listed(source), plan)
    if others:
        raise PsynormError("score takes one sheet. Name it, or use psynorm.score_files for all.")
    return table


def _score(table: sheets.StimulusTable, toolkit: Toolkit, plan: ScoringPlan) -> Result:
    scores = score_stimuli(table.stimuli, toolkit, plan.run)
    result = assemble(table, scores, toolkit, plan)
    result.inputs = [*files_behind(table.origin.book and table.origin.book.path), *plan.inputs]
    return result
