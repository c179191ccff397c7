"""Open what psynorm 0.1.0 wrote, by filling in what format 2 records and format 1 did not.

Nothing else knows about format 1.
"""

import json
import re
from collections.abc import Sequence
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

from psynorm.core.problems import Cell, DesignKind, Problem, ReadingKind, ScoringKind, problem_frame
from psynorm.core.tables import KEY
from psynorm.measures.names import recognise
from psynorm.scoring.stimulus import Stimulus
from psynorm.sheets.grid import as_text
from psynorm.sheets.normed.record import CONTENTS, SECTION, Record

_CHECKSUMS = "checksums"  # the section of `about` that stood in for the keys

# Problems had no kinds, and are known by the words that 0.1.0 gave them.
# Each pattern matches the start of the problem's text, and its group is the model's label.
_BY_PROBLEM = {
    r"The text does not look like the language": ScoringKind.OTHER_LANGUAGE,
    r"(\S+) lacks a character of": ScoringKind.UNKNOWN_CHARACTER,
    r"The text is longer than (\S+) can read": ScoringKind.WINDOWED,
    r"The classifier (\S+) knows too little": ScoringKind.NOT_CLASSIFIED,
    r"The model (\S+) does not fit": ScoringKind.MISFIT,
}
# The other kinds are known by the start of their effect.
_BY_EFFECT = {
    "The target's columns are empty": ScoringKind.TARGET_NOT_PLACED,
    "That word was divided": ScoringKind.TARGET_INSIDE_WORD,
    "The norms on which they disagree": ScoringKind.CONFLICTING_NORMS,
    "The sentence is not scored": ReadingKind.NOT_SCORED,
    "The sentence is scored, but has no target": ReadingKind.NO_TARGET,
    "The sentence is scored without": ReadingKind.EMPTY_REGION,
    "The models read it as part": ReadingKind.PLACEHOLDER,
    "The models read it as ordinary": ReadingKind.MARKUP,
    "None: the models read a tidied": ReadingKind.TIDIED,
    "It is left out": ReadingKind.DIVIDER,
    "The design was not checked": DesignKind.UNUSABLE,
    "The item weakens": DesignKind.AGAINST,
    "Paired tests of that": DesignKind.MISSING_CELL,
    "Tests use their mean": DesignKind.CROWDED_CELL,
    "Tests would not be paired": DesignKind.SPLIT_ITEMS,
    "Such rows count as fillers": DesignKind.LOST_CONDITION,
    "The two conditions cannot": DesignKind.SAME_SENTENCE,
    "A difference between the conditions": DesignKind.OUTSIDE_TARGET,
    "Word counts, means": DesignKind.SEGMENTATION,
    "A word that has just been read": DesignKind.REPEATED_TARGET,
    "Wrap-up effects": DesignKind.FINAL_TARGET,
    "One item can move": DesignKind.OUTLIER,
    "Where models disagree": DesignKind.AGREEMENT,
}
_OTHER = "other"  # a slip in the sheet that no code needs to tell from the rest


def record(rows: list[list[str]], settings: dict[str, Any]) -> Record:
    """Read the record among the rows of an `about` table. It has no keys until `add_keys`."""
    pieces = [value for section, name, value in rows if (section, name) == (SECTION, CONTENTS)]
    found = Record(**json.loads("".join(pieces)), settings=settings, version=1)
    crossed = any(re.search(r"\||[?？]$", spec) for spec in settings.get("regions", ()))
    reshaped = crossed or "wide" in settings or "word" in settings
    reshaped = reshaped or len(settings.get("fill", ())) > 1
    is_hosted = found.hosted == "sentences"
    found.in_own_workbook = (
        found.source == settings.get("sheet")
        and "about" in found.sheets
        and not (is_hosted and reshaped)
    )
    found.is_copy = not found.source and not found.hosted
    found.is_copy |= is_hosted and not found.in_own_workbook
    found.header = found.user_columns if is_hosted and "frame" not in settings else []
    names = [name for section, name, _ in rows if section == "columns"]
    models = {section for section, *_ in rows}  # each model has a section under its label
    found.columns = {name: list(column) for name, column in recognise(names, models).items()}
    return found


