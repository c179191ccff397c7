"""The user's own norms, such as valence: a column for each column of a --norms file."""

import re
from collections.abc import Iterable, Sequence

from psynorm.core.columns import CHARACTERS, NORM, TARGET, Column
from psynorm.measures import all_measures
from psynorm.measures.human import HUMAN_MEASURES
from psynorm.scoring.characters import CharacterMeasure
from psynorm.scoring.measure import Columns, WordMeasure
from psynorm.scoring.toolkit import Toolkit, WordTable


def _word_norms(words: Sequence[str], toolkit: Toolkit) -> Columns:
    taken = {each.pattern.name for each in all_measures() if each.fills != (CHARACTERS,)}
    return _joined(words, toolkit.norms, taken - HUMAN_MEASURES.keys())


def _character_norms(characters: Sequence[str], toolkit: Toolkit) -> Columns:
    tables = [table for table in toolkit.norms if table.card.unit == "char"]
    return _joined(characters, tables, {each.name for each in all_measures()})


def _joined(texts: Sequence[str], tables: Iterable[WordTable], taken: set[str]) -> Columns:
    """A norm whose name is already in use takes `norm_` before it."""
    columns = {}
    for table in tables:
        for name, values in table.look_up(texts).items():
            column = Column(NORM, detail=str(name))
            while taken & {
                column.name,
                column.at(TARGET).name,
                re.sub(r"^c\d_", "cN_", column.name),
            }:
                column = Column(NORM, detail=f"norm_{column.name}")
            taken.add(column.name)
            columns[column] = values.array
    return columns


NORMS = WordMeasure(
    name=NORM, detail="NORM", meaning="From the --norms file", rank=40, compute=_word_norms
)
CHARACTER_NORMS = CharacterMeasure(
    name=NORM,
    detail="NORM",
    meaning="From a --norms file that lists characters",
    rank=40,
    compute=_character_norms,
)
