"""A call's options, sorted into the parts that the loader, the pipeline and the reader take."""

from pathlib import Path
from typing import Any, NamedTuple

from psynorm import sheets
from psynorm.core.columns import CHARACTERS
from psynorm.core.errors import PsynormError
from psynorm.models.presets import ModelOptions, as_list
from psynorm.scoring.options import RunOptions
from psynorm.tasks.shared.scoring_options import ConfigOption
from psynorm.text.languages import language_for


class ScoringPlan(NamedTuple):
    models: ModelOptions
    run: RunOptions
    layout: sheets.Layout
    place: sheets.Place | None = None  # the sheet and header of a normed --config
    configs: tuple[Path, ...] = ()

    @property
    def inputs(self) -> list[Path]:
        """The config and model files that the run reads, and so must not overwrite."""
        return [*self.configs, *model_files(self.models)]


def plan_scoring(*layers: ConfigOption) -> ScoringPlan:
    """Combine options. A later layer wins, as a call's options do over those of its Scorer."""
    models: dict[str, Any] = {}
    run: dict[str, Any] = {}
    layout: dict[str, Any] = {}
    for options in layers:
        models |= options.given_of(ModelOptions)
        run |= options.given_of(RunOptions)
        layout |= options.given_of(sheets.Layout)
    plan = ScoringPlan(
        ModelOptions(**models),
        RunOptions(**run),
        sheets.Layout(**layout),
        next((each.place for each in reversed(layers) if each.place is not None), None),
        tuple(Path(each.config).expanduser().absolute() for each in layers if each.config),
    )
    _require_models(plan)
    _require_hanzi(plan)
    return plan


def model_files(models: ModelOptions) -> list[Path]:
    named = [
        models.user_dict,
        models.readings,
        models.embeddings,
        *models.sources("ngram").values(),
    ]
    named += [*as_list(models.frequency), *as_list(models.norms)]
    return [Path(each).expanduser().absolute() for each in named if each]


def _require_models(plan: ScoringPlan) -> None:
    """Refuse a measure that none of the chosen models can give."""
    models = plan.models
    neural = models.sources("lm") or models.sources("masked_lm")
    for option, needed, present in [
        ("vectors", "--lm or --masked-lm", neural),
        ("similarity", "--lm or --masked-lm", neural),
        ("predictions", "--lm or --ngram", models.sources("lm") or models.sources("ngram")),
    ]:
        if getattr(plan.run, option) and not present:
            raise PsynormError(f"--{option} needs a model. Give one with {needed}.")
    if plan.layout.pair and not (models.embeddings or neural):
        raise PsynormError("--pair needs word vectors. Add --embeddings, --lm or --masked-lm.")


def _require_hanzi(plan: ScoringPlan) -> None:
    language = language_for(plan.models.language_code)
    if CHARACTERS in plan.run.add and not language.has_hanzi:
        raise PsynormError(
            f"--add characters measures Chinese characters, but the language is {language}. "
            "Leave it out."
        )
