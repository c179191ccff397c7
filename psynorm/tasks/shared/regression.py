"""The columns of a regression that describe a whole trial: its factors, codes and measures."""

import pandas as pd

from psynorm.core.columns import TARGET
from psynorm.core.errors import PsynormError
from psynorm.core.tables import THEIR_SUFFIX, giving_way
from psynorm.design.latin_square import contrast_codes
from psynorm.design.structure import Design
from psynorm.measures.human import HUMAN_MEASURES
from psynorm.tasks.shared.study import Names, Study, listed


def stated_codes(design: Design, levels: Names) -> pd.DataFrame:
    """Make the contrast codes, in the orders that --levels states, as in "constraint:low,high"."""
    orders = {}
    for spec in [levels] if isinstance(levels, str) else levels or ():
        name, _, stated = spec.replace("：", ":").replace("=", ":", ":" not in spec).partition(":")
        factor = _one_of(name.strip(), list(design.levels), f"--levels {spec!r}", "factors")
        known = design.levels[factor].unique().tolist()
        first = [_one_of(each, known, f"--levels {spec!r}", "levels") for each in listed(stated)]
        if not first or len(set(first)) < len(first) or factor in orders:
            raise PsynormError(
                f"--levels {spec!r}: name each factor once, and each of its levels once, as in "
                f"{factor}:{','.join(filter(None, known))}."
            )
        orders[factor] = list(dict.fromkeys([*first, *known]))
    return contrast_codes(design, orders)


def _one_of(name: str, known: list[str], option: str, kind: str) -> str:
    found = [name] if name in known else [each for each in known if each.lower() == name.lower()]
    if len(found) != 1:
        raise PsynormError(f"{option}: {name!r} is not one of the {kind}: {', '.join(known)}.")
    return found[0]


def factors_and_codes(design: Design, codes: pd.DataFrame) -> pd.DataFrame:
    """A row for each condition. A lone factor called `condition` would only repeat its name."""
    levels = design.levels
    if [name.lower() for name in levels] == ["condition"]:
        levels = levels[[]]
    return levels.join(codes)


def trial_measures(study: Study) -> pd.DataFrame:
    """The target's measures, people's norms and the user's own numbers, for each row."""
    left_out = {
        column
        for name, column in study.require_scores().columns.items()
        if column.place != TARGET and name not in HUMAN_MEASURES
    }
    measures = study.measures
    wanted = [name for name in measures.names if measures.column(name) not in left_out]
    return pd.DataFrame({name: measures[name] for name in wanted}, study.table.index)


def side_by_side(*tables: pd.DataFrame) -> pd.DataFrame:
    """Join tables row for row. A column whose name is already taken gains a suffix."""
    joined: list[pd.DataFrame] = []
    for table in tables:
        taken = [name for each in joined for name in each]
        joined.append(giving_way(table, taken, THEIR_SUFFIX).reset_index(drop=True))
    return pd.concat(joined, axis=1)
