"""The design: its factors, its items and its fillers, with one item as an example."""

from collections.abc import Iterator

import pandas as pd
from markupsafe import Markup

from psynorm.core.phrases import LIST_COMMA, SEMICOLON, Phrase
from psynorm.design.structure import Design, around_targets
from psynorm.reporting.document import Document
from psynorm.tasks.report.subject import Subject

_HEADING = Phrase("Design", "实验设计")
_CROSSED = Phrase("The materials had a {factors} design.", "实验材料采用{factors}设计。")
_FACTOR = Phrase("{count} ({name}: {levels})", "{count}（{name}：{levels}）")
_CONDITIONS = Phrase(
    "The materials had {count} conditions: {names}.", "实验材料共设{count}个条件，分别为{names}。"
)
_WITHIN = Phrase(
    "There were {items:,} items, each with a version in every condition, making {total:,} "
    "experimental stimuli.",
    "材料共{items:,}组，每组在各条件下均有对应的版本（项目内设计），合计{total:,}个实验刺激。",
)
_INCOMPLETE = Phrase(
    "There were {items:,} items and {total:,} experimental stimuli. Conditions varied within "
    "items, but {lacking:,} of the items lacked at least one condition.",
    "材料共{items:,}组，合计{total:,}个实验刺激。各条件在项目内操纵，其中{lacking:,}组缺少至少一个条件。",
)
_BETWEEN = Phrase(
    "The {total:,} experimental stimuli came from separate sets of items: {sets}.",
    "{total:,}个实验刺激来自相互独立的几批项目：{sets}。",
)
_SET = Phrase("{items:,} in {names}", "{names}条件{items:,}组")
_OTHERS = Phrase(
    "The materials also included {}, which the statistics below leave out.",
    "此外另有{}，不计入下文的统计分析。",
)
_ROLES = {  # for one, and for several
    "filler": (Phrase("one filler", "1个填充刺激"), Phrase("{:,} fillers", "{:,}个填充刺激")),
    "practice": (
        Phrase("one practice trial", "1个练习刺激"),
        Phrase("{:,} practice trials", "{:,}个练习刺激"),
    ),
}
_SEE_EXAMPLE = Phrase("{} gives an example of each condition.", "各条件的材料示例见{}。")
_EXAMPLE_TITLE = Phrase("Example Stimuli", "实验材料示例")
_EXAMPLE = Phrase("Example", "示例")
_MARKED = Phrase("*{}*", "【{}】")  # Chinese has no italics
_MARKED_NOTE = Phrase("The target is in italics.", "【】内为目标词。")
_LONGEST_EXAMPLE = 600  # characters
_TARGET_COLUMNS = ["scored_text", "target_start", "target_end"]  # absent if there are no targets


def write(document: Document, subject: Subject) -> None:
    for name, analysis in subject.experiments(document, _HEADING):
        design = analysis.design
        document.paragraph(
            _factors(document, design),
            _items(document, design),
            "" if name else _others(document, design),
            document.say(_SEE_EXAMPLE, document.next_table),
        )
        _example_table(document, design)
    if subject.analysis and len(subject.analysis.experiments) > 1:
        document.paragraph(_others(document, subject.analysis.design))


def _factors(document: Document, design: Design) -> Markup:
    levels, gap = design.levels, document.say(LIST_COMMA)
    if len(levels.columns) < 2 or levels.nunique().prod() != len(levels):
        names = document.listed(map(design.as_typed, design.conditions))
        return document.say(_CONDITIONS, count=len(levels), names=names)
    factors = (
        document.say(_FACTOR, count=own.nunique(), name=name, levels=gap.join(own.unique()))
        for name, own in levels.items()
    )
    return document.say(_CROSSED, factors=Markup(" × ").join(factors))


def _items(document: Document, design: Design) -> Markup:
    total = len(design.experimental)
    if len(design.families) == 1:
        lacking = int((design.counts == 0).any(axis=1).sum())
        phrase = _INCOMPLETE if lacking else _WITHIN
        return document.say(phrase, items=len(design.counts), total=total, lacking=lacking)
    sets = (
        document.say(
            _SET,
            items=len(design.counts_in(family)),
            names=document.listed(map(design.as_typed, family)),
        )
        for family in design.families
    )
    return document.say(_BETWEEN, total=total, sets=document.say(SEMICOLON).join(sets))


def _others(document: Document, design: Design) -> str:
    counts = {role: len(design.with_role(role)) for role in _ROLES}
    parts = [document.say(_ROLES[role][n > 1], n) for role, n in counts.items() if n]
    return document.say(_OTHERS, document.listed(parts)) if parts else ""


def _example_table(document: Document, design: Design) -> None:
    rows = pd.concat(_example_rows(design)).drop_duplicates("condition")
    rows = rows.iloc[design.levels.index.get_indexer(rows["condition"]).argsort()]
    cut = around_targets(design.identity.reindex(rows.index, columns=_TARGET_COLUMNS))
    cells = []
    for index, row in rows.iterrows():
        text = row["text"]
        if len(text) > _LONGEST_EXAMPLE:
            text = text[:_LONGEST_EXAMPLE] + "…"
        elif index in cut.index:
            _, target, after = cut.loc[index]
            before = text.removesuffix((target + after).rstrip())  # with its context
            text = before + document.say(_MARKED, target) + after
        cells.append([*design.levels.loc[row["condition"]], text])
    header = [*design.levels, document.say(_EXAMPLE)]
    note = document.say(_MARKED_NOTE) if len(cut) else ""
    document.table(document.say(_EXAMPLE_TITLE), header, cells, note, stub=len(header))


def _example_rows(design: Design) -> Iterator[pd.DataFrame]:
    """From each set of items, yield the rows of the first item that has the most conditions."""
    for family in design.families:
        item = (design.counts[family] > 0).sum(axis=1).idxmax()
        yield design.experimental[design.experimental["item"] == item]
