"""The user's own norms, such as valence: a column for each column of a --norms file."""

from collections.abc import Sequence

from psynorm.core.columns import NORM, TARGET, Column
from psynorm.measures import all_measures
from psynorm.measures.human import HUMAN_MEASURES
from psynorm.scoring.measure import Columns, WordMeasure
from psynorm.scoring.toolkit import Toolkit


def _norms(words: Sequence[str], toolkit: Toolkit) -> Columns:
    """A norm whose name is already in use takes `norm_` before it."""
    taken = {measure.pattern.name for measure in all_measures()} - HUMAN_MEASURES.keys()
    columns = {}
    for table in toolkit.norms:
        for name, values in table.look_up(words).items():
            column = Column(NORM, detail=str(name))
            while column.name in taken or column.at(TARGET).name in taken:
                column = Column(NORM, detail=f"norm_{column.name}")
            taken.add(column.name)
            columns[column] = values.array
    return columns


NORMS = WordMeasure(
    name=NORM, detail="NORM", meaning="From the --norms file", rank=40, compute=_norms
)
