"""The norming with people, and how well each model agrees with them."""

from psynorm.core.phrases import Phrase
from psynorm.design.human_agreement import Pairing, human_agreement, pairings
from psynorm.human.facts import normings
from psynorm.reporting.document import Document
from psynorm.reporting.figures import figure_of
from psynorm.reporting.human_plots import Panel, scatter_panels
from psynorm.tasks.report.subject import Subject

_MARKED = 3  # stimuli for each model and measure

_HEADING = Phrase("Norming", "常模评定")
_SEE = Phrase(
    "{table} and {figure} show how each model's surprisal agreed with the participants, and "
    "{other} lists the stimuli on which they disagreed most.",
    "各模型的惊奇度与被试数据的一致性见{table}和{figure}，二者分歧最大的材料见{other}。",
)
_AGREEMENT = Phrase("Agreement of the Models With the Participants", "模型与被试数据的一致性")
_AGREEMENT_NOTE = Phrase(
    "*r* is Pearson's correlation over stimuli, and ρ is Spearman's.",
    "*r*为以材料为单位的Pearson相关，ρ为Spearman相关。",
)
_SMOOTHING = Phrase(
    "Cloze surprisal is −log₂((*k* + 0.5) / (*N* + 1)), where *k* of *N* participants gave the "
    "target.",
    "完形惊奇度为−log₂((*k* + 0.5) / (*N* + 1))，其中*k*为*N*名被试中填出目标词的人数。",
)
_PLOT = Phrase("The Participants' Norms Against Surprisal", "被试常模与惊奇度的关系")
_PLOT_NOTE = Phrase(
    "Each point is a stimulus. The numbers are the rows in {}.",
    "每个点为一条材料，数字为{}中的行号。",
)
_DISAGREEMENTS = Phrase("Stimuli With the Largest Disagreements", "分歧最大的材料")
_GAP_NOTE = Phrase(
    "The gap is the difference of the two *z* scores, with ratings reversed. It is positive where "
    "the model was the more surprised.",
    "差距为两者*z*分数之差（评分反向计分），正值表示模型比被试更感意外。",
)
_MODEL, _MEASURE = Phrase("Model", "模型"), Phrase("Norm", "常模指标")
_STIMULUS_HEADER = (
    Phrase("Stimulus", "材料"),
    Phrase("Row", "行号"),
    Phrase("Surprisal", "惊奇度"),
    Phrase("Norm", "常模值"),
    Phrase("Gap", "差距"),
)


def write(document: Document, subject: Subject) -> None:
    facts = normings(subject.study.require_scores().about)
    found = list(pairings(subject.study.measures))
    if facts or found:
        document.heading(document.say(_HEADING))
    for each in facts:
        document.paragraph(each.paragraph(document.language))
    if found:
        first, second = document.next_tables(2)
        see = document.say(_SEE, table=first, figure=document.next_figure, other=second)
        document.paragraph(see)
        _agreement_table(document, subject, found)
        panels = [_panel(subject, each) for each in found]
        figure = figure_of({"": scatter_panels(panels)})
        document.plot("people", figure, document.say(_PLOT), document.say(_PLOT_NOTE, second))
        _disagreement_table(document, subject, found)


def _agreement_table(document: Document, subject: Subject, found: list[Pairing]) -> None:
    rows = [
        [
            subject.model_name(row.model),
            subject.label(row.human_measure),
            f"{row.n:,}",
            *(f"{r:.2f}".replace("0.", ".").replace("-", "−") for r in (row.pearson, row.spearman)),
        ]
        for row in human_agreement(found).itertuples()
    ]
    header = [_MODEL, _MEASURE, *(Phrase(each, each) for each in ("*n*", "*r*", "ρ"))]
    notes = [_AGREEMENT_NOTE, *[_SMOOTHING] * any(each.direction > 0 for each in found)]
    note = document.joined(map(document.say, notes))
    document.table(document.say(_AGREEMENT), list(map(document.say, header)), rows, note, stub=2)


def _panel(subject: Subject, pairing: Pairing) -> Panel:
    return Panel(
        subject.label(pairing.model_measure),
        subject.label(pairing.human_measure),
        pairing.values["model_value"],
        pairing.values["human_value"],
        subject.study.sheet_rows[pairing.furthest(_MARKED)].astype(str),
    )


def _disagreement_table(document: Document, subject: Subject, found: list[Pairing]) -> None:
    scores, rows = subject.study.require_scores().scores, []
    for each in found:
        rows.append([f"{subject.model_name(each.model)}: {subject.label(each.human_measure)}"])
        for at in each.furthest(_MARKED):
            numbers = [f"{n:.2f}".replace("-", "−") for n in (*each.values.loc[at], each.gaps[at])]
            rows.append([scores["scored_text"][at], str(scores["row"][at]), *numbers])
    header = list(map(document.say, _STIMULUS_HEADER))
    document.table(document.say(_DISAGREEMENTS), header, rows, document.say(_GAP_NOTE))
