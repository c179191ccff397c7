"""Replacement targets that keep an item's lexical match and reach a wanted surprisal."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from psynorm.core.columns import TARGET, Column
from psynorm.core.errors import PsynormError, require_choice
from psynorm.core.files import PathLike
from psynorm.core.options import takes
from psynorm.lexicon.word_list import common_words
from psynorm.models.presets import ModelOptions
from psynorm.scoring.options import RunOptions
from psynorm.tasks.compare.run import claims_of
from psynorm.tasks.predict.run import read_lexicon
from psynorm.tasks.score.run import Scorer
from psynorm.tasks.shared.command_result import CommandResult
from psynorm.tasks.shared.config import recorded_options
from psynorm.tasks.shared.design_options import StudyOptions
from psynorm.tasks.shared.plan import model_files
from psynorm.tasks.shared.result import Result, files_behind
from psynorm.tasks.shared.study import (
    Study,
    checked_output,
    listed,
    open_study,
)
from psynorm.tasks.suggest.balance import Balance
from psynorm.tasks.suggest.item import Item, replace_target
from psynorm.tasks.suggest.options import SuggestOptions
from psynorm.tasks.suggest.relatives import Relatives
from psynorm.tasks.suggest.search import MOST_SCREENED, ReplacementFinder, Slot
from psynorm.tasks.suggest.use import is_rank, require_usable, typed_word, word_of_rank
from psynorm.tasks.suggest.wishes import Matching, read_matching

_WEIGHED = 30  # with claims to meet, so many of the best words are tested against them
_SAME_MODEL = 0.1  # bfloat16 on another device moves a surprisal by a few hundredths


@dataclass(repr=False, eq=False)
class Suggestions(CommandResult):
    words: pd.DataFrame  # a row for each word and sentence; rank 0 is the present target
    balance: pd.DataFrame  # a row for each word, measure and pair of conditions
    unit: str  # of the surprisal
    result: Result | None = None  # with `use`: the whole set, with the word in place
    claims: pd.DataFrame | None = None  # with `differ` or `equal`: a row for each word and claim

    shown = ("words",)

    def save(self, path: PathLike) -> list[Path]:
        """With `use` this is a normed file, which compare, lists and report can read."""
        return self.result.save(path) if self.result else super().save(path)


@takes(SuggestOptions)
def suggest(options: SuggestOptions) -> Suggestions:
    """Suggest targets that keep the lexical match and reach a wanted surprisal in context.

    The rows of the item that share a target get the same new word. The models that scored the
    stimuli are loaded again, unless `scorer` or the model options give others.

    Example:
        >>> result = psynorm.score("stimuli/chinese_2x2.csv", preset="starter", lm="none")
        >>> found = psynorm.suggest(result, item=1, condition="unexpected", surprisal="14:", top=2)
        >>> found.words["rank"].unique().tolist()  # rank 0 is the present target
        [0, 1, 2]
    """
    source, item, use, surprisal = options.source, options.item, options.use, options.surprisal
    path = checked_output(options.output, source)
    study = open_study(
        StudyOptions(
            source,
            item=options.item_column,
            by=options.by,
            fillers=options.fillers,
            sheet=options.sheet,
        )
    )
    tables = study.require_scores()
    wishes = listed(str(surprisal) if isinstance(surprisal, int | float) else surprisal)
    chosen = Item(study, item, _label(study, options.model))
    slots = chosen.slots(options.condition, wishes, options.like)
    if use is not None:
        require_usable(use, chosen, slots, item)
    matching = read_matching(listed(options.match), chosen.lexical_measures)
    words = read_lexicon(options.lexicon)
    has_claims = bool(options.differ or options.equal)
    if has_claims:
        study.require_conditions()
    elif options.region:
        raise PsynormError("--region says where a claim holds. Add --differ or --equal.")
    claims = claims_of(study, options.differ, options.equal, options.region).to_be_met()
    tester = Balance(study, claims, options.bound)

    scorer = _scorer(options.scorer, tables.settings, options.given_of(ModelOptions))
    toolkit = scorer.toolkit
    require_choice("--model", chosen.label, [*toolkit.causal, *toolkit.ngrams])
    run = RunOptions(**recorded_options(tables.settings, RunOptions))
    finder = ReplacementFinder(toolkit, chosen.label, run)

    notes: list[str] = []
    parts, verdicts = [], []
    searches = use is None or is_rank(use)
    pool = (words or common_words(toolkit.language)) if searches else ()
    relatives = Relatives(options, pool, toolkit)
    for slot in slots:
        _require_same_model(finder, slot, chosen)
        if searches:
            found = _search(finder, slot, relatives, matching, options, chosen, notes)
        else:
            found = [typed_word(str(use), slot)]
        if has_claims and found:
            found = tester.best_first(finder.score(slot, found))[: options.top]
        scores = finder.score(slot, [slot.word, *found])
        parts.append(_tables(scores, slot, chosen, matching, tester))
        if has_claims:
            verdicts.append(tester.verdicts(scores))
            verdicts[-1].insert(0, "replaces", slot.word)
    listing, balance = (pd.concat(each, ignore_index=True) for each in zip(*parts, strict=True))
    for name, values in relatives.shown(listing["word"].tolist()).items():
        listing.insert(listing.columns.get_loc("condition"), name, values)
    suggestions = Suggestions(notes, listing, balance, study.measures.unit)
    suggestions.claims = pd.concat(verdicts, ignore_index=True) if verdicts else None
    inputs = [*files_behind(source), *files_behind(options.lexicon), *model_files(scorer.options)]
    if use is not None:
        word = word_of_rank(int(use), found) if is_rank(use) else found[0]
        suggestions.result = replace_target(chosen, slots[0], word, toolkit, run, notes)
        suggestions.result.inputs = inputs
    return suggestions.deliver(path, inputs)


def _label(study: Study, model: str | None) -> str:
    if "target_text" not in study.require_scores().scores:
        raise PsynormError(
            f"{study.name} has no targets. Mark them, or score it with --target or --target-region."
        )
    models = study.measures.models
    labels = [label for label in study.measures.surprisal if models[label].measure == "surprisal"]
    if not labels:
        raise PsynormError(f"{study.name} has no surprisal. Score it with --lm or --ngram.")
    require_choice("--model", model or labels[0], labels)
    return model or labels[0]


def _scorer(scorer: Scorer | None, settings: dict[str, Any], models: dict[str, Any]) -> Scorer:
    if scorer and models:
        raise PsynormError(f"Give a scorer or {', '.join(models)}, not both.")
    return scorer or Scorer(**recorded_options(settings, ModelOptions, models) | models)


def _require_same_model(finder: ReplacementFinder, slot: Slot, item: Item) -> None:
    """Refuse a model that no longer gives the file's numbers: new words could not be compared."""
    now = finder.score(slot, [slot.word])["surprisal"].droplevel("word")
    gaps = (now - item.surprisal[now.index]).abs()
    if gaps.max() > _SAME_MODEL:
        row = gaps.idxmax()
        raise PsynormError(
            f"{item.label} gives {slot.word} a surprisal of {now[row]:.2f}, but {item.study.name} "
            f"has {item.surprisal[row]:.2f}: the model or the row has changed. Score it again."
        )


