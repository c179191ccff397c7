"""One scored sheet, made ready for any format."""

import zlib
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import polars as pl

from psynorm.core.tables import OUR_SUFFIX, TABLE_NAMES, THEIR_SUFFIX, Tables, giving_way
from psynorm.sheets.normed.record import SECTION, Record
from psynorm.sheets.reading.read import Origin, StimulusTable
from psynorm.sheets.writing.frames import column_types, plain


@dataclass
class Output:
    tables: dict[str, pl.DataFrame]  # all but `about`, which is finished last
    about: pd.DataFrame
    vectors: dict[str, np.ndarray]
    record: Record
    origin: Origin | None
    theirs: pl.DataFrame  # the user's columns, of the table that takes ours beside them
    ours: pl.DataFrame
    rows: list[int] | None  # the sheet rows that `ours` belongs on; None if it has other rows
    notes: list[str] = field(default_factory=list)

    @property
    def main(self) -> pl.DataFrame:
        return self.theirs.hstack(self.ours)

    def finished_about(self) -> pl.DataFrame:
        rows = pl.DataFrame(
            self.record.rows(self.notes), ["section", "name", "value"], orient="row"
        )
        return pl.concat([plain(self.about[self.about["section"] != SECTION].astype("str")), rows])


def prepare(tables: Tables, source: StimulusTable | None) -> Output:
    frames = {name: getattr(tables, name) for name in TABLE_NAMES}
    sentences = tables.sentences.reset_index(drop=True)
    user_columns = [name for name in sentences if name in set(tables.user_columns)]
    record = Record(
        source=source.origin.sheet if source else "",
        user_columns=user_columns,
        types={name: column_types(frame) for name, frame in frames.items()},
        vectors_checksum=checksum(tables.vectors) if tables.vectors else None,
    )
    theirs, ours, rows = sentences[user_columns], sentences.drop(columns=user_columns), None
    if source and source.layout.word:
        record.hosted = "words"
        theirs, rows = source.origin.table.frame(), source.origin.table.rows
        ours = word_values(tables, source, theirs)
    elif source and source.rows == source.origin.table.rows and theirs.equals(source.frame):
        rows = source.rows
    record.added = list(ours.columns)
    return Output(
        {name: plain(frame) for name, frame in frames.items() if name != "about"},
        tables.about,
        tables.vectors,
        record,
        source.origin if source else None,
        plain(theirs),
        plain(ours),
        rows,
    )


def checksum(vectors: dict[str, np.ndarray]) -> int:
    total = 0
    for label in sorted(vectors):
        total = zlib.crc32(np.ascontiguousarray(vectors[label]).data, total)
    return total


def word_values(tables: Tables, source: StimulusTable, theirs: pd.DataFrame) -> pd.DataFrame:
    """The words table, row for row with a sheet that has one word a row."""
    keys = ["sentence_index", "start", "end"]
    places = [source.word_places.get(at, (0, 0, 0)) for at in range(len(theirs))]
    labels = source.layout.label_columns
    copied = [
        name + THEIR_SUFFIX if name + THEIR_SUFFIX in tables.words else name for name in labels
    ]
    words = tables.words.drop(columns=[*copied, "row", "word"], errors="ignore")
    nullable = {name: {"i": "Int64", "b": "boolean"}.get(words[name].dtype.kind) for name in words}
    words = words.astype({name: kind for name, kind in nullable.items() if kind})
    index = pd.MultiIndex.from_frame(words[keys].astype("int64"))
    values = words.set_axis(index).reindex(places).reset_index(drop=True)
    return giving_way(values, theirs.columns, OUR_SUFFIX)
