"""The tables of one scored sheet, as every later step takes them."""

from collections.abc import Callable, Collection, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from psynorm.core.columns import Column

KEY = "sentence_index"  # the column that joins the tables
ITEM_VERSION = "item_version"  # keeps what --item-rows counted, as 3b for item 3, version 2

# Where one of our sentence columns has the name of one of the user's, ours takes this suffix.
OUR_SUFFIX = "_psynorm"
# Where an item or condition column is copied beside one of ours of the same name, it takes this.
THEIR_SUFFIX = "_user"

# Every result has these. It may have further tables, with a row for each part of a sentence.
TABLE_NAMES = ("sentences", "words", "regions", "tokens", "problems", "about")
ALL_TABLE_NAMES = (*TABLE_NAMES, "characters")  # with those that --add makes


def human_table(task: str, name: str) -> str:
    """Name a table of `psynorm responses`, such as `items`, as a normed file holds it."""
    return f"{task}_{name}"


# These are about questions and participants, so no `sentence_index` joins them to the others.
HUMAN_NORMS = "human_norms"
HUMAN_TABLES = (
    *(human_table("cloze", name) for name in ("items", "answers", "review", "participants")),
    *(human_table("rating", name) for name in ("items", "answers", "participants")),
    HUMAN_NORMS,
)


def giving_way(frame: pd.DataFrame, taken: Collection[str], suffix: str) -> pd.DataFrame:
    """Add `suffix` to each column name that is in `taken`, as often as it takes to be free."""

    def free(name: str) -> str:
        return free(name + suffix) if name in taken or name in frame else name

    return frame.rename(columns={name: free(name) for name in frame if name in taken})


def beside(theirs: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    """Put our columns to the right of the user's. Where names clash, ours gains a suffix."""
    return pd.concat([theirs, giving_way(ours, theirs.columns, OUR_SUFFIX)], axis="columns")


def with_labels(
    table: pd.DataFrame, stimulus: np.ndarray, rows: np.ndarray, labels: pd.DataFrame
) -> pd.DataFrame:
    """Start each row with its sheet row, item and conditions, so that the table can stand alone.

    `stimulus` says which of `rows` and `labels`, counted from 0, each row of `table` belongs to.
    """
    labels = giving_way(labels, ["row", *table], THEIR_SUFFIX)
    leading = {name: column.array.take(stimulus) for name, column in labels.items()}
    return pd.concat([pd.DataFrame({"row": rows[stimulus], **leading}), table], axis="columns")


def item_columns(settings: Mapping[str, Any]) -> list[str]:
    """The experiment's columns, if any, and then the item's. One column is recorded bare."""
    item = settings.get("item") or []
    return [item] if isinstance(item, str) else list(item)


def label_columns(settings: Mapping[str, Any]) -> list[str]:
    """The experiment, item and condition columns, once each."""
    return list(dict.fromkeys([*item_columns(settings), *settings.get("by", ())]))


def stimulus_columns(settings: Mapping[str, Any]) -> list[str]:
    """The columns that the stimuli are made from."""
    named = [settings.get(option) for option in ("text", "context", "frame", "target", "word")]
    named += [*settings.get("fill", ()), *settings.get("wide", ()), *settings.get("pair", ())]
    named += settings.get("also", ())
    positions = settings.get("target_position", ())
    # A wide sheet's several position columns are gathered into one.
    named += [*positions, "target_position"] if len(positions) > 1 else positions
    for spec in settings.get("regions", ()):
        named += [spec, *spec.rstrip("?？").split("|")]
    return [name for name in named if name]


class Frames(MutableMapping[str, pd.DataFrame]):
    """DataFrames by name. One that is given as a function is made when it is first used."""

    def __init__(self, frames: Mapping[str, pd.DataFrame | Callable[[], pd.DataFrame]]) -> None:
        self._frames: dict[str, pd.DataFrame | Callable[[], pd.DataFrame]]
        self._frames = dict(frames._frames if isinstance(frames, Frames) else frames)

    def __getitem__(self, name: str) -> pd.DataFrame:
        frame = self._frames[name]
        if not isinstance(frame, pd.DataFrame):
            frame = self._frames[name] = frame()
        return frame

    def __setitem__(self, name: str, frame: pd.DataFrame | Callable[[], pd.DataFrame]) -> None:
        self._frames[name] = frame

    def __delitem__(self, name: str) -> None:
        del self._frames[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._frames)

    def __len__(self) -> int:
        return len(self._frames)


class _NamedFrame:
    """Makes `tables.words` stand for `tables.frames["words"]`."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, tables: "Tables", owner: type) -> pd.DataFrame:
        if tables is not None and self.name not in tables.frames:
            raise AttributeError(f"There is no table {self.name}. Score with add={self.name!r}.")
        return self if tables is None else tables.frames[self.name]

    def __set__(self, tables: "Tables", frame: pd.DataFrame) -> None:
        tables.frames[self.name] = frame


@dataclass(repr=False, eq=False)
class Tables:
    """`sentence_index` (from 1) joins the tables; `row` is the row's number in the sheet."""

    sentences = _NamedFrame()  # the user's columns, then ours; one row a stimulus
    words = _NamedFrame()
    characters = _NamedFrame()  # only with --add characters
    regions = _NamedFrame()
    tokens = _NamedFrame()
    problems = _NamedFrame()  # see `problem_frame`
    about = _NamedFrame()  # section, name, value: all text

    frames: Frames
    user_columns: list[str]  # the leading columns of `sentences`
    # The options of the run, by keyword, as TOML can hold them. `item` (a name, or a list of
    # several) and `by` (a list of names) are columns of `sentences`, absent if the sheet has none,
    # and empty if the user asked for none.
    settings: dict[str, Any]
    vectors: dict[str, np.ndarray] = field(default_factory=dict)
    columns: dict[str, Column] = field(default_factory=dict)  # ours, by their documented names
    # By `sentence_index`: the key that each scored row of `sentences` had when it was scored.
    stimulus_keys: dict[int, str] = field(default_factory=dict)

    @property
    def part_names(self) -> list[str]:
        """The names of the tables that have a row for each part of a sentence, such as `words`."""
        others = ("sentences", "problems", "about", *HUMAN_TABLES)
        return [name for name in self.frames if name not in others]

    @property
    def human_tables(self) -> dict[str, pd.DataFrame]:
        """The tables that `psynorm responses` has added."""
        return {name: self.frames[name] for name in self.frames if name in HUMAN_TABLES}

    @property
    def scores(self) -> pd.DataFrame:
        """Our columns of `sentences` alone, under their documented names."""
        ours = self.sentences.iloc[:, len(self.user_columns) :]
        return ours.rename(columns=own_name)

    def with_frames(self, **frames: pd.DataFrame) -> Self:
        """Return a copy in which the named tables are replaced or added."""
        copy = replace(self, frames=Frames(self.frames))
        copy.frames.update(frames)
        return copy

    def renumbered(self) -> Self:
        """Index `sentences` from 0, since the index of a user's DataFrame may repeat."""
        return self.with_frames(sentences=self.sentences.reset_index(drop=True))


def own_name(header: str) -> str:
    """Undo `giving_way` for one of our columns: zipf_psynorm gives zipf."""
    return header.split(OUR_SUFFIX)[0]
