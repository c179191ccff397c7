"""The tests of every measure, claimed or not. A paper would put these in its supplement."""

from typing import Any

import pandas as pd

from psynorm.core.phrases import SEMICOLON, Phrase
from psynorm.reporting.document import Document
from psynorm.stats.comparison import Analysis
from psynorm.stats.formats import degrees, fixed
from psynorm.tasks.report import plots
from psynorm.tasks.report.materials import cells
from psynorm.tasks.report.subject import Subject

_GREENHOUSE_GEISSER = (
    "Greenhouse, S. W., & Geisser, S. (1959). On methods in the analysis of profile data. "
    "*Psychometrika*, *24*(2), 95–112. https://doi.org/10.1007/BF02289823"
)
_HEADING = Phrase("Further Tests", "补充检验")
_RESULTS = {
    "identical": cells.IDENTICAL,
    "equivalent": Phrase("equivalent", "等效"),
    "different": Phrase("different", "有差异"),
    "inconclusive": Phrase("inconclusive", "无法判定"),
    "too few items": Phrase("too few items", "项目过少"),
    "constant difference": Phrase("constant", "差值恒定"),
}
_PAIRS = Phrase("Tests of the Two Conditions That Are Least Alike", "最不接近的两个条件的检验")
_ONE_PAIR = Phrase("Tests of Each Measure", "各项指标的检验")
_PAIRS_HEADER = (
    Phrase("Measure and pair", "指标与比较"),
    cells.T_AND_DF,
    cells.P,
    Phrase("*d* [95% CI]", "*d* [95% CI]"),
    Phrase("TOST *p*", "TOST *p*"),
    Phrase("Result", "结论"),
)
_EVERY_PAIR = Phrase("Every pair compared", "所比较的各对条件")
_PAIRS_NOTE = Phrase(
    "The *p* values are uncorrected. Inconclusive means that neither a difference nor a match was "
    "shown.",
    "*p*值未经校正。“无法判定”指既未发现显著差异，也未能证实等效。",
)
_EFFECTS = Phrase("Analyses of Variance by Item", "以项目为单位的方差分析")
_EFFECTS_HEADER = (
    Phrase("Measure and effect", "指标与效应"),
    Phrase("Estimate [95% CI]", "估计值 [95% CI]"),
    Phrase("*F* (*df*)", "*F* (*df*)"),
    cells.P,
    Phrase("Partial η²", "偏η²"),
)
_ESTIMATES = Phrase("The estimates are of {}.", "各估计值对应的对比为{}。")
_ESTIMATE = Phrase("{} for {}", "{}（{}）")
_CORRECTED = Phrase(
    "Degrees of freedom are corrected for nonsphericity ({}).", "自由度经球形校正（{}）。"
)
_OMITTED = Phrase(
    "Measures that are identical in all conditions are omitted.", "在各条件下完全相同的指标未列出。"
)


def write(document: Document, subject: Subject) -> None:
    for _, analysis in subject.experiments(document, _HEADING):
        _pairs_table(document, subject, analysis)
        _effects_table(document, subject, analysis)


def _pairs_table(document: Document, subject: Subject, analysis: Analysis) -> None:
    rows = []
    for name in analysis.by_item:
        pair = analysis.least_alike(name)
        tests = [
            plots.pair_name(analysis, pair["a"], pair["b"]),
            cells.t_and_df(pair["t"], pair["df"]),
            cells.p_value(pair["p"]) if pd.notna(pair["df"]) else "",
            cells.with_interval(pair["d"], pair["d_low"], pair["d_high"]),
            cells.p_value(pair["p_equivalence"]) if pd.notna(pair["df"]) else "",
        ]
        if pair["result"] == "identical":
            tests = [document.say(_EVERY_PAIR), "", "", "", ""]
        rows.append([subject.label(name), *tests, document.say(_RESULTS[pair["result"]])])
    title = document.say(_PAIRS if len(analysis.design.levels) > 2 else _ONE_PAIR)
    header = list(map(document.say, _PAIRS_HEADER))
    document.table(title, header, cells.under_headings(rows), document.say(_PAIRS_NOTE))


def _effects_table(document: Document, subject: Subject, analysis: Analysis) -> None:
    varies = (analysis.effects["note"] != "identical").groupby(analysis.effects["measure"])
    effects = analysis.effects[varies.transform("any").astype(bool)]
    if effects.empty:
        return
    rows = [
        [subject.label(row.measure), row.effect, *_effect_cells(document, row)]
        for row in effects.itertuples()
    ]
    notes = []
    signed = effects.dropna(subset="estimate").drop_duplicates("effect")
    # Of a larger design, the main effects are enough: they fix the signs of the interactions.
    if len(signed) > 3:
        signed = signed[signed["effect"].isin(analysis.design.levels.columns)]
    if len(signed):
        named = (document.say(_ESTIMATE, row.contrast, row.effect) for row in signed.itertuples())
        notes.append(document.say(_ESTIMATES, document.say(SEMICOLON).join(named)))
    if (effects["epsilon"].round(6) < 1).any():
        notes.append(document.say(_CORRECTED, document.cite(_GREENHOUSE_GEISSER)))
    if len(effects) < len(analysis.effects):
        notes.append(document.say(_OMITTED))
    header = list(map(document.say, _EFFECTS_HEADER))
    document.table(
        document.say(_EFFECTS), header, cells.under_headings(rows), document.joined(notes)
    )


def _effect_cells(document: Document, row: Any) -> list[str]:
    estimate = cells.with_interval(row.estimate, row.ci_low, row.ci_high)
    if row.note in _RESULTS:  # with no variance there is no F
        return [estimate * (row.note != "identical"), document.say(_RESULTS[row.note]), "", ""]
    df1, df2 = (degrees(round(each * row.epsilon, 6)) for each in (row.df1, row.df2))
    size = fixed(row.partial_eta_squared).removeprefix("0")
    return [estimate, f"{fixed(row.F)} ({df1}, {df2})", cells.p_value(row.p), size]
