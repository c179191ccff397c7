"""One scored sheet, made ready for any format."""

import json
import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from psynorm.core.tables import KEY, OUR_SUFFIX, THEIR_SUFFIX, Tables, giving_way, stimulus_columns
from psynorm.measures.arrangement import is_main
from psynorm.sheets.normed.record import SECTION, Record
from psynorm.sheets.reading.books import Workbook
from psynorm.sheets.reading.stimulus_table import Origin, StimulusTable
from psynorm.sheets.writing.frames import column_types, plain
from psynorm.sheets.xlsx.view import View


@dataclass
class Output:
    tables: dict[str, pl.DataFrame]  # all but `about`, which is finished last
    about: pd.DataFrame
    vectors: dict[str, np.ndarray]
    record: Record
    source: StimulusTable | None
    own_keys: dict[int, str]  # by `sentence_index`, as the user's own table gives them
    theirs: pl.DataFrame  # the user's columns, of the table that takes ours beside them
    ours: pl.DataFrame
    rows: list[int] | None  # the sheet rows that `ours` belongs on; None if it has other rows
    notes: list[str] = field(default_factory=list)
    views: dict[str, View] = field(default_factory=dict)  # by table; for workbooks only

    @property
    def origin(self) -> Origin | None:
        return self.source.origin if self.source else None

    def keep_own_table(self) -> None:
        """Record that the output holds the user's own table, and not only a copy of its rows."""
        if self.source and not self.source.is_copy:
            self.record.is_copy, self.record.header = False, list(self.source.origin.table.cells)
            self.record.keys = [self.own_keys[number] for number in self.record.numbers]

    @property
    def main(self) -> pl.DataFrame:
        return self.theirs.hstack(self.ours)

    def finished_about(self) -> pl.DataFrame:
        rows = pl.DataFrame(
            self.record.rows(self.notes), ["section", "name", "value"], orient="row"
        )
        return pl.concat([plain(self.about.astype("str")), rows])


def is_beside(tables: Tables, source: StimulusTable) -> bool:
    """True if `tables.sentences` still has the rows and values that `source` gave it."""
    theirs = tables.sentences.filter(tables.user_columns).reset_index(drop=True)
    return theirs.equals(source.frame)


def prepare(tables: Tables, source: StimulusTable | None) -> Output:
    """If the user's columns were changed in Python, the tables are written without `source`."""
    notes = []
    if source and not is_beside(tables, source):
        if isinstance(book := source.origin.book, Workbook):
            notes.append(f"Only the tables are written, not the other sheets of {book.path.name}.")
        source = None
    sentences = tables.sentences.reset_index(drop=True)
    user_columns = [name for name in sentences if name in set(tables.user_columns)]
    numbers = [n for n in dict.fromkeys(tables.scores[KEY].tolist()) if n in tables.stimulus_keys]
    record = Record(
        source=source.origin.sheet if source else "",
        header=user_columns,
        is_copy=True,  # until `keep_own_table` is called
        user_columns=user_columns,
        types={name: column_types(frame) for name, frame in tables.frames.items()},
        columns={name: list(column) for name, column in tables.columns.items()},
        vectors_checksum=vectors_checksum(tables.vectors) if tables.vectors else None,
        numbers=numbers,
        keys=[tables.stimulus_keys[number] for number in numbers],
        sizes={
            name: tables.frames[name][KEY].value_counts().reindex(numbers, fill_value=0).tolist()
            for name in tables.part_names
        },
    )
    theirs, ours, rows = sentences[user_columns], sentences.drop(columns=user_columns), None
    if source and source.layout.word and not source.is_copy:
        record.hosted = "words"
        theirs, rows = source.origin.table.frame(), source.origin.table.rows
        ours = word_values(tables, source, theirs)
    elif source and source.rows == source.origin.table.rows:
        rows = source.rows
    record.added = list(ours.columns)
    frames = {name: plain(frame) for name, frame in tables.frames.items() if name != "about"}
    own_keys = dict(zip(tables.scores[KEY].tolist(), source.keys, strict=True)) if source else {}
    return Output(
        frames,
        _with_settings(tables.about, tables.settings),
        tables.vectors,
        record,
        source,
        own_keys,
        plain(theirs),
        plain(ours),
        rows,
        notes,
        _views(tables),
    )


def _views(tables: Tables) -> dict[str, View]:
    """Keep each table's text in view, and fold the lesser columns of a table with targets."""
    ours = zip(tables.sentences.columns[len(tables.user_columns) :], tables.scores, strict=True)
    columns = {stored: tables.columns[name] for stored, name in ours if name in tables.columns}
    has_targets = any(column.place for column in columns.values())
    folded = [name for name, column in columns.items() if has_targets and not is_main(column)]
    # With none of these options, the table is a wide sheet's copy, whose text is in `sentence`.
    texts: dict[str, Any] = {
        key: tables.settings[key] for key in ("text", "regions", "frame") if key in tables.settings
    }
    return {
        "sentences": View(folded, stimulus_columns(texts) or ["sentence"]),
        "words": View(kept_in_view=["word", tables.settings.get("word", "word")]),
        "characters": View(kept_in_view=["char"]),
        "regions": View(kept_in_view=["text"]),
    }


def _with_settings(about: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    """Write the settings into `about` anew, since `match` or a renamed column changes them."""
    about = about.loc[about["section"] != SECTION, ["section", "name", "value"]]
    is_setting = about["section"] == "settings"
    rows = [("settings", k, json.dumps(v, ensure_ascii=False)) for k, v in settings.items()]
    is_before = is_setting.cumsum() == 0
    after = about[~is_before & ~is_setting]
    return pd.concat([about[is_before], pd.DataFrame(rows, columns=about.columns), after])


def vectors_checksum(vectors: dict[str, np.ndarray]) -> int:
    total = 0
    for label in sorted(vectors):
        total = zlib.crc32(np.ascontiguousarray(vectors[label]).data, total)
    return total


def word_values(tables: Tables, source: StimulusTable, theirs: pd.DataFrame) -> pd.DataFrame:
    """Lay out the words table row for row with a sheet that has one word a row."""
    keys = [KEY, "start", "end"]
    numbers = [0, *tables.scores[KEY]]
    found = (source.word_places.get(at, (0, 0, 0)) for at in range(len(theirs)))
    places = [(numbers[sentence], start, end) for sentence, start, end in found]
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
