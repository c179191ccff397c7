"""Two conditions compared on one measure: difference, effect size and equivalence."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.typing import SeriesGroupBy
from scipy import stats

ALPHA = 0.05
TEST_COLUMNS = [
    "n", "mean_a", "mean_b", "t", "p", "p_equivalence", "result", "test", "df", "n_a", "n_b",
    "sd_a", "sd_b", "difference", "ci_low", "ci_high", "d", "d_low", "d_high", "dz", "bound",
]  # fmt: skip
_Z = stats.norm.ppf(1 - ALPHA / 2)


def compare_two(
    a: pd.Series,
    b: pd.Series,
    *,
    paired: bool,
    bound: float = 0.5,
    raw_bound: float | None = None,
    precision: float = 0.0,
) -> dict[str, Any]:
    """Test a - b. Both hold one value an item, in the same order, and NaN where there is none.

    `bound` is the smallest difference that matters, in standard deviations, unless `raw_bound`
    gives it in the measure's own units. Differences within `precision` are rounding.
    """
    x, y = a.to_numpy(float), b.to_numpy(float)
    has_x, has_y = ~np.isnan(x), ~np.isnan(y)
    x, y = (x[has_x & has_y], y[has_x & has_y]) if paired else (x[has_x], y[has_y])
    row: dict[str, Any] = {"n": len(x) if paired else len(x) + len(y), "n_a": len(x), "n_b": len(y)}
    if min(len(x), len(y)) < 2:
        return row | {"result": "too few items"}

    difference, sd = x.mean() - y.mean(), average_sd(x, y)
    margin = raw_bound or bound * sd
    row |= {"mean_a": x.mean(), "mean_b": y.mean(), "sd_a": x.std(ddof=1), "sd_b": y.std(ddof=1)}
    row |= {"test": "paired" if paired else "Welch", "difference": difference, "bound": margin}
    if (np.ptp(x - y) if paired else max(np.ptp(x), np.ptp(y))) <= 2 * precision:
        if abs(difference) <= precision:
            return row | _IDENTICAL
        row |= _constant_difference(difference, margin)
    else:
        row |= _paired_test(x - y, margin) if paired else _welch_test(x, y, margin)
    if sd > precision:
        row |= _effect_size(x, y, paired)
    return row | {"result": _result(row["p"], row["p_equivalence"])}


def average_sd(a: np.ndarray, b: np.ndarray) -> float:
    """Return the SD by which Cohen's d divides. It is the same whether or not items are paired."""
    return np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2)


def summarise(values: pd.DataFrame | SeriesGroupBy) -> pd.DataFrame:
    """Give each column or group a row: n, mean, sd, min, max and the mean's 95% interval."""
    table = values.agg(["count", "mean", "std", "min", "max"])
    table = table.T if isinstance(values, pd.DataFrame) else table
    table = table.rename(columns={"count": "n", "std": "sd"}).astype({"n": int})
    margin = stats.t.ppf(1 - ALPHA / 2, table["n"] - 1) * table["sd"] / np.sqrt(table["n"])
    return table.assign(ci_low=table["mean"] - margin, ci_high=table["mean"] + margin)


# Where two conditions have the same values, t is 0/0. A permutation test gives these results.
_IDENTICAL = {"result": "identical", "test": "identical", "p": 1.0} | dict.fromkeys(
    ("t", "p_equivalence", "difference", "ci_low", "ci_high", "d", "d_low", "d_high", "dz"), 0.0
)


def _constant_difference(difference: float, margin: float) -> dict[str, Any]:
    return {
        "test": "constant difference",
        "p": 0.0,
        "p_equivalence": float(abs(difference) >= margin),
        "ci_low": difference,
        "ci_high": difference,
    }


def _paired_test(differences: np.ndarray, margin: float) -> dict[str, Any]:
    mean, sd, n = differences.mean(), differences.std(ddof=1), len(differences)
    return _t_test(mean, sd / np.sqrt(n), n - 1, margin) | {"dz": mean / sd}


def _welch_test(a: np.ndarray, b: np.ndarray, margin: float) -> dict[str, Any]:
    of_a, of_b = a.var(ddof=1) / len(a), b.var(ddof=1) / len(b)  # the variances of the means
    df = (of_a + of_b) ** 2 / (of_a**2 / (len(a) - 1) + of_b**2 / (len(b) - 1))
    return _t_test(a.mean() - b.mean(), np.sqrt(of_a + of_b), df, margin)


def _t_test(difference: float, error: float, df: float, margin: float) -> dict[str, Any]:
    """Test a difference with this standard error against 0, and (TOST) against ±margin."""
    t, half_width = difference / error, stats.t.ppf(1 - ALPHA / 2, df) * error
    return {
        "t": t,
        "p": 2 * stats.t.sf(abs(t), df),
        "df": float(df),
        "ci_low": difference - half_width,
        "ci_high": difference + half_width,
        # Of the two one-sided tests, that against the nearer bound has the larger p.
        "p_equivalence": stats.t.sf((margin - abs(difference)) / error, df),
    }


def _effect_size(a: np.ndarray, b: np.ndarray, paired: bool) -> dict[str, float]:
    """Cohen's d with the interval of Bonett (2008), which does not assume equal variances."""
    sd = average_sd(a, b)
    a, b = a / sd, b / sd
    d = a.mean() - b.mean()
    if paired:
        variance = (d**2 * (np.cov(a, b) ** 2).sum() / 8 + (a - b).var(ddof=1)) / (len(a) - 1)
    else:
        variance = sum(
            (d**2 * x.var(ddof=1) ** 2 / 8 + x.var(ddof=1)) / (len(x) - 1) for x in (a, b)
        )
    return {"d": d, "d_low": d - _Z * variance**0.5, "d_high": d + _Z * variance**0.5}


def _result(p: float, p_equivalence: float) -> str:
    if p_equivalence < ALPHA:
        return "equivalent"  # even if reliably not zero, the difference is within the bound
    return "different" if p < ALPHA else "inconclusive"
