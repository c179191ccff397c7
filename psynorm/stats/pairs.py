"""Two conditions compared on one measure: difference, effect size and equivalence.

The functions take arrays, and so test every measure and pair of conditions at once.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.typing import SeriesGroupBy
from scipy import special  # the distributions behind scipy.stats, which is slow to import

ALPHA = 0.05
_Z = special.ndtri(1 - ALPHA / 2)


class Test(NamedTuple):
    """A test of a - b. docs/design.md explains each field. One that does not apply is NaN."""

    n: int
    mean_a: float = np.nan
    mean_b: float = np.nan
    t: float = np.nan
    p: float = np.nan
    p_equivalence: float = np.nan
    result: str = "too few items"  # or identical, equivalent, different or inconclusive
    test: str | None = None  # paired, Welch, identical or constant difference
    df: float = np.nan
    n_a: int = 0
    n_b: int = 0
    sd_a: float = np.nan
    sd_b: float = np.nan
    difference: float = np.nan
    ci_low: float = np.nan
    ci_high: float = np.nan
    d: float = np.nan
    d_low: float = np.nan
    d_high: float = np.nan
    dz: float = np.nan
    bound: float = np.nan

    @property
    def shows_a_match(self) -> bool:
        return self.result in ("identical", "equivalent")

    @property
    def shows_a_greater(self) -> bool:
        return bool(self.p < ALPHA and self.difference > 0)


TEST_COLUMNS = list(Test._fields)


class Summary(NamedTuple):
    """Values summed up over the items, which are the first axis. NaN stands for a missing value."""

    n: np.ndarray
    mean: np.ndarray
    variance: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray) -> "Summary":
        n = (~np.isnan(values)).sum(axis=0)
        mean = np.nansum(values, axis=0) / np.where(n > 0, n, np.nan)
        variance = np.nansum((values - mean) ** 2, axis=0) / np.where(n > 1, n - 1, np.nan)
        low, high = (end.reduce(values, axis=0, initial=np.nan) for end in (np.fmin, np.fmax))
        return cls(n, mean, variance, low, high)


class Moments(NamedTuple):
    """All that a test needs to know about its two sides. The arrays have an entry for each test."""

    n_a: np.ndarray
    n_b: np.ndarray
    mean_a: np.ndarray
    mean_b: np.ndarray
    variance_a: np.ndarray
    variance_b: np.ndarray
    variance_of_differences: np.ndarray  # NaN if the sides have their own items
    spread: np.ndarray  # the range of what varies: the differences, or else the wider side
    is_paired: np.ndarray

    @classmethod
    def paired(cls, a: np.ndarray, b: np.ndarray) -> "Moments":
        """Take the items that have a value on both sides."""
        lacking = np.isnan(a - b)
        x, y, differences = (Summary.of(np.where(lacking, np.nan, each)) for each in (a, b, a - b))
        return cls.unpaired(x, y)._replace(
            variance_of_differences=differences.variance,
            spread=differences.high - differences.low,
            is_paired=np.ones_like(x.n, bool),
        )

    @classmethod
    def unpaired(cls, a: Summary, b: Summary) -> "Moments":
        spread = np.maximum(a.high - a.low, b.high - b.low)
        sides = (a.n, b.n, a.mean, b.mean, a.variance, b.variance)
        return cls(*sides, np.full_like(spread, np.nan), spread, np.zeros_like(spread, bool))


@np.errstate(all="ignore")  # 0/0 arises only in tests whose results are then replaced
def run_tests(
    m: Moments, bound: float = 0.5, raw_bound: ArrayLike = np.nan, precision: ArrayLike = 0.0
) -> dict[str, np.ndarray]:
    """Test each a - b, and return an array for each field of `Test`.

    `bound` is the smallest difference that matters, in standard deviations, unless `raw_bound`
    gives it in the measure's own units. Differences within `precision` are rounding.
    """
    difference = m.mean_a - m.mean_b
    sd = np.sqrt((m.variance_a + m.variance_b) / 2)  # Cohen's d divides by this, paired or not
    margin = np.where(np.isnan(raw_bound), bound * sd, raw_bound)
    of_a, of_b = m.variance_a / m.n_a, m.variance_b / m.n_b  # the variances of the means
    error = np.sqrt(np.where(m.is_paired, m.variance_of_differences / m.n_a, of_a + of_b))
    df = np.where(m.is_paired, m.n_a - 1, welch_df([of_a, of_b], [m.n_a, m.n_b]))
    d = np.where(sd > precision, difference / sd, np.nan)
    d_error = _Z * np.sqrt(_variance_of_d(d, sd, m))
    found = t_test(difference, error, df) | {
        "mean_a": m.mean_a,
        "mean_b": m.mean_b,
        "sd_a": np.sqrt(m.variance_a),
        "sd_b": np.sqrt(m.variance_b),
        # Of the two one-sided tests (TOST), that against the nearer bound has the larger p.
        "p_equivalence": special.stdtr(df, (abs(difference) - margin) / error),
        "d": d,
        "d_low": d - d_error,
        "d_high": d + d_error,
        "dz": difference / np.sqrt(m.variance_of_differences),
        "bound": margin,
        "test": np.where(m.is_paired, "paired", "Welch").astype(object),
    }
    found = with_results(found, m.spread, np.minimum(m.n_a, m.n_b), precision)
    return found | {"n": np.where(m.is_paired, m.n_a, m.n_a + m.n_b), "n_a": m.n_a, "n_b": m.n_b}


def compare_two(
    a: ArrayLike,
    b: ArrayLike,
    *,
    paired: bool,
    bound: float = 0.5,
    raw_bound: float | None = None,
    precision: float = 0.0,
) -> Test:
    """Test one a - b. If they are paired, both hold one value an item, in the same order."""
    x, y = np.asarray(a, float), np.asarray(b, float)
    moments = Moments.paired(x, y) if paired else Moments.unpaired(Summary.of(x), Summary.of(y))
    return as_test(run_tests(moments, bound, raw_bound or np.nan, precision))


def as_test(found: dict[str, np.ndarray]) -> Test:
    """Turn the arrays of a single test into plain Python values."""
    return Test(**{name: np.asarray(value).item() for name, value in found.items()})


def t_test(difference: np.ndarray, error: np.ndarray, df: np.ndarray) -> dict[str, np.ndarray]:
    """Test differences with these standard errors against 0, two-sided."""
    t, half_width = difference / error, critical_t(df) * error
    return {
        "difference": difference,
        "t": t,
        "df": df,
        "p": 2 * special.stdtr(df, -abs(t)),
        "ci_low": difference - half_width,
        "ci_high": difference + half_width,
    }


def critical_t(df: ArrayLike) -> np.ndarray:
    """Return the t at the end of a 95% interval. It is slow to find, so each df is done once."""
    distinct, where = np.unique(np.asarray(df, float), return_inverse=True)
    return special.stdtrit(distinct, 1 - ALPHA / 2)[where]


def welch_df(variances: ArrayLike, sizes: ArrayLike) -> np.ndarray:
    """Return the degrees of freedom of a sum of independent means, which have these variances."""
    each = np.square(variances) / np.subtract(sizes, 1)
    return np.sum(variances, axis=0) ** 2 / each.sum(axis=0)


def with_results(
    found: dict[str, np.ndarray], spread: ArrayLike, fewest: ArrayLike, precision: ArrayLike
) -> dict[str, np.ndarray]:
    """Add each test's `result`, and correct the tests that have too few items or no variance."""
    difference = found["difference"]
    constant = np.less_equal(spread, np.multiply(2, precision))
    identical = constant & np.less_equal(abs(difference), precision)
    beyond = np.where(np.isnan(found["bound"]), np.nan, abs(difference) >= found["bound"])
    # With no variance, t is undefined. A permutation test gives these results.
    if_constant: dict[str, Any] = {"test": "constant difference", "p": 0.0, "p_equivalence": beyond}
    if_constant |= dict.fromkeys(("t", "df", "dz"), np.nan)
    if_constant |= dict.fromkeys(("ci_low", "ci_high"), difference)
    zeros = ("t", "p_equivalence", "difference", "ci_low", "ci_high", "d", "d_low", "d_high", "dz")
    if_identical: dict[str, Any] = {"test": "identical", "p": 1.0} | dict.fromkeys(zeros, 0.0)
    if_too_few: dict[str, Any] = dict.fromkeys(found, np.nan) | {"test": None}
    too_few = np.less(fewest, 2)
    for where, values in (
        (constant, if_constant),
        (identical, if_identical),
        (too_few, if_too_few),
    ):
        found = found | {
            name: np.where(where, value, found[name])
            for name, value in values.items()
            if name in found
        }
    # A difference within the bound is "equivalent", even if it is reliably not zero.
    result = np.select(
        [too_few, identical, found["p_equivalence"] < ALPHA, found["p"] < ALPHA],
        ["too few items", "identical", "equivalent", "different"],
        "inconclusive",
    )
    return found | {"result": result.astype(object)}


