"""One item of a normed file: its targets as they were scored, and the file with one replaced."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

import pandas as pd

from psynorm import sheets
from psynorm.core.columns import TARGET
from psynorm.core.errors import PsynormError
from psynorm.core.problems import Cell, ScoringKind, problem_frame, without_design_problems
from psynorm.core.tables import Tables
from psynorm.design.checks import design_problems
from psynorm.design.structure import as_text
from psynorm.human.extents import with_targets
from psynorm.measures import measure_of
from psynorm.scoring.characters import CharacterMeasure
from psynorm.scoring.measure import WordMeasure
from psynorm.scoring.options import RunOptions
from psynorm.scoring.pipeline import score_stimuli
from psynorm.scoring.scores import KEY, Scores
from psynorm.scoring.stimulus import Stimulus, with_word
from psynorm.scoring.toolkit import Toolkit
from psynorm.tasks.score.also import also_columns
from psynorm.tasks.shared.result import Result
from psynorm.tasks.shared.study import Study
from psynorm.tasks.suggest.edit import article_before, retyped, suits, with_scores
from psynorm.tasks.suggest.search import Slot
from psynorm.tasks.suggest.wishes import is_in, rows_in, wanted_surprisal
from psynorm.text.languages import fold
from psynorm.text.script import without_outer_punctuation
from psynorm.text.typography import tidy


class Item:
    def __init__(self, study: Study, name: str | int, label: str) -> None:
        self.study, self.label, self.tables = study, label, study.require_scores()
        self.surprisal = study.measures[study.measures.surprisal[label]]
        self._targets = (
            self.tables.scores["target_text"].dropna().map(cache(without_outer_punctuation))
        )
        rows = study.design.rows
        # With no item column, an item is a row of the sheet.
        names = rows["item"] if study.item else as_text(study.sheet_rows)
        its = rows[names == as_text(pd.Series([name]))[0]]
        if its.empty:
            known = names.unique()
            raise PsynormError(
                f"{study.name} has no item {name}. Give --item a value of "
                f"{study.item or 'the column row'}, from {known[0]} to {known[-1]}."
            )
        if (its["role"] == "experimental").any():  # fillers may be numbered from 1 too
            its = its[its["role"] == "experimental"]
        self._conditions = its["condition"][its.index.isin(self._targets.index)]
        if self._conditions.empty:
            raise PsynormError(f"Item {name} has no target. Mark one, and score the sheet again.")

    @property
    def lexical_measures(self) -> list[str]:
        """The numbers that a word has out of context: length, frequency, the user's norms."""
        known, numbers = self.tables.columns, self.tables.scores.select_dtypes("number")
        return [
            column.at("").name
            for column in (known[name] for name in numbers if name in known)
            if column.place == TARGET
            and isinstance(measure_of(column), WordMeasure | CharacterMeasure)
        ]

    @cached_property
    def usual_tag(self) -> str | None:
        shares = self.tables.scores["target_pos"].value_counts(normalize=True)
        return shares.index[0] if shares.max() > 0.5 else None

    @cached_property
    def taken(self) -> set[str]:
        """A new target must not repeat another target, or a word of its own item."""
        # The words table has these words too, but takes seconds to read from a large workbook.
        sentences = self.tables.scores.loc[self._conditions.index, "words"].dropna()
        texts = [self.study.stimuli[row].context for row in self._conditions.index]
        pieces = {t[a : a + n] for t in texts for a in range(len(t)) for n in range(1, 5)}
        own = [word for text in (*sentences, *texts) for word in text.split()]
        return {
            fold(without_outer_punctuation(word))
            for word in {*self._targets.unique(), *own, *pieces}
        }

    def slots(
        self, condition: str | None, surprisal: Sequence[str], like: str | None
    ) -> list[Slot]:
        conditions, targets = self._conditions, self._targets[self._conditions.index]
        study, focus = self.study, conditions.notna()
        if condition:
            focus = rows_in(study.design, conditions, condition, "--condition")
        wanted = wanted_surprisal(
            surprisal, focus, study.design, self.surprisal, study.measures.unit
        )
        slots = []
        for word in targets[focus].unique():
            rows = targets.index[targets == word]
            stimuli = {row: self._stimulus(row) for row in rows}
            model = self._to_match(like, rows[0])
            slots.append(Slot(word, stimuli, {row: wanted[row] for row in rows}, *model))
        return slots

    def require_distinct(self, slot: Slot, word: str) -> None:
        """The word must not turn one of the item's conditions into another."""
        others = {
            self._stimulus(row)[:2]: condition
            for row, condition in self._conditions.drop(list(slot.stimuli)).items()
        }
        for row, stimulus in slot.stimuli.items():
            if twin := others.get(with_word(stimulus, word)[:2]):
                raise PsynormError(
                    f"--use {word} would make {self._conditions[row]} the same sentence as {twin}. "
                    "Choose another word."
                )

    def _to_match(self, like: str | None, row: int) -> tuple[str, str | None]:
        if like:
            rows = self._conditions.index[is_in(self.study.design, self._conditions, like)]
            if rows.empty:
                return tidy(like).text, None
            if self._targets[rows].nunique() > 1:
                raise PsynormError(
                    f"--like: {like} has several targets. Name one condition, or a word."
                )
            row = rows[0]
        pos = self.tables.scores.loc[row, "target_pos"]
        return self._targets[row], pos if isinstance(pos, str) else None

    def _stimulus(self, row: int) -> Stimulus:
        (placed,) = with_targets([self.study.stimuli[row]], self.tables.scores.loc[[row]])
        return placed._replace(candidates=())


