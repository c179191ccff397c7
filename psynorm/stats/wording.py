"""An analysis as a paper prints it, in APA style."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from psynorm.design.structure import Design

if TYPE_CHECKING:  # lists needs some of these words, and should not wait for SciPy to load
    from psynorm.stats.comparison import Analysis
    from psynorm.stats.outcomes import Outcome
    from psynorm.stats.pairs import Test

TEST_HEADERS = ["Pair", "t (df)", "p", "d [95% CI]", "TOST p"]
_MEANS_NOTE = (
    "Cells are M (SD) over n items. Inconclusive means that neither a difference nor a match "
    "was shown."
)
_ITEMS_NAMED = 10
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
            more = f" and {len(items) - _ITEMS_NAMED:,} more" * (len(items) > _ITEMS_NAMED)
            which = f"item{'s' * (len(items) > 1)} {', '.join(items[:_ITEMS_NAMED])}{more}"
            measures.setdefault(which, []).append(analysis.measures.label(name))
    return [
        f"Left out for a missing value: {which}, from {'; '.join(labels)}."
        for which, labels in measures.items()
    ]


def paper_tables(analysis: Analysis, names: Sequence[str]) -> list[tuple[str, pd.DataFrame, str]]:
    """The title, cells and note of each table, none of them wider than a page."""
    if len(analysis.experiments) > 1:
        return [
            (f"{title}: {experiment}", cells, note)
            for experiment, each in analysis.experiments.items()
            for title, cells, note in paper_tables(each, names)
        ]
    matching = matching_table(analysis, names)
    tested = matching[matching[TEST_HEADERS[0]] != ""]
    several = len(analysis.design.conditions) > 2
    tables = [
        (
            "Means by condition",
            matching.drop(columns=TEST_HEADERS),
            " ".join([_MEANS_NOTE, *missing_sentences(analysis, names)]),
        ),
        (
            "Tests of the two conditions that are least alike" if several else "Tests",
            tested[["Measure", *TEST_HEADERS]],
            f"p is uncorrected. TOST p is from two one-sided tests against {_bounds(analysis)}.",
        ),
        ("Analyses of variance by item", _effects_table(analysis, names), ""),
    ]
    return [table for table in tables if not table[1].empty]


def _effects_table(analysis: Analysis, names: Sequence[str]) -> pd.DataFrame:
    """A row a measure, and a column for each main effect and interaction."""
    effects = analysis.effects[analysis.effects["measure"].isin(names)]
    table: dict[str, dict[str, str]] = {}
    for _, row in effects.iterrows():
        label = analysis.measures.label(row["measure"])
        table.setdefault(label, {"Measure": label})[row["effect"]] = _f_test(row)
    return pd.DataFrame(table.values())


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


def statistics_paragraph(analysis: Analysis) -> str:
    """The sentences about the tests, for a methods section."""
    design = analysis.design
    paired = ["paired t tests by item"] * any(len(family) > 1 for family in design.families)
    welch = ["Welch's t tests between sets of items"] * any(
        len(each.families) > 1 for each in design.experiments.values()
    )
    anova = "" if analysis.effects.empty else ", and factors with analyses of variance by item"
    return (
        f"Conditions were compared with {' and '.join(paired + welch)}{anova}. Effect sizes are "
        "Cohen's d, standardised by the root mean square of the two conditions' standard "
        "deviations, with 95% confidence intervals (Bonett 2008). Conditions were taken as "
        "matched only if two one-sided tests (Schuirmann 1987) showed, at α = .05, that the "
        f"difference of every pair lay within {_bounds(analysis)}."
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _bounds(analysis: Analysis) -> str:
    own = [f"±{each.bound:g} for {each.measure}" for each in analysis.claims.equal if each.bound]
    return f"±{analysis.bound:g} SD" + (f" ({', '.join(own)})" if own else "")


def _verdict(outcome: Outcome) -> str:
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
    means = f"{outcome.a} {_number(test.mean_a)}, {outcome.b} {_number(test.mean_b)}"
    if outcome.pairs:
        tost = f"TOST p {_p_with_sign(test.p_equivalence)}"
        return f"{claim}. {test.result.capitalize()}; least alike are {means}, {tost}."
    t = test.test if test.test in _NO_TEST else f"{_t(test)}, p {_p_with_sign(test.p)}"
    if outcome.kind == "difference":
        return f"{claim}. Means: {means}; {t}; {outcome.items_against} of {test.n} items against."
    estimate = f"{_number(test.difference)}, 95% CI {_interval(test)}"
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
            t = "constant" if pd.isna(row.t) else f"{_fixed(row.t)} ({_df(row.df)})"
            share = f"{row.share_agreeing:.0%}"
            tested = [_estimate(row.difference, row), t, _p(row.p), _p(row.p_holm), share]
        rows.append([row.region, row.example, row.n, *tested])
    headers = ["Difference [95% CI]", "t (df)", "p", "Holm p", "Items above 0"]
    return pd.DataFrame(rows, columns=["Region", "Example", "n", *headers])


def _agreement(outcome: Outcome) -> str:
    if pd.isna(outcome.share_agreeing):
        return "No item has every value"
    return f"{outcome.share_agreeing:.0%} of items agree ({outcome.items_against} against)"


def _t(test: Test) -> str:
    return f"t({_df(test.df)}) = {_fixed(test.t)}"


def _estimate(value: float, row: Any) -> str:
    return f"{'+' * (value > 0)}{_number(value)} {_interval(row)}"


def _interval(row: Any) -> str:
    return f"[{_number(row.ci_low)}, {_number(row.ci_high)}]"


def _mean_and_sd(mean: float, sd: float) -> str:
    return _number(mean) if np.isnan(sd) else f"{_number(mean)} ({_number(sd)})"


def _test_cells(pair: Any) -> list[str]:
    """Format one row of the table `pairs`."""
    if pair.result in ("identical", "too few items"):
        return [""] * len(TEST_HEADERS)
    which = f"{pair.a} − {pair.b}"
    d = "" if pd.isna(pair.d) else f"{_fixed(pair.d)} [{_fixed(pair.d_low)}, {_fixed(pair.d_high)}]"
    if pair.test in _NO_TEST:
        return [which, pair.test, "", d, ""]
    return [which, f"{_fixed(pair.t)} ({_df(pair.df)})", _p(pair.p), d, _p(pair.p_equivalence)]


def _f_test(row: pd.Series) -> str:
    if row["note"] in _NO_TEST:
        return row["note"]
    df1, df2 = (_df(round(row[name] * row["epsilon"], 6)) for name in ("df1", "df2"))
    return f"F({df1}, {df2}) = {_fixed(row['F'])}, p {_p_with_sign(row['p'])}"


def _number(value: float) -> str:
    """Format to two decimals, but keep two digits of a small value such as 0.004."""
    return f"{value:.2g}".replace("-", "−") if 1e-9 < abs(value) < 0.01 else _fixed(value)


def _fixed(value: float) -> str:
    return "" if pd.isna(value) else f"{value:z.2f}".replace("-", "−")


def _df(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _p(value: float) -> str:
    if value > 0.999:
        return "> .999"
    return "< .001" if value < 0.001 else f"{value:.3f}".removeprefix("0")


def _p_with_sign(p: float) -> str:
    return _p(p) if _p(p)[0] in "<>" else f"= {_p(p)}"
