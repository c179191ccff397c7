"""Join the stored scores to the stimuli that the user's table now holds, by their keys."""

from collections import Counter, defaultdict
from functools import cached_property

import numpy as np
import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.problems import ScoringKind
from psynorm.core.ragged import expand, ranges_of
from psynorm.core.tables import KEY, THEIR_SUFFIX, beside, own_name, with_labels
from psynorm.sheets.normed.reread import Reread
from psynorm.sheets.normed.stored import NormedFile

_NO_SCORES = -1
# These put a sentence's rows back in order, however their sheet has been sorted.
_ORDER = ("model", "word_index", "start", "end")
# In these tables, the columns before this one are copies of the user's item and conditions.
_AFTER_LABELS = {"words": "word_index", "characters": "word_index", "regions": "region"}


class Join:
    """Makes each table of a normed file, for the user's table as it now stands."""

    def __init__(self, file: NormedFile, reread: Reread) -> None:
        self.file, self.record = file, file.record
        self.source, self.renamed = reread.source, reread.renamed
        self._stored = reread.stored.assign(**{KEY: _whole_numbers(reread.stored[KEY])})
        # For each stimulus: its row among the stored sentences, and its stored `sentence_index`.
        self._places = self._match()
        self._stored_numbers = np.append(self._stored[KEY], _NO_SCORES)[self._places]
        self.has_scores = self._places != _NO_SCORES
        self.numbers = np.arange(1, len(self._places) + 1)
        self.rows = np.array(self.source.rows, np.int64)
        if self.is_unmoved:  # a copy then goes on citing the rows of the sheet that it came from
            self.numbers, self.rows = self._stored_numbers, self._stored_rows

    @cached_property
    def is_unmoved(self) -> bool:
        """True if every stimulus is still where it was written."""
        record, table = self.record, self.source.origin.table
        if self._stored_numbers.tolist() != record.numbers or (self._stored_rows < 0).any():
            return False
        if record.header and list(table.cells)[: len(record.header)] != record.header:
            return False
        if record.in_own_workbook:
            return self._stored_rows.tolist() == self.source.rows
        return table.rows == list(range(2, len(table.rows) + 2))

    def sentences(self) -> tuple[pd.DataFrame, list[str]]:
        """Return the table, and the names of the user's columns in it."""
        ours = self._stored.reindex(self._places).reset_index(drop=True)
        ours = ours.assign(row=self.rows, **{KEY: self.numbers})
        if self._shows_typed_text("typed_text" in ours):
            typed = [each.typed or each.text or None for each in self.source.stimuli]
            ours["typed_text"] = pd.array(typed, "str")
        recorded = [n for n in self.record.types["sentences"] if n not in self.record.user_columns]
        names = [own_name(name) for name in recorded]
        if "typed_text" not in names:
            names.insert(names.index("scored_text") + 1, "typed_text")
        # Columns that the user has added to a `sentences` sheet of ours are theirs.
        theirs = beside(self.source.frame, ours.drop(columns=names, errors="ignore"))
        return beside(theirs, ours.filter(list(dict.fromkeys(names)))), list(theirs)

    def parts(self, name: str) -> pd.DataFrame:
        """Return a table with several rows a sentence, such as `words`."""
        stored = self._in_order(name)
        first, stop = ranges_of(stored[KEY].to_numpy(), self._stored_numbers)
        self._require_whole(name, stop - first)
        stimulus = np.repeat(np.arange(len(first)), stop - first)
        table = stored.take(expand(first, stop)).reset_index(drop=True)
        table[KEY] = self.numbers[stimulus]
        if name == "regions":
            table = self._with_regions_as_typed(table, stop - first)
        if name == "words" and self.renamed:
            table["region"] = table["region"].replace(self._renamed_regions)
        copied = self._copied_labels(name)
        labels = [self.renamed.get(each, each) for each in copied.values()]
        word_rows = table.get("row")
        table = table.drop(columns=["row", *copied], errors="ignore")
        table = with_labels(table, stimulus, self.rows, self.source.frame.filter(labels))
        if name in ("words", "characters") and "word" in self.record.settings:
            if self.is_unmoved and word_rows is not None:
                table["row"] = word_rows
            elif self.source.layout.word:
                table["row"] = self.source.word_rows(table[KEY], table["start"])
        return table

    def scoring_problems(self, stored: pd.DataFrame) -> pd.DataFrame:
        """Return the problems that only scoring can find, with each one's new `sentence_index`."""
        stored = stored[stored["kind"].isin(list(ScoringKind))].drop_duplicates()
        numbers = pd.DataFrame({KEY: self._stored_numbers, "now": self.numbers})
        own = stored[stored[KEY].notna()].merge(numbers, on=KEY)
        own = own.assign(**{KEY: own["now"]}).drop(columns="now")
        return pd.concat([stored[stored[KEY].isna()], own], ignore_index=True)

    def vectors(self, label: str, values: np.ndarray) -> np.ndarray | None:
        """Put a model's vectors in the order of their table. Return None if they no longer fit."""
        if self._stored_numbers.tolist() == self.record.numbers:
            return values
        owners = np.sort(self.record.numbers)
        if (name := self.record.settings.get("vectors")) in ("words", "tokens"):
            stored = self._in_order(name)
            owners = stored[KEY][stored["model"] == label] if name == "tokens" else stored[KEY]
        if len(owners) != len(values) or not self.has_scores.all():
            return None
        return values[expand(*ranges_of(np.asarray(owners), self._stored_numbers))]

    @cached_property
    def _stored_rows(self) -> np.ndarray:
        if "row" not in self._stored:
            return np.full(len(self._places), -1)
        return np.append(_whole_numbers(self._stored["row"]), -1)[self._places]

    def _match(self) -> np.ndarray:
        """Find each stimulus among the stored sentences. Repeats of one are taken in turn."""
        key_of = dict(zip(self.record.numbers, self.record.keys, strict=True))
        places = defaultdict(list)
        for place, number in enumerate(self._stored[KEY].tolist()):
            places[key_of.get(number)].append(place)
        seen: Counter[str] = Counter()
        matched = []
        for key in self.source.keys:
            own = places.get(key, [_NO_SCORES])
            matched.append(own[min(seen[key], len(own) - 1)])
            seen[key] += 1
        return np.array(matched, np.int64)

    def _in_order(self, name: str) -> pd.DataFrame:
        """Read a stored table, and undo any sorting, and any copying of its rows."""
        stored = self.file.table(name)
        gone = set(self.record.types[name]).difference(stored)
        if lost := [column for column in (KEY, *_ORDER, "region") if column in gone]:
            raise self.file.lost(f"the column {lost[0]} of its table {name}")
        stored[KEY] = _whole_numbers(stored[KEY])
        stored = stored[stored[KEY] != _NO_SCORES]
        counts = stored[KEY].value_counts()
        expected = self._sizes(name).reindex(counts.index)
        if (counts > expected).any() or (name != "tokens" and expected.hasnans):
            stored = stored.drop_duplicates()
        order = stored.filter([KEY, *_ORDER])
        if name == "regions":
            order = order.assign(place=stored["region"].map(self._region_place))
        return stored.loc[order.sort_values(list(order), kind="stable").index]

    def _sizes(self, name: str) -> pd.Series:
        return pd.Series(self.record.sizes.get(name), self.record.numbers, float)

    def _require_whole(self, name: str, counts: np.ndarray) -> None:
        expected = self._sizes(name).reindex(self._stored_numbers).to_numpy()
        if len(broken := np.flatnonzero((counts != expected) & ~np.isnan(expected))):
            raise PsynormError(
                f"The {name} of row {self.source.rows[broken[0]]} have been deleted from, or added "
                f"to, the table {name} of {self.file.path.name}. Score it again."
            )

    def _copied_labels(self, name: str) -> dict[str, str]:
        """Map each label column of a stored table to the user's column that it copies."""
        names = list(self.record.types[name])
        end = names.index(_AFTER_LABELS[name]) if _AFTER_LABELS.get(name) in names else 0
        return {
            each: each if each in self.record.user_columns else each.removesuffix(THEIR_SUFFIX)
            for each in names[:end]
            if each != "row"
        }

    @cached_property
    def _region_names(self) -> list[str]:
        """The names that --regions gave to the regions, in order. Other regions are numbered."""
        return [spec.rstrip("?？") for spec in self.record.settings.get("regions", ())]

    @cached_property
    def _renamed_regions(self) -> dict[str, str]:
        return {
            name: "|".join(self.renamed.get(column, column) for column in name.split("|"))
            for name in self._region_names
        }

    def _region_place(self, name: str) -> int:
        if name in self._region_names:
            return self._region_names.index(name)
        return int(name) if str(name).isdecimal() else len(self._region_names)

    def _with_regions_as_typed(self, table: pd.DataFrame, counts: np.ndarray) -> pd.DataFrame:
        """Take the regions' names and text, which participants will read, from the stimuli."""
        stimuli = [each for each, n in zip(self.source.stimuli, counts, strict=True) if n]
        if [len(each.regions) for each in stimuli] != counts[counts > 0].tolist():
            return table  # a copy that has lost some marks
        regions = [(each.text, region) for each in stimuli for region in each.regions]
        table["region"] = pd.array([region.name for _, region in regions], "str")
        table["text"] = pd.array([text[own.start : own.end] for text, own in regions], "str")
        if self._shows_typed_text("typed_text" in table):
            typed = pd.array([text for each in stimuli for text in each.typed_regions], "str")
            table = table.drop(columns="typed_text", errors="ignore")
            table.insert(list(table).index("text") + 1, "typed_text", typed)
        return table

    def _shows_typed_text(self, is_stored: bool) -> bool:
        if self.source.is_copy and "word" in self.record.settings:
            return False  # it lacks the words as they were typed, so the stored column stands
        return is_stored or any(each.typed for each in self.source.stimuli)


def _whole_numbers(column: pd.Series) -> np.ndarray:
    """A row that the user added has no number, or has text in its place."""
    return pd.to_numeric(column, errors="coerce").fillna(_NO_SCORES).to_numpy(np.int64)
