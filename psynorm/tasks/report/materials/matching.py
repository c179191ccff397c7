"""The table of means, and then each claim with its test."""

from itertools import groupby

import pandas as pd

from psynorm.core.phrases import Phrase
from psynorm.reporting.document import Document
from psynorm.stats.comparison import Analysis
from psynorm.stats.formats import number
from psynorm.tasks.report.materials import outcomes, regions
from psynorm.tasks.report.subject import Subject

_MOST_COLUMNS = 6  # of means, across a page
_MEASURES_IN_A_TABLE = 4  # when there are so many conditions that each has a row instead

_HEADING = Phrase("Manipulation and Matching", "操纵检验与材料匹配")
_SEE_TABLE = Phrase("The mean of each condition is given in {}.", "各条件下各项指标的均值见{}。")
_TITLE = Phrase("Properties of the Stimuli by Condition", "各条件下实验材料的属性")
_MEASURE = Phrase("Measure", "指标")
_N = Phrase("*n*", "*n*")
_NOTE = Phrase(
    "Cells give *M* (*SD*) over *n* items.", "表中数值为均值，括号内为标准差；*n*为项目数。"
)
_LEFT_OUT = Phrase("Items with a missing value are left out.", "含缺失值的项目未计入。")


def write(document: Document, subject: Subject) -> None:
    for experiment, analysis in subject.experiments(document, _HEADING):
        names = list(analysis.by_item)
        size = len(names) if len(analysis.design.levels) <= _MOST_COLUMNS else _MEASURES_IN_A_TABLE
        groups = [names[start : start + size] for start in range(0, len(names), size)]
        tables = document.listed(document.next_tables(len(groups)))
        document.paragraph(document.say(_SEE_TABLE, tables), outcomes.tally(document, analysis))
        for group in groups:
            _means_table(document, subject, analysis, group)
        outcomes.write(document, subject, analysis)
        regions.write(document, subject, experiment, analysis)


def _means_table(
    document: Document, subject: Subject, analysis: Analysis, names: list[str]
) -> None:
    design, levels = analysis.design, analysis.design.levels
    means = {name: analysis.tested_means(name) for name in names}
    cells = {name: _cells(analysis, name, table) for name, table in means.items()}
    sizes = pd.DataFrame({name: table["n"] for name, table in means.items()})
    lacking = sizes.lt((design.counts > 0).sum(), axis="index").any(axis=None)
    note = document.joined([document.say(_NOTE), document.say(_LEFT_OUT) * int(lacking)])
    title, n = document.say(_TITLE), document.say(_N)

    if len(levels) > _MOST_COLUMNS:
        header = [*levels, *map(subject.label, names), n]
        rows = [
            [*own, *(cells[name][condition] for name in names), _span(sizes.loc[condition])]
            for condition, own in levels.iterrows()
        ]
        document.table(title, header, rows, note, stub=len(levels.columns))
        return
    conditions, heads = design.conditions, list(map(design.as_typed, design.conditions))
    spanners = []
    if len(levels.columns) == 2:  # the first factor's levels span those of the second
        first, second = (levels[factor] for factor in levels)
        conditions = list(first.index[pd.factorize(first)[0].argsort(kind="stable")])
        heads = second[conditions].tolist()
        spans = [(level, len(list(run))) for level, run in groupby(first[conditions])]
        spanners = [("", 1), *spans, ("", 1)]
    rows = [[subject.label(name), *cells[name][conditions], _span(sizes[name])] for name in names]
    document.table(title, [document.say(_MEASURE), *heads, n], rows, note, spanners=spanners)


def _cells(analysis: Analysis, name: str, means: pd.DataFrame) -> pd.Series:
    cells = [
        f"{number(mean)} ({number(sd)})" if pd.notna(sd) else number(mean)
        for mean, sd in zip(means["mean"], means["sd"], strict=True)
    ]
    # A model's rounding must not show as a difference.
    if analysis.least_alike(name)["result"] == "identical" and not analysis.matched_across(name):
        cells = cells[:1] * len(cells)
    return pd.Series(cells, means.index)


def _span(sizes: pd.Series) -> str:
    return "–".join(f"{size:,}" for size in sorted({sizes.min(), sizes.max()}))
