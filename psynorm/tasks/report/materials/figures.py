"""The figures that every design gets, with their titles and notes."""

from psynorm.core.phrases import Phrase
from psynorm.reporting.document import Document
from psynorm.reporting.figures import figure_of
from psynorm.tasks.report import plots
from psynorm.tasks.report.subject import Subject

_HEADING = Phrase("Figures", "材料属性图示")
_SEE = {
    "distributions": Phrase("{} shows how each measure is distributed.", "各项指标的分布见{}。"),
    "differences": Phrase("{} shows the effect sizes.", "条件间差异的效应量见{}。"),
    "regions": Phrase("{} shows surprisal along the sentence.", "惊奇度在句中的变化见{}。"),
}
# Each kind of plot, with its title and its note.
_CAPTIONS = {
    "distributions": (
        Phrase("Distribution of Each Measure by Condition", "各条件下各项指标的分布"),
        Phrase(
            "Each colored point is an item (or, beyond 300 items, a quantile). Black diamonds are "
            "means, with 95% confidence intervals.",
            "每个彩色点代表一个项目（项目超过300个时代表分位数）；黑色菱形为均值，误差线为95%置信区间。",
        ),
    ),
    "differences": (
        Phrase("Effect Sizes and Equivalence Bounds", "效应量与等效界值"),
        Phrase(
            "Each row shows the pair of conditions that is furthest from a match, among those "
            "required to match if any are. Bars are 95% confidence intervals, and the shaded band "
            "is the equivalence bound.",
            "每行为该指标上最不接近的一对条件（有匹配要求时，仅在要求匹配的条件中选取）。误差线为95%"
            "置信区间，阴影为等效区间。",
        ),
    ),
    "regions": (
        Phrase("Mean Surprisal Along the Sentence", "句中各位置的平均惊奇度"),
        Phrase(
            "Bars are 95% confidence intervals over items. Positions are labeled with one item's "
            "text, and the target, if there is one, is shaded.",
            "误差线为以项目为单位的95%置信区间。横轴以一组材料为例标示各位置；如有目标词，以阴影标出。",
        ),
    ),
}


def write(document: Document, subject: Subject) -> None:
    for experiment, analysis in subject.experiments(document, _HEADING):
        drawings = {
            "distributions": plots.distributions(subject, analysis),
            "differences": plots.differences(subject, analysis),
        }
        if shown := list(subject.study.measures.models.values()):
            drawings["regions"] = plots.regions(subject, analysis.design, shown)
        numbers = document.next_figures(len(drawings))
        document.paragraph(*map(document.say, (_SEE[kind] for kind in drawings), numbers))
        for kind, drawing in drawings.items():
            title, note = map(document.say, _CAPTIONS[kind])
            document.plot(plots.file_name(kind, experiment), figure_of({"": drawing}), title, note)
