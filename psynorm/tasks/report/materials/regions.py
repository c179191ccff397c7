"""Each contrast in each region: a sentence, a table and a figure."""

from typing import Any

import pandas as pd

from psynorm.core.phrases import Phrase
from psynorm.reporting.document import Document
from psynorm.reporting.figures import figure_of
from psynorm.stats.comparison import Analysis
from psynorm.stats.pairs import ALPHA
from psynorm.tasks.report import plots
from psynorm.tasks.report.materials import cells
from psynorm.tasks.report.subject import Subject

_HOLM = (
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. *Scandinavian "
    "Journal of Statistics*, *6*(2), 65–70."
)
_TESTED = Phrase(
    "The difference {contrast} was tested by region, with Holm's correction ({holm}); see "
    "{table} and {figure}.",
    "对差值{contrast}进行分区域检验，并采用Holm法校正（{holm}），结果见{table}和{figure}。",
)
_FOUND = Phrase("With {model}, it was {found}.", "根据{model}的估计，该差值{found}。")
_SIGNS = (
    Phrase("reliably positive in {}", "在{}显著为正"),
    Phrase("reliably negative in {}", "在{}显著为负"),
)
_AND = Phrase(" and ", "，")
_NOWHERE = Phrase("not reliable in any region tested", "在所检验的区域均不显著")
_REGION = Phrase("region {}", "区域{}")
_TABLE = Phrase("Tests by Region of {}", "差值{}的分区域检验")
_HEADER = (
    Phrase("Model and region", "模型与区域"),
    Phrase("Difference [95% CI]", "差值 [95% CI]"),
    cells.T_AND_DF,
    cells.P,
    Phrase("Holm *p*", "校正后*p*"),
    Phrase("Items above 0", "差值大于0的项目"),
)
_FIGURE = Phrase("Difference in Each Region", "各区域的差值")
_FIGURE_NOTE = Phrase(
    "Points are estimates of {}. Bars are 95% confidence intervals, computed within items where "
    "the conditions share their items. Filled points are reliable after Holm's correction. Regions "
    "are labeled with one item's text.",
    "圆点为{}的估计值，误差线为95%置信区间（条件在项目内操纵时，按项目内差值计算）。实心点表示经Holm法"
    "校正后显著。横轴以一组材料为例标示各区域。",
)


def write(document: Document, subject: Subject, experiment: str, analysis: Analysis) -> None:
    if analysis.regions.empty:
        return
    for contrast, tests in analysis.regions.groupby("contrast", sort=False):
        places = {"table": document.next_table, "figure": document.next_figure}
        found = (
            document.say(_FOUND, model=subject.model_name(model), found=_found(document, own))
            for model, own in tests.groupby("model", sort=False)
        )
        document.paragraph(
            document.say(_TESTED, contrast=contrast, holm=document.cite(_HOLM), **places), *found
        )
        rows = [
            [subject.model_name(row.model), f"{row.region}: {row.example}", *_cells(document, row)]
            for row in tests.itertuples()
        ]
        header = list(map(document.say, _HEADER))
        document.table(document.say(_TABLE, contrast), header, cells.under_headings(rows))
    document.plot(
        plots.file_name("region_differences", experiment),
        figure_of({"": plots.region_differences(subject, analysis.design, analysis.regions)}),
        document.say(_FIGURE),
        document.say(_FIGURE_NOTE, document.listed(analysis.regions["contrast"].unique())),
    )


def _cells(document: Document, row: Any) -> list[str]:
    if row.result == "identical":
        return [document.say(cells.IDENTICAL), "", "", "", ""]
    return [
        cells.with_interval(row.difference, row.ci_low, row.ci_high),
        cells.t_and_df(row.t, row.df),
        cells.p_value(row.p),
        cells.p_value(row.p_holm),
        "" if pd.isna(row.share_agreeing) else f"{row.share_agreeing:.0%}",
    ]


def _found(document: Document, tests: pd.DataFrame) -> str:
    reliable = tests[tests["p_holm"] < ALPHA]
    signed = (reliable[reliable["difference"] > 0], reliable[reliable["difference"] < 0])
    parts = [
        document.say(phrase, document.listed(document.say(_REGION, r) for r in rows["region"]))
        for phrase, rows in zip(_SIGNS, signed, strict=True)
        if len(rows)
    ]
    return document.say(_AND).join(parts) or document.say(_NOWHERE)