def _search(
    finder: ReplacementFinder,
    slot: Slot,
    relatives: Relatives,
    matching: Matching,
    options: SuggestOptions,
    item: Item,
    notes: list[str],
) -> list[str]:
    top, lexicon = options.top, relatives.words
    distance, held, tags = finder.matches(slot, lexicon, matching, item.taken)
    on = [f"pos {' or '.join(sorted(tags))}"] * bool(tags)
    on += [f"{name} ±{size:g}" if size else name for name, size in held.items()]
    note = f"{len(distance):,} words match {slot.like} on {', '.join(on) or 'nothing'}."
    if relatives.description:
        note = f"Words that {relatives.description}: {len(lexicon):,}. Of those, {note}"
    unmatched = ["pos"] * (matching.pos and not tags) + [*matching.tolerances.keys() - held]
    if unmatched:
        note += f" It has no {' or '.join(sorted(unmatched))} to match."
    if tags and not matching.tag and item.usual_tag not in {*tags, None}:
        note += (
            f" Most targets are {item.usual_tag}: if it is too, add --match pos:{item.usual_tag}."
        )
    if len(distance) > MOST_SCREENED:
        note += f" The closest {MOST_SCREENED:,} were scored."
    # Few words sound or look alike, so the default matching alone would often leave none.
    if relatives.description and not options.match and len(distance) < min(top, len(lexicon)):
        others = finder.matches(slot, lexicon, matching.loosened(), item.taken)[0]
        others = others.drop(distance.index, errors="ignore").head(top - len(distance))
        distance = pd.concat([distance, others + 1])
        note += " The closest of the others are listed too." * bool(len(others))
    elif len(distance) < min(top, len(lexicon)):
        note += " For more, widen --match."
    if options.related_to:
        note += f" Those nearest in meaning to {options.related_to} are listed."
    notes.append(note)
    if options.differ or options.equal:
        top = max(top, _WEIGHED)
    return finder.best(slot, relatives.most_related(distance.head(MOST_SCREENED), top), top)


def _tables(
    scores: pd.DataFrame, slot: Slot, item: Item, matching: Matching, tester: Balance
) -> tuple[pd.DataFrame, pd.DataFrame]:
    study, unit = item.study, item.study.measures.unit
    shown = dict.fromkeys(["pos", "n_chars", "strokes", "zipf", *matching.tolerances])
    # Each word measure that is shown, and the name of the target's column for it.
    lexical = {name: Column(name, place=TARGET).name for name in shown}
    lexical = {name: column for name, column in lexical.items() if column in scores}
    surprisal = Column("surprisal", item.label, TARGET, unit).name
    measures = [name for name in [surprisal, *lexical.values()] if name in study.measures.names]
    balance = tester.pairs(measures, scores)

    word, row = (scores.index.get_level_values(level) for level in ("word", "row"))
    wanted = pd.DataFrame.from_dict(slot.wanted, "index").loc[row].set_axis(scores.index)
    largest = (
        balance["d"]
        .abs()
        .where(tester.should_match(balance))
        .groupby([balance["measure"], balance["word"]])
        .max()
    )
    columns = {
        "replaces": slot.word,
        "rank": pd.factorize(word)[0],
        "word": word,
        **{name: scores[column] for name, column in lexical.items()},
        "condition": study.design.rows["condition"][row].array,
        f"surprisal_{unit}": scores["surprisal"],
        "wanted_low": wanted["low"],
        "wanted_high": wanted["high"].replace(float("inf"), float("nan")),
        "reached": scores["surprisal"].between(wanted["low"], wanted["high"]),
        f"rest_surprisal_{unit}": scores["rest"],
        **{
            f"d_{name}": largest[column][word].array
            for name, column in lexical.items()
            if column in measures and len(balance)
        },
        "row": study.sheet_rows[row].array,
        "sentence": scores["scored_text"],
    }
    balance.insert(0, "replaces", slot.word)
    return pd.DataFrame(columns).reset_index(drop=True), balance
