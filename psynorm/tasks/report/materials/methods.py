"""How the measures were computed, and how the conditions were compared."""

from psynorm.core.phrases import Phrase
from psynorm.measures import measure_of
from psynorm.reporting.document import Document
from psynorm.scoring.methods import Methods
from psynorm.stats.comparison import Analysis
from psynorm.tasks.report.subject import Subject

_BONETT = (
    "Bonett, D. G. (2008). Confidence intervals for standardized linear contrasts of means. "
    "*Psychological Methods*, *13*(2), 99–109. https://doi.org/10.1037/1082-989X.13.2.99"
)
_SCHUIRMANN = (
    "Schuirmann, D. J. (1987). A comparison of the two one-sided tests procedure and the power "
    "approach for assessing the equivalence of average bioavailability. *Journal of "
    "Pharmacokinetics and Biopharmaceutics*, *15*(6), 657–680. https://doi.org/10.1007/BF01068419"
)
_HEADING = Phrase("Measures", "指标与统计方法")
_PAIRED = Phrase("paired *t* tests", "配对样本*t*检验")
_WELCH = Phrase("Welch's *t* tests between sets of items", "Welch *t*检验（不同批次的项目之间）")
_TESTS = Phrase(
    "Items were the unit of analysis. Conditions were compared with {tests} (two-tailed, α = .05). "
    "Effect sizes are Cohen's *d*, standardized by the root mean square of the two standard "
    "deviations, with 95% confidence intervals ({bonett}). Conditions were taken as matched only "
    "if their values were identical, or if two one-sided tests (TOST; {schuirmann}) showed that "
    "their difference lay within ±{bound:g} *SD*, unless another bound is stated.",
    "统计分析以项目为单位，条件间的比较采用{tests}（双侧，α = .05）。效应量为Cohen's *d*，"
    "以两个标准差的均方根进行标准化，并报告其95%置信区间（{bonett}）。匹配情况采用双单侧等效性检验"
    "（TOST；{schuirmann}）判定：只有当条件间的取值完全相同，或检验表明其差异处于等效界值之内时，"
    "才视为匹配。除另有说明外，等效界值为±{bound:g}个标准差。",
)


def write(document: Document, subject: Subject) -> None:
    document.heading(document.say(_HEADING))
    document.paragraph(_scoring(document, subject))
    if subject.analysis:
        document.paragraph(_statistics(document, subject.analysis))


def _scoring(document: Document, subject: Subject) -> str:
    """Describe the measures that the tables and figures show; with no conditions, all of them."""
    tables = subject.study.require_scores()
    shown = subject.analysis.by_item if subject.analysis else subject.study.measures.names
    columns = list(subject.study.measures.models.values())
    columns += filter(None, map(subject.study.measures.column, shown))
    version = tables.about.query("section == 'versions' and name == 'psynorm'")["value"].item()
    methods = Methods(version, subject.cards, tables.settings, document.language)
    text = methods.paragraph({each: measure for each in columns if (measure := measure_of(each))})
    document.cite(*methods.references)
    return text


def _statistics(document: Document, analysis: Analysis) -> str:
    designs = [each.design for each in analysis.experiments.values()]
    tests = [_PAIRED] * any(len(family) > 1 for each in designs for family in each.families)
    tests += [_WELCH] * any(len(each.families) > 1 for each in designs)
    return document.say(
        _TESTS,
        tests=document.listed(map(document.say, tests)),
        bonett=document.cite(_BONETT),
        schuirmann=document.cite(_SCHUIRMANN),
        bound=analysis.bound,
    )
