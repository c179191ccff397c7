"""An analysis as a paper prints it, in APA style."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from psynorm.core.wording import counted, some_of
from psynorm.design.structure import Design
from psynorm.stats.formats import degrees, fixed, number, p_value, p_with_sign

if TYPE_CHECKING:  # lists needs some of these words, and should not wait for SciPy to load
    from psynorm.stats.comparison import Analysis
    from psynorm.stats.outcomes import ClaimOutcome
    from psynorm.stats.pairs import Test

TEST_HEADERS = ["Pair", "t (df)", "p", "d [95% CI]", "TOST p"]
_NO_TEST = ("identical", "constant difference")


def matching_table(analysis: Analysis, names: Sequence[str]) -> pd.DataFrame:
    """Make the table of means (SD), with each measure's test of its two least alike conditions."""
    table = analysis.stacked(lambda each: _matching_table(each, names))
    last = ["n", "Result", *TEST_HEADERS]  # after the conditions of every experiment
    table = table[[*table.columns.drop(last), *last]].fillna("")
    return table.rename(
        columns={"experiment": "Experiment"} if len(analysis.experiments) > 1 else {}
    )


def _matching_table(analysis: Analysis, names: Sequence[str]) -> pd.DataFrame:
    conditions = map(analysis.design.as_typed, analysis.design.conditions)
    tested = analysis.grid.summarise(analysis.as_tested)
    pairs = analysis.least_alike_pairs.loc[list(names)]
    rows = []
    for name, pair in zip(names, pairs.itertuples(), strict=True):
        at, across = analysis.grid.position[name], analysis.matched_across(name)
        cells = list(map(_mean_and_sd, tested.mean[:, at], np.sqrt(tested.variance[:, at])))
        if pair.result == "identical" and not across:
            cells = cells[:1] * len(cells)  # a model's rounding must not show as a difference
        sizes = list(map(str, tested.n[:, at]))
        n = sizes[0] if len(set(sizes)) == 1 else "/".join(sizes)
        result = pair.result + (f" across {', '.join(across)}" if across else "")
        rows.append([analysis.measures.label(name), *cells, n, result, *_test_cells(pair)])
    # A condition may have the name of one of our columns, such as p. A space keeps them apart.
    ours = ["n", "Result", *TEST_HEADERS]
    headers = [name + " " * (name in ("experiment", "Measure", *ours)) for name in conditions]
    return pd.DataFrame(rows, columns=["Measure", *headers, *ours])


def missing_sentences(analysis: Analysis, names: Sequence[str]) -> list[str]:
    """Say which items the matching table leaves out. Measures that lack the same are joined."""
    if len(analysis.experiments) > 1:
        return [s for each in analysis.experiments.values() for s in missing_sentences(each, names)]
    design, grid = analysis.design, analysis.grid
    lacking = np.zeros((len(design.counts), len(grid.names)), bool)  # items by measures
    for family, own, values in zip(design.families, grid.items, analysis.as_tested, strict=True):
        present = design.counts.loc[own, family].to_numpy()[:, :, None] > 0
        lacking[design.counts.index.get_indexer(own)] |= (present & np.isnan(values)).any(axis=1)
    measures: dict[str, list[str]] = {}
    for name in names:
        if items := design.counts.index[lacking[:, grid.position[name]]].tolist():
            which = f"item{'s' * (len(items) > 1)} {some_of(items)}"
            measures.setdefault(which, []).append(analysis.measures.label(name))
    return [
        f"Left out for a missing value: {which}, from {'; '.join(labels)}."
        for which, labels in measures.items()
    ]


def verdict_sentences(analysis: Analysis) -> list[tuple[bool, str]]:
    several = len(analysis.experiments) > 1
    return [
        (
            each.holds,
            _titled(each.experiment * (several and each.kind == "equality"), _verdict(each)),
        )
        for each in analysis.outcomes
    ]


def design_sentence(design: Design) -> str:
    """Describe the items and conditions that were counted, and the rows that were left out."""
    parts = [_titled(name, _items_sentence(each)) for name, each in design.experiments.items()]
    count = f"{len(parts)} experiments, each tested on its own. " if len(parts) > 1 else ""
    return f"{count}{' '.join(parts)} {left_out_sentence(design)}".strip()


def design_lines(design: Design) -> list[str]:
    """The design in full, as `check` prints it: a line for each experiment."""
    lines = []
    for name, each in design.experiments.items():
        conditions = ", ".join(map(each.as_typed, each.conditions))
        factors = " × ".join(each.levels)
        lines.append(_titled(name, f"{_items_sentence(each)} {factors}: {conditions}."))
    return [*lines, *filter(None, [left_out_sentence(design)])]


def _titled(experiment: str, text: str) -> str:
    return f"{experiment}: {text}" if experiment else text


def _items_sentence(design: Design) -> str:
    sizes = [(len(design.counts_in(family)), family) for family in design.families]
    if len(sizes) == 1:
        return f"{sizes[0][0]:,} items in {len(design.conditions)} conditions, within items."
    groups = (f"{count:,} in {', '.join(map(design.as_typed, each))}" for count, each in sizes)
    return f"Separate sets of items: {'; '.join(groups)}."