def add_keys(
    found: Record,
    about: pd.DataFrame,
    stored: pd.DataFrame,
    frame: pd.DataFrame,
    stimuli: Sequence[Stimulus],
    keys: Sequence[str],
) -> None:
    """Give each stored sentence the key of the row that still has its checksum.

    Format 1 kept a checksum of each sentence's text and of the cells that it was made from.
    `stored` holds our columns of `sentences`. The last three describe the user's table as it is.
    """
    rows = about[about["section"] == _CHECKSUMS]
    names = json.loads("".join(rows["value"][rows["name"] == "columns"]) or "[]")
    digits = "".join(rows["value"][rows["name"] == "stimuli"].str.removeprefix("crc32:"))
    then = np.frombuffer(bytes.fromhex(digits), ">u4").tolist()
    cells = frame.reindex(columns=names).astype(object).to_numpy().tolist()
    pairs = zip(stimuli, cells, strict=True)
    now = {_checksum(each.text, its): at for at, (each, its) in enumerate(pairs)}
    texts = dict(zip(stored[KEY].tolist(), stored["scored_text"].tolist(), strict=True))
    found.numbers = [number for number, checksum in enumerate(then, 1) if checksum]
    if (about["section"] == "match").any():  # its checksums are those of the whole pool
        found.numbers = [number for number in found.numbers if number in texts]
    found.keys, found.sizes = [], {"regions": []}
    for place, number in enumerate(found.numbers):
        at = now.get(then[number - 1])
        found.sizes["regions"].append(None if at is None else len(stimuli[at].regions) or None)
        if at is None and place < len(cells) and "word" not in found.settings:
            # The cells may be unchanged, and only be tidied in another way by this version.
            is_same = _checksum(texts.get(number), cells[place]) == then[number - 1]
            at = place if is_same else None
        found.keys.append("no longer in the table" if at is None else keys[at])


def about(stored: pd.DataFrame) -> pd.DataFrame:
    return stored[stored["section"] != _CHECKSUMS]


def problems(stored: pd.DataFrame, sentences: pd.DataFrame) -> pd.DataFrame:
    """Give each problem a kind and a row. One from scoring goes to its row's first sentence."""
    firsts = sentences.reindex(columns=["row", KEY]).dropna().drop_duplicates("row")
    stimulus_of = dict(zip(firsts["row"].tolist(), (firsts[KEY] - 1).tolist(), strict=True))
    words = stored[["cell", "severity", "problem", "effect", "fix"]].fillna("")
    found = []
    for address, severity, problem, effect, fix in words.itertuples(index=False):
        kind, model = _kind_and_model(problem, effect)
        row = re.search(r"\d+", address)
        cell = Cell(int(row[0]), address) if row else None
        stimulus = stimulus_of.get(cell.row, -1) if cell and kind in list(ScoringKind) else None
        found.append(Problem(kind, severity, problem, effect, fix, cell, model, stimulus))
    return problem_frame(found)


def _kind_and_model(problem: str, effect: str) -> tuple[str, str | None]:
    if not effect:  # only an n-gram's notes had none, as in "ngram: ..."
        return ScoringKind.MODEL_NOTE, problem.partition(":")[0]
    for pattern, kind in _BY_PROBLEM.items():
        if found := re.match(pattern, problem):
            return kind, found[1] if found.groups() else None
    kinds = (kind for start, kind in _BY_EFFECT.items() if effect.startswith(start))
    return next(kinds, _OTHER), None


def _checksum(text: object, cells: Sequence[object]) -> int:
    joined = " | ".join(map(as_text, (text, *cells)))
    return crc32(" ".join(joined.split()).encode(errors="replace"))
