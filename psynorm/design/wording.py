"""An analysis as a paper prints it, in APA style."""

from collections.abc import Sequence

import pandas as pd

from psynorm.design.comparison import Analysis
from psynorm.design.structure import Design

_NO_TEST = ("identical", "constant difference")


def matching_table(analysis: Analysis, names: Sequence[str]) -> pd.DataFrame:
    """Mean (SD) by condition, and the test of the two conditions that are least alike."""
    means = analysis.means.set_index(["measure", "condition"])
    conditions = analysis.design.conditions
    rows = []
    for name in names:
        cells = [_mean_and_sd(means.loc[name, condition]) for condition in conditions]
        pair = analysis.least_alike(name)
        which = [f"{pair['a']} − {pair['b']}" * (pair["result"] != "identical")]
        rows.append(
            [
                analysis.measures.label(name),
                *cells,
                *which * (len(conditions) > 2),
                *_test_cells(pair),
                analysis.overall(name),
            ]
        )
    tests = ["Least alike"] * (len(conditions) > 2) + ["t (df)", "p", "d [95% CI]", "TOST p"]
    header = ["Measure", *conditions, *tests, "Result"]
    # A condition may be called p.
    unique = [name + " " * header[:i].count(name) for i, name in enumerate(header)]
    return pd.DataFrame(rows, columns=unique)


def matching_note(analysis: Analysis) -> str:
    pair = "The tests are of the two conditions that are least alike; the result is of all pairs. "
    return (
        f"Cells are M (SD) over items. {pair * (len(analysis.design.conditions) > 2)}"
        f"TOST p is from two one-sided tests against {_bounds(analysis)}. "
        "Inconclusive means that neither a difference nor a match was shown."
    )


def balance_table(before: Analysis, after: Analysis) -> pd.DataFrame:
    """Each claim's d in a pool, and in the items chosen from it."""
    table = after.verdicts.assign(d_pool=before.verdicts["d"], d_chosen=after.verdicts["d"])
    for analysis, column in ((before, "d_pool"), (after, "d_chosen")):
        widest = analysis.pairs["d"].abs().groupby(analysis.pairs["measure"]).max()
        table[column] = table[column].mask(
            table["items_against"].isna(), table["measure"].map(widest)
        )
    return table[["claim", "d_pool", "d_chosen", "result", "holds"]]


def effects_table(analysis: Analysis, names: Sequence[str]) -> pd.DataFrame:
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
    """What was counted, and what was left out."""
    sizes = [(len(design.counts_in(family)), family) for family in design.families]
    if len(sizes) == 1:
        text = f"{sizes[0][0]:,} items in {len(design.conditions)} conditions, within items."
    else:
        groups = "; ".join(f"{count:,} in {', '.join(family)}" for count, family in sizes)
        text = f"Separate sets of items: {groups}."
    return f"{text} {left_out_sentence(design)}".strip()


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
    welch = ["Welch's t tests between sets of items"] * (len(design.families) > 1)
    anova = ", and factors with analyses of variance by item" * (not analysis.effects.empty)
    return (
        f"Conditions were compared with {' and '.join(paired + welch)}{anova}. Effect sizes are "
        "Cohen's d, standardised by the root mean square of the two conditions' standard "
        "deviations, with 95% confidence intervals (Bonett, 2008). Conditions were taken as "
        "matched only if two one-sided tests (Schuirmann, 1987) showed, at α = .05, that the "
        f"difference of every pair lay within {_bounds(analysis)}."
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _bounds(analysis: Analysis) -> str:
    own = [f"±{bound:g} for {name}" for name, bound in analysis.claims.equal.items() if bound]
    return f"±{analysis.bound:g} SD" + f" ({', '.join(own)})" * bool(own)


def _verdict(row: pd.Series) -> str:
    claim, a, b = row["claim"], row["a"], row["b"]
    if row["result"] in ("identical", "too few items"):
        return f"{claim}. {row['result'].capitalize()}."
    means = f"{a} {_number(row['mean_a'])}, {b} {_number(row['mean_b'])}"
    if pd.isna(row["items_against"]):
        tost = f"TOST p {_relation(row['p_equivalence'])}"
        return f"{claim}. {row['result'].capitalize()}; least alike are {means}, {tost}."
    test = row["test"]
    if test not in _NO_TEST:
        test = f"t({_df(row['df'])}) = {_number(row['t'])}, p {_relation(row['p'])}"
    against = f"{row['items_against']} of {row['n']} items against"
    return f"{claim}. Means: {means}; {test}; {against}."


def _mean_and_sd(row: pd.Series) -> str:
    return _number(row["mean"]) + f" ({_number(row['sd'])})" * pd.notna(row["sd"])


def _test_cells(pair: pd.Series) -> list[str]:
    if pair["result"] in ("identical", "too few items"):
        return [""] * 4
    d = f"{_number(pair['d'])} [{_number(pair['d_low'])}, {_number(pair['d_high'])}]"
    d *= pd.notna(pair["d"])
    if pair["test"] in _NO_TEST:
        return [pair["test"], "", d, ""]
    return [
        f"{_number(pair['t'])} ({_df(pair['df'])})",
        _p(pair["p"]),
        d,
        _p(pair["p_equivalence"]),
    ]


def _f_test(row: pd.Series) -> str:
    if row["note"] in _NO_TEST:
        return row["note"]
    df1, df2 = (_df(round(row[name] * row["epsilon"], 6)) for name in ("df1", "df2"))
    return f"F({df1}, {df2}) = {_number(row['F'])}, p {_relation(row['p'])}"


def _number(value: float) -> str:
    if pd.isna(value):
        return ""
    # Two decimals would show a measure such as a probability of 0.004 as nothing.
    text = f"{value:.2g}" if 1e-9 < abs(value) < 0.01 else f"{value:z.2f}"
    return text.replace("-", "−")


def _df(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _p(value: float) -> str:
    if value > 0.999:
        return "> .999"
    return "< .001" if value < 0.001 else f"{value:.3f}".removeprefix("0")


def _relation(p: float) -> str:
    return _p(p) if _p(p)[0] in "<>" else f"= {_p(p)}"