def left_out_sentence(design: Design) -> str:
    rows = design.rows[~design.rows["repeat"]]
    parts = []
    for role, noun in (("filler", "filler"), ("practice", "practice trial")):
        if len(found := rows[rows["role"] == role]):
            names = [name or "no condition" for name in found["condition"].unique()[:4]]
            parts.append(f"{counted(len(found), noun)} ({', '.join(names)})")
    if repeats := design.rows["repeat"].sum():
        parts.append(counted(repeats, "repeated row"))
    return f"Not counted: {'; '.join(parts)}." if parts else ""


def _verdict(outcome: ClaimOutcome) -> str:
    claim, test = outcome.claim, outcome.test
    if outcome.parts:
        parts = (
            f"\n  {'Met' if part.holds else 'Not met'}: "
            + _verdict(part).removeprefix(f"{part.measure}: ")
            for part in outcome.parts
        )
        return f"{claim}. {_agreement(outcome)}.{''.join(parts)}"
    if test.result in ("identical", "too few items"):
        return f"{claim}. {test.result.capitalize()}."
    means = f"{outcome.a} {number(test.mean_a)}, {outcome.b} {number(test.mean_b)}"
    if outcome.pairs:
        tost = f"TOST p {p_with_sign(test.p_equivalence)}"
        return f"{claim}. {test.result.capitalize()}; least alike are {means}, {tost}."
    t = test.test if test.test in _NO_TEST else f"{_t(test)}, p {p_with_sign(test.p)}"
    if outcome.kind == "difference":
        return f"{claim}. Means: {means}; {t}; {outcome.items_against} of {test.n} items against."
    estimate = f"{number(test.difference)}, 95% CI {_interval(test)}"
    return f"{claim}. Estimate {estimate}; {t}; {_agreement(outcome)}."


def effects_table(effects: pd.DataFrame) -> pd.DataFrame:
    """Format rows of `effects`. Those of two-level factors have a direction and a size."""
    rows = [
        [row["effect"], "", "", _f_test(row)]
        if pd.isna(row["estimate"])
        else [row["effect"], row["contrast"], _estimate(row["estimate"], row), _f_test(row)]
        for _, row in effects.iterrows()
    ]
    return pd.DataFrame(rows, columns=["Effect", "Direction", "Estimate [95% CI]", "Test"])


def regions_table(regions: pd.DataFrame) -> pd.DataFrame:
    """Format the rows of `regions` for one contrast and model."""
    rows = []
    for row in regions.itertuples():
        tested = [row.result, "", "", "", ""]
        if row.result not in ("identical", "too few items"):
            t = "constant" if pd.isna(row.t) else f"{fixed(row.t)} ({degrees(row.df)})"
            share = f"{row.share_agreeing:.0%}"
            tested = [_estimate(row.difference, row), t, p_value(row.p), p_value(row.p_holm), share]
        rows.append([row.region, row.example, row.n, *tested])
    headers = ["Difference [95% CI]", "t (df)", "p", "Holm p", "Items above 0"]
    return pd.DataFrame(rows, columns=["Region", "Example", "n", *headers])


def _agreement(outcome: ClaimOutcome) -> str:
    if pd.isna(outcome.share_agreeing):
        return "No item has every value"
    return f"{outcome.share_agreeing:.0%} of items agree ({outcome.items_against} against)"


def _t(test: Test) -> str:
    return f"t({degrees(test.df)}) = {fixed(test.t)}"


def _estimate(value: float, row: Any) -> str:
    return f"{'+' * (value > 0)}{number(value)} {_interval(row)}"


def _interval(row: Any) -> str:
    return f"[{number(row.ci_low)}, {number(row.ci_high)}]"


def _mean_and_sd(mean: float, sd: float) -> str:
    return number(mean) if np.isnan(sd) else f"{number(mean)} ({number(sd)})"


def _test_cells(pair: Any) -> list[str]:
    """Format one row of the table `pairs`."""
    if pair.result in ("identical", "too few items"):
        return [""] * len(TEST_HEADERS)
    which = f"{pair.a} − {pair.b}"
    d = "" if pd.isna(pair.d) else f"{fixed(pair.d)} [{fixed(pair.d_low)}, {fixed(pair.d_high)}]"
    if pair.test in _NO_TEST:
        return [which, pair.test, "", d, ""]
    return [
        which,
        f"{fixed(pair.t)} ({degrees(pair.df)})",
        p_value(pair.p),
        d,
        p_value(pair.p_equivalence),
    ]


def _f_test(row: pd.Series) -> str:
    if row["note"] in _NO_TEST:
        return row["note"]
    df1, df2 = (degrees(round(row[name] * row["epsilon"], 6)) for name in ("df1", "df2"))
    return f"F({df1}, {df2}) = {fixed(row['F'])}, p {p_with_sign(row['p'])}"
