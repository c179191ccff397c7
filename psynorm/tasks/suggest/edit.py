"""Put another word in a target's place: in the stimulus, the user's cells and our tables."""

from collections.abc import Sequence

import pandas as pd
import regex

from psynorm.core.errors import PsynormError
from psynorm.core.tables import Tables, label_columns
from psynorm.measures.human import HUMAN_MEASURES
from psynorm.scoring.scores import KEY, Scores
from psynorm.scoring.stimulus import Stimulus, bare_target
from psynorm.text.script import without_outer_punctuation

_ARTICLE = regex.compile(r"(?i)\b(an?) $")


def article_before(stimulus: Stimulus) -> str | None:
    """Return the English *a* or *an* that stands just before the target, if there is one."""
    found = _ARTICLE.search(stimulus.text[: bare_target(stimulus)[0]])
    return found[1] if found else None


def suits(article: str, word: str) -> bool:
    """Judge *a* or *an* by the first letter. This is wrong for words such as *hour* and *unit*."""
    return (word[0].lower() in "aeiou") == (len(article) == 2)


def retyped(cells: pd.Series, stimulus: Stimulus, word: str, settings: dict) -> pd.Series:
    """Return the user's cells of a row, with the word replaced and the marks around it kept."""
    start, end = bare_target(stimulus)
    old = stimulus.text[start:end]
    typed = regex.compile(r"[\s/|*]*".join(map(regex.escape, old.replace(" ", ""))), regex.I)
    # Wide and frame layouts make the column that holds the text: sentence, or fill.
    made = [name for name in cells.index if regex.fullmatch(r"(sentence|fill)(_\d+)?", name)]
    holders, first, others = [settings["text"]] if "text" in settings else made[-1:], 0, []
    if "regions" in settings:
        region = next(each for each in stimulus.regions if each.end > start)
        holders, first = region.name.split("|"), region.start
        others = [name for each in stimulus.regions for name in each.name.split("|")]
    earlier = len(typed.findall(stimulus.text, first, start))
    edited = cells.copy()
    for name, cell in cells.items():
        if not isinstance(cell, str) or name in label_columns(settings):
            continue
        places = list(typed.finditer(cell))
        if name in holders and len(places) > earlier:
            edited[name] = cell[: places[earlier].start()] + word + cell[places[earlier].end() :]
        elif name not in others and typed.fullmatch(without_outer_punctuation(cell)):
            edited[name] = typed.sub(lambda _: word, cell)  # a column that names the target
    holders = [name for name in holders if name in cells.index]
    if holders and edited[holders].equals(cells[holders]):
        raise PsynormError(
            f"Cannot find {old} as it is typed in its row. Put {word} in the sheet yourself, "
            "and score it again."
        )
    return edited


def with_scores(tables: Tables, rows: Sequence[int], scores: Scores) -> Tables:
    """Return the tables with `scores` in place of the old scores of these rows of `sentences`."""
    numbers = tables.scores.loc[rows, KEY].to_numpy()
    stored = dict(
        zip(tables.scores, tables.sentences.columns[len(tables.user_columns) :], strict=True)
    )
    sentences = tables.sentences.copy()
    for name, values in scores.tables["sentences"].drop(columns=KEY).items():
        if name in stored:
            kept = sentences[stored[name]].drop(rows)
            sentences[stored[name]] = pd.concat([kept, values.set_axis(rows)])
    for name in stored.keys() & HUMAN_MEASURES.keys():  # people have not seen the new word
        sentences[stored[name]] = sentences[stored[name]].drop(rows)

    def spliced(name: str) -> pd.DataFrame:
        old, new = tables.frames[name], scores.tables[name]
        new = new.assign(**{KEY: numbers[new[KEY]]})
        # The row's number, its item and its conditions.
        keys = old[[KEY, *old.columns.difference(new.columns)]].drop_duplicates(KEY)
        parts = [old[~old[KEY].isin(numbers)], new.merge(keys, on=KEY)]
        return pd.concat(parts)[old.columns].sort_values(KEY, kind="stable", ignore_index=True)

    parts = {name: spliced(name) for name in tables.part_names}
    return tables.with_frames(sentences=sentences, **parts)