def replace_target(
    item: Item, slot: Slot, word: str, toolkit: Toolkit, run: RunOptions, notes: list[str]
) -> Result:
    """Return the whole set of stimuli, with `word` put in and scored in every row of the slot."""
    old, rows = item.tables, list(slot.stimuli)
    stimuli = [with_word(stimulus, word) for stimulus in slot.stimuli.values()]
    scores = score_stimuli(stimuli, toolkit, replace(run, vectors=None))
    edits = {
        row: retyped(old.sentences.loc[row, old.user_columns], stimulus, word, old.settings)
        for row, stimulus in slot.stimuli.items()
    }
    previews = pd.DataFrame(edits.values())[old.settings.get("also", [])]
    of_previews, unscored = also_columns(previews, stimuli, scores, toolkit, run)
    scores.tables["problems"] = pd.concat([scores.tables["problems"], unscored], ignore_index=True)
    for column, values in of_previews.items():
        scores.tables["sentences"][column.name] = values
    pairs = [name for name, column in old.columns.items() if column.measure == "pair_similarity"]
    if lacking := old.scores.columns.difference(
        [*scores.tables["sentences"], "row", *pairs]
    ).tolist():
        raise PsynormError(
            f"The models that are loaded give no column {lacking[0]}. "
            f"For --use, load all those that scored {item.study.name}."
        )
    new = with_scores(old, rows, scores)
    for row, edited in edits.items():
        cells = old.sentences.loc[row, old.user_columns]
        for name in edited.dropna().index[edited.dropna() != cells.dropna()]:
            new.sentences.loc[row, name] = edited[name]

    sheet_rows = list(dict.fromkeys(old.scores.loc[rows, "row"]))
    done = f"{word} replaces {slot.word} in row {', '.join(map(str, sheet_rows))}."
    notes += [done, *_empty_old_norms(item, new, rows, pairs)]
    articles = {article_before(each) for each in stimuli if toolkit.language.has_a_and_an}
    notes += [
        f"The sentence now reads “{article} {word}”. If the article is wrong, change it and score "
        "the file again."
        for article in sorted(filter(None, articles))
        if not suits(article, word)
    ]
    if "vectors" in old.settings:
        notes.append("The vectors were of the old text, and are left out.")
    record = pd.DataFrame({"section": ["suggest"], "name": "replacement", "value": done})
    new.about = pd.concat([old.about, record], ignore_index=True)
    new.problems = _problems(new, scores, rows)
    # The new scores belong to the cells as they have just been retyped.
    changed = new.with_frames(sentences=new.sentences.loc[rows])
    keys = zip(changed.scores[KEY].tolist(), sheets.read_sentences(changed).keys, strict=True)
    return Result(
        new.frames,
        new.user_columns,
        new.settings,
        columns=new.columns,
        stimulus_keys=new.stimulus_keys | dict(keys),
    )


def _empty_old_norms(item: Item, tables: Tables, rows: list[int], pairs: list[str]) -> list[str]:
    """Empty the user's numbers in these rows: a cloze value or a rating was the old word's."""
    measures = item.study.measures
    stale = [*measures.own, *measures.doubts, *pairs]
    for name in stale:
        column = tables.sentences[name]
        if column.dtype.kind in "iu":
            column = column.astype("Int64")  # so that a rating of 5 does not become 5.0
        tables.sentences[name] = column.mask(tables.sentences.index.isin(rows))
    emptied = f"Emptied there, since they describe the old word: {', '.join(stale)}. " * bool(stale)
    return [f"{emptied}Check any question or answer that mentions it."]


def _problems(tables: Tables, scores: Scores, rows: list[int]) -> pd.DataFrame:
    """The old rows' problems give way to the new rows', and the design is checked again."""
    cells = [Cell.of_row(number) for number in tables.scores["row"]]
    changed = tables.scores.loc[rows]
    old = without_design_problems(tables.problems)
    # A note on how the cell was read still holds, but one on the old word's scores does not.
    of_old_word = (old["severity"] != "note") | old["kind"].isin(list(ScoringKind))
    stale = old["row"].isin(changed["row"]) & of_old_word
    found = scores.tables["problems"]
    owners = changed.iloc[found[KEY]].set_axis(found.index)
    found = found.assign(cell="row " + owners["row"].astype("str"), **owners[["row", KEY]])
    design = problem_frame(design_problems(tables, cells))
    return pd.concat([old[~stale], found, design], ignore_index=True)
