"""Open a normed file: read the user's table again, and join the stored scores to it."""

import warnings
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from psynorm.core.columns import Column
from psynorm.core.problems import ReadingKind
from psynorm.core.tables import HUMAN_TABLES, Frames, Tables, label_columns
from psynorm.sheets.normed import format_1
from psynorm.sheets.normed.copies import keys_of_copy
from psynorm.sheets.normed.join import Join
from psynorm.sheets.normed.record import SECTION
from psynorm.sheets.normed.reread import reread
from psynorm.sheets.normed.stored import NormedFile
from psynorm.sheets.reading.stimulus_table import StimulusTable


class Opened(NamedTuple):
    # Each table but `sentences` and `about` is read when it is first used. If the stimuli have
    # moved, `problems` has only those that scoring found, and their cells are out of date.
    tables: Tables
    source: StimulusTable
    has_moved: bool
    notes: list[str]  # what the user should know about how their edits were taken


def open_normed(file: NormedFile, *, with_vectors: bool = True) -> Opened:
    record, found = file.record, reread(file)
    source, about = found.source, file.table("about")
    if record.version == 1:
        format_1.add_keys(record, about, found.stored, source.frame, source.stimuli, source.keys)
        about = format_1.about(about)
    join = Join(file, found)
    sentences, user_columns = join.sentences()

    def problems() -> pd.DataFrame:
        stored = file.table("problems")
        if record.version == 1:
            stored = format_1.problems(stored, found.stored)
        return stored if join.is_unmoved else join.scoring_problems(stored)

    parts = [name for name in record.types if name not in HUMAN_TABLES]
    frames = Frames({name: partial(join.parts, name) for name in parts})
    for name in filter(file.has, HUMAN_TABLES):  # the user may delete these
        frames[name] = partial(file.table, name)
    frames["sentences"], frames["problems"] = sentences, problems
    frames["about"] = about[about["section"] != SECTION].reset_index(drop=True)
    tables = Tables(
        frames,
        user_columns,
        found.settings,
        vectors=_vectors(file, join) if with_vectors else {},
        columns={name: Column(*fields) for name, fields in record.columns.items()},
    )
    scored = set(join.numbers[join.has_scores].tolist())
    tables.stimulus_keys = {
        n: key for n, key in keys_of_copy(tables, source).items() if n in scored
    }
    labels = label_columns(record.settings)
    notes = [
        f"The column {old} is now called {new}."
        for old, new in found.renamed.items()
        if old in labels
    ]
    notes += [
        f"{each.problem} {each.fix}"
        for each in source.problems
        if each.kind == ReadingKind.EDIT_AT_RISK
    ]
    return Opened(tables, source, not join.is_unmoved, notes)


def _vectors(file: NormedFile, join: Join) -> dict[str, np.ndarray]:
    stored = file.vectors()
    joined = {label: join.vectors(label, values) for label, values in (stored or {}).items()}
    vectors = {label: values for label, values in joined.items() if values is not None}
    if stored is None or len(vectors) < len(stored):
        cause = "are missing or from another run" if stored is None else "no longer fit its rows"
        warnings.warn(f"The vectors of {file.path.name} {cause}, and are left out.", stacklevel=2)
    return vectors