def holm(p: ArrayLike) -> np.ndarray:
    """Correct p values by Holm's step-down method, along the last axis. NaN is no test."""
    p = np.asarray(p, float)
    order = np.argsort(p, axis=-1)  # NaN comes last
    remaining = (~np.isnan(p)).sum(axis=-1, keepdims=True) - np.arange(p.shape[-1])
    ascending = np.maximum.accumulate(np.take_along_axis(p, order, -1) * remaining, axis=-1)
    return np.take_along_axis(ascending.clip(max=1), np.argsort(order, axis=-1), -1)


def summarise(values: pd.DataFrame | SeriesGroupBy) -> pd.DataFrame:
    """Give each column or group a row: n, mean, sd, min, max and the mean's 95% interval."""
    table = values.agg(["count", "mean", "std", "min", "max"])
    table = table.T if isinstance(values, pd.DataFrame) else table
    return with_interval(table.rename(columns={"count": "n", "std": "sd"}).astype({"n": int}))


def with_interval(means: pd.DataFrame) -> pd.DataFrame:
    margin = critical_t(means["n"] - 1) * means["sd"] / np.sqrt(means["n"])
    return means.assign(ci_low=means["mean"] - margin, ci_high=means["mean"] + margin)


def _variance_of_d(d: np.ndarray, sd: np.ndarray, m: Moments) -> np.ndarray:
    """Follow Bonett (2008), who does not assume that the two sides have equal variances."""
    a, b, between = (v / sd**2 for v in (m.variance_a, m.variance_b, m.variance_of_differences))
    covariance = (a + b - between) / 2
    paired = (d**2 * (a**2 + b**2 + 2 * covariance**2) / 8 + between) / (m.n_a - 1)
    unpaired = (d**2 * a**2 / 8 + a) / (m.n_a - 1) + (d**2 * b**2 / 8 + b) / (m.n_b - 1)
    return np.where(m.is_paired, paired, unpaired)
