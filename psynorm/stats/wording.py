"""An analysis as a paper prints it, in APA style."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from psynorm.design.structure import Design

if TYPE_CHECKING:  # lists needs some of these words, and should not wait for SciPy to load
    from psynorm.stats.comparison import Analysis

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
    rows = []
    for name in names:
        values, pair = analysis.as_tested(name), analysis.least_alike(name)
        cells = [_mean_and_sd(column) for _, column in values.items()]
        if pair["result"] == "identical":  # a model's rounding must not show as a difference
            cells = cells[:1] * len(cells)
        sizes = values.count().map(str).tolist()
        n = sizes[0] if len(set(sizes)) == 1 else "/".join(sizes)
        rows.append([analysis.measures.label(name), *cells, n, pair["result"], *_test_cells(pair)])
    # A condition may have the name of one of our columns, such as p. A space keeps them apart.
    ours = ["n", "Result", *TEST_HEADERS]
    headers = [name + " " * (name in ("experiment", "Measure", *ours)) for name in conditions]
    return pd.DataFrame(rows, columns=["Measure", *headers, *ours])


def missing_sentences(analysis: Analysis, names: Sequence[str]) -> list[str]:
    """Say which items the matching table leaves out. Measures that lack the same are joined."""
    if len(analysis.experiments) > 1:
        return [s for each in analysis.experiments.values() for s in missing_sentences(each, names)]
    present = analysis.design.counts > 0
    measures: dict[str, list[str]] = {}
    for name in names:
        lacking = (present & analysis.as_tested(name).isna()).any(axis=1)
        if items := lacking.index[lacking].tolist():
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


def balance_table(before: Analysis, after: Analysis) -> pd.DataFrame:
    """Each claim's d in a pool, and in the items chosen from it."""
    pools = dict(zip(after.experiments.values(), before.experiments.values(), strict=True))
    return after.stacked(lambda each: _balance_table(pools[each], each))


def _balance_table(before: Analysis, after: Analysis) -> pd.DataFrame:
    table = after.verdicts.assign(d_pool=before.verdicts["d"], d_chosen=after.verdicts["d"])
    for analysis, column in ((before, "d_pool"), (after, "d_chosen")):
        widest = analysis.pairs["d"].abs().groupby(analysis.pairs["measure"]).max()
        table[column] = table[column].mask(
            table["items_against"].isna(), table["measure"].map(widest)
        )
    table["result"] = table["result"].where(table["items_against"].isna(), "kept")
    return table[["claim", "d_pool", "d_chosen", "result", "holds"]]


def _effects_table(analysis: Analysis, names: Sequence[str]) -> pd.DataFrame:
    """A row a measure, and a column for each main effect and interaction."""
    effects = analysis.effects[analysis.effects["measure"].isin(names)]
    table: dict[str, dict[str, str]] = {}
    for _, row in effects.iterrows():
        label = analysis.measures.label(row["measure"])
        table.setdefault(label, {"Measure": label})[row["effect"]] = _f_test(row)
    return pd.DataFrame(table.values())


def verdict_sentences(analysis: Analysis) -> list[tuple[bool, str]]:
    return [(row["holds"], _verdict(row)) for _, row in analysis.verdicts.iterrows()]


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
    own = [f"±{bound:g} for {name}" for name, bound in analysis.claims.equal.items() if bound]
    return f"±{analysis.bound:g} SD" + (f" ({', '.join(own)})" if own else "")


def _verdict(row: pd.Series) -> str:
    claim, a, b = row["claim"], row["a"], row["b"]
    if row["result"] in ("identical", "too few items"):
        return f"{claim}. {row['result'].capitalize()}."
    means = f"{a} {_number(row['mean_a'])}, {b} {_number(row['mean_b'])}"
    if pd.isna(row["items_against"]):
        tost = f"TOST p {_p_with_sign(row['p_equivalence'])}"
        return f"{claim}. {row['result'].capitalize()}; least alike are {means}, {tost}."
    test = row["test"]
    if test not in _NO_TEST:
        test = f"t({_df(row['df'])}) = {_fixed(row['t'])}, p {_p_with_sign(row['p'])}"
    against = f"{row['items_against']} of {row['n']} items against"
    return f"{claim}. Means: {means}; {test}; {against}."


def _mean_and_sd(values: pd.Series) -> str:
    mean = _number(values.mean())
    return f"{mean} ({_number(values.std())})" if values.count() > 1 else mean


def _test_cells(pair: pd.Series) -> list[str]:
    if pair["result"] in ("identical", "too few items"):
        return [""] * len(TEST_HEADERS)
    which = f"{pair['a']} − {pair['b']}"
    d = (
        "{} [{}, {}]".format(*map(_fixed, pair[["d", "d_low", "d_high"]]))
        if pd.notna(pair["d"])
        else ""
    )
    if pair["test"] in _NO_TEST:
        return [which, pair["test"], "", d, ""]
    t = f"{_fixed(pair['t'])} ({_df(pair['df'])})"
    return [which, t, _p(pair["p"]), d, _p(pair["p_equivalence"])]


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
