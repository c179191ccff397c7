"""How well each claim stands in the pool, and in the items that were chosen from it."""

import numpy as np
import pandas as pd

from psynorm.stats.comparison import Analysis
from psynorm.stats.outcomes import ClaimOutcome

_COLUMNS = ["claim", "d_pool", "d_chosen", "result", "holds", "sd_ratio_pool", "sd_ratio_chosen"]


def balance_table(before: Analysis | None, after: Analysis) -> pd.DataFrame:
    """Give each claim a row. `before` is None for a split, whose pool has no sets to compare."""

    def of_experiment(chosen: Analysis) -> pd.DataFrame:
        rows = [
            {"claim": each.claim, "holds": each.holds}
            | {"result": each.test.result if each.pairs else "kept"}
            | _sizes(each, "chosen")
            for each in chosen.outcomes
        ]
        if not before:
            return pd.DataFrame(rows, columns=[name for name in _COLUMNS if "pool" not in name])
        in_pool = before.experiments[chosen.experiment].outcomes
        rows = [row | _sizes(each, "pool") for row, each in zip(rows, in_pool, strict=True)]
        return pd.DataFrame(rows, columns=_COLUMNS)

    return after.stacked(of_experiment)


def _sizes(outcome: ClaimOutcome, suffix: str) -> dict[str, float]:
    """Return a manipulation's d; or the largest |d| and ratio of SDs among matched pairs."""
    if not outcome.pairs:
        return {f"d_{suffix}": outcome.test.d}
    tests = pd.DataFrame([pair.test for pair in outcome.pairs])
    sds = tests[["sd_a", "sd_b"]]
    ratios = sds.max(axis=1) / sds.min(axis=1).replace(0, np.nan)
    return {f"d_{suffix}": tests["d"].abs().max(), f"sd_ratio_{suffix}": ratios.max()}
