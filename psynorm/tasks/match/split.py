"""`match --split`: what the sets are matched on, and the design that they make."""

from dataclasses import replace

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.design.claims import Claims, Equality
from psynorm.design.structure import JOINER, Design
from psynorm.tasks.compare.run import claims_of
from psynorm.tasks.match.options import MatchOptions
from psynorm.tasks.shared.study import Study

_MOST_CELLS = 144  # sets times conditions


def claims_between_sets(study: Study, options: MatchOptions, factor: str) -> Claims:
    """Claim that the sets match on each measure. That holds for a manipulated measure too."""
    design = study.design
    if design.pairs:
        study.require_conditions()
    elif options.differ:
        raise PsynormError(
            "--split makes sets that match, and this pool has no conditions to differ. For sets "
            "that differ, label the candidates for each in a column, and use --by and --n."
        )
    most = max(len(each.conditions) for each in design.experiments.values())
    if not most:
        raise PsynormError(f"{study.name} has only fillers. To split them, add --fillers none.")
    if (options.split or 0) * most > _MOST_CELLS:
        raise PsynormError(f"With {most} conditions, --split can be {_MOST_CELLS // most} at most.")
    asked = claims_of(study, options.differ, options.equal, options.region)
    usual = study.measures.lexical if study.scored else study.measures.own
    names = [*asked.measures, *([] if asked.equal else usual)]
    if not names:
        raise PsynormError("There is nothing to match on. Name some measures with --equal.")
    bounds = {claim.measure: claim.bound for claim in asked.equal}
    across = factor if design.pairs else ""
    return Claims(equal=[Equality(name, bounds.get(name), across) for name in dict.fromkeys(names)])


def with_sets(design: Design, sets: pd.Series) -> Design:
    """Make the set a further factor. `sets` has each row's set, and is empty for the other rows."""
    rows = design.rows[sets != ""]
    cells = pd.DataFrame({"old": rows["condition"], "set": sets[rows.index]})
    # In a pool with no conditions, the set alone names a row's condition.
    lead = rows["condition"] + JOINER if design.pairs or len(design.experiments) > 1 else ""
    cells["condition"] = lead + cells["set"]
    distinct = cells.drop_duplicates().set_index("condition").sort_values("set", kind="stable")
    levels = design.levels.loc[distinct["old"]].set_axis(distinct.index)
    return replace(
        design,
        rows=rows.assign(condition=cells["condition"]),
        levels=levels.assign(**{str(sets.name): distinct["set"]}),
        typed_names={name: name for name in distinct.index},
    )
