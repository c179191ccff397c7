"""Show how a sheet will be read, and what is wrong with its cells, without loading a model."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

import pandas as pd

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.core.options import takes
from psynorm.core.problems import DesignKind, Problem, ScoringKind, problem_frame
from psynorm.design.build import find_design
from psynorm.design.checks import cell_findings, with_cell
from psynorm.design.label_checks import design_fault, lost_conditions
from psynorm.design.latin_square import list_count, rotation_notes
from psynorm.design.structure import Design, DesignColumns
from psynorm.scoring.stimulus import Stimulus
from psynorm.stats import wording
from psynorm.tasks.check.options import CheckOptions
from psynorm.tasks.shared.number_problems import number_problems
from psynorm.tasks.shared.sources import with_text_listed

_ROWS_SHOWN = 5
_PROBLEMS_SHOWN = 40
_LEVELS_SHOWN = 20
_LONGEST_SHOWN = 110
_SEVERITIES = ("error", "warning", "note")


@dataclass(repr=False)
class SheetPreview:
    """How each sheet will be read. Print it, or leave it as the value of a notebook cell."""

    tables: list[sheets.StimulusTable]

    @property
    def problems(self) -> pd.DataFrame:
        frames = {table.name: problem_frame(_problems(table)) for table in self.tables}
        problems = pd.concat(frames, names=["table"]).drop(columns="sentence_index")
        return problems.reset_index("table").reset_index(drop=True)

    @property
    def sentences(self) -> pd.DataFrame:
        """Each stimulus as it will be scored, with | between regions and the target in [[ ]]."""
        rows = [
            (table.name, str(cell), stimulus.context.strip(), _marked(stimulus))
            for table in self.tables
            for cell, stimulus in zip(table.cells, table.stimuli, strict=True)
        ]
        return pd.DataFrame(rows, columns=["table", "cell", "context", "text"], dtype="str")

    def __repr__(self) -> str:
        return "\n\n".join("\n".join(_lines(table)) for table in self.tables)

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{escape(repr(self))}</pre>'


@takes(CheckOptions)
def check(options: CheckOptions) -> SheetPreview:
    """Read stimuli as `score` would with the same options, and list their problems.

    No model is loaded. The options that are not about the layout, such as `preset`, are ignored.

    Example:
        >>> psynorm.check(["他买了/一把/【雨伞】。"]).sentences["text"].tolist()
        ['他买了 | 一把 | [[雨伞]]。']
    """
    source = with_text_listed(options.source)
    return SheetPreview(sheets.read(source, options.only(sheets.Layout), options.place))


def _lines(table: sheets.StimulusTable) -> Iterator[str]:
    stimuli = [stimulus for stimulus in table.stimuli if stimulus.text]
    counts = {
        "with a context": sum(bool(each.context) for each in stimuli),
        "with regions": sum(bool(each.regions) for each in stimuli),
        "with a target": sum(bool(each.target or each.candidates) for each in stimuli),
    }
    having = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
    yield f"{table.name}: {len(stimuli):,} sentences{having}."
    letters = table.origin.table.letters
    yield "Columns: " + ", ".join(f"{name} ({letter})" for name, letter in letters.items()) + "."
    yield from table.choices
    yield from (_levels(table.frame[name]) for name in table.layout.by)
    yield from _design_lines(table)
    yield f"As options: {table.layout.as_options()}"
    yield "\nFirst rows, as they will be scored ({context}, | between regions, [[target]]):"
    for cell, stimulus in zip(table.cells[:_ROWS_SHOWN], table.stimuli, strict=False):
        context = f"{{{_shortened(stimulus.context.strip())}}} " if stimulus.context else ""
        yield f"  {cell!s:<7} {context}{_shortened(_marked(stimulus)) or '(not scored)'}"
    problems = sorted(_problems(table), key=lambda problem: _SEVERITIES.index(problem.severity))
    yield f"\nProblems: {len(problems):,}" if problems else "\nNo problems."
    for each in problems[:_PROBLEMS_SHOWN]:
        advice = f" {each.effect} {each.fix}" if each.severity != "note" else ""
        yield f"  {each.cell or 'all'!s:<7} {each.severity:<7}  {each.problem}{advice}"
    if len(problems) > _PROBLEMS_SHOWN:
        yield f"  ... and {len(problems) - _PROBLEMS_SHOWN:,} more, which score lists in full."


def _design(table: sheets.StimulusTable) -> Design:
    """The design that `compare` and `lists` will find in the scores of this table."""
    identity = pd.DataFrame(
        [(each.context, each.text) for each in table.stimuli],
        table.frame.index,
        ["context", "scored_text"],
    )
    targets = [each.target or next(iter(each.candidates), None) for each in table.stimuli]
    if any(targets):
        spans = [span or (float("nan"),) * 2 for span in targets]
        identity[["target_start", "target_end"]] = spans
    settings = table.layout.settings() | ({"item": ""} if table.asked.item == ("none",) else {})
    return find_design(table.frame, DesignColumns.of(settings), None, identity, table.item_versions)


def _design_lines(table: sheets.StimulusTable) -> list[str]:
    if not (table.layout.by or table.layout.item_rows):
        return ["Design: no conditions were found. To compare them or make lists, add --by."]
    try:
        design = _design(table)
        lines = [*wording.design_lines(design), *rotation_notes(design)]
        if design.columns.has_items:
            lines.append(f"Lists: {list_count(design)}.")
    except PsynormError:
        return ["Design: see the problems below."]
    return ["Design:", *(f"  {line}" for line in lines)]


def _design_problems(table: sheets.StimulusTable) -> Iterator[Problem]:
    """What would make `compare` or `lists` refuse the sheet once it is scored."""
    if not (table.layout.by or table.layout.item_rows):
        return
    effect = "The sheet can be scored, but compare and lists would refuse it."
    try:
        design = _design(table)
        list_count(design)
    except PsynormError as error:
        yield Problem(DesignKind.UNUSABLE, "warning", str(error), effect, "")
        return
    index = table.frame.index
    fault = design_fault(design, pd.Series(table.rows, index), table.name)
    if fault and design.counts.gt(0).sum().max() > 1:  # one item is a first try, and no slip
        yield Problem(DesignKind.UNUSABLE, "warning", fault, effect, "")
    elif design.columns.has_items:
        for found in (*cell_findings(design), *lost_conditions(design)):
            yield with_cell(found, table.cells, index)._replace(severity="warning")


def _levels(column: pd.Series) -> str:
    counts = column.astype("str").fillna("empty").value_counts(sort=False)
    shown = [f"{level} ({count:,})" for level, count in counts.head(_LEVELS_SHOWN).items()]
    more = f", and {len(counts) - len(shown):,} more" if len(counts) > len(shown) else ""
    return f"Levels of {column.name}: {', '.join(shown)}{more}."


def _problems(table: sheets.StimulusTable) -> Iterator[Problem]:
    """The reader's problems, and those that scoring would find without needing a model."""
    yield from table.problems
    yield from number_problems(table)
    yield from _design_problems(table)
    for cell, stimulus in zip(table.cells, table.stimuli, strict=True):
        if len(stimulus.candidates) > 1 and not stimulus.occurrence:
            target = stimulus.text[slice(*stimulus.candidates[0])]
            yield Problem(
                ScoringKind.TARGET_NOT_PLACED,
                "warning",
                f"The target {target} occurs {len(stimulus.candidates)} times.",
                "Unless just one of them is a whole word, the target's columns will be empty.",
                "Mark it as 【target】 or [[target]], or add --occurrence first or last.",
                cell,
            )


def _marked(stimulus: Stimulus) -> str:
    text = stimulus.text
    targets = [stimulus.target] if stimulus.target else stimulus.candidates
    # At one offset, a target closes before a region ends, and opens after it.
    marks = [(end, 0, "]]") for _, end in targets] + [(start, 2, "[[") for start, _ in targets]
    marks += [(r.end, 1, " |" if text[r.end] == " " else " | ") for r in stimulus.regions[:-1]]
    for at, _, mark in sorted(marks, reverse=True):
        text = text[:at] + mark + text[at:]
    return text


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "..."
