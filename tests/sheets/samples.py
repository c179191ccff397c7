"""Small files to read, and short ways to state what was read."""

from pathlib import Path

import openpyxl

from psynorm import sheets

EXAMPLES = Path(__file__).parents[2] / "stimuli"

HEADER = ["item", "condition", "sentence"]
ROWS = [
    [1, "a", "妹妹昨天买了一把【雨伞】。"],  # My sister bought an umbrella yesterday.
    [1, "b", "妹妹昨天买了一把【椅子】。"],  # ... a chair.
    [2, "a", "爷爷每天早上都喝【绿茶】。"],  # Grandfather drinks green tea every morning.
    [2, "b", "爷爷每天早上都喝【墨水】。"],  # ... ink.
]
SHOWN = [row[2].replace("【", "<").replace("】", ">") for row in ROWS]


def text_file(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def lines(rows, delimiter=",", end="\n"):
    return "".join(delimiter.join(map(str, row)) + end for row in rows)


def workbook(path, rows=(), merges=(), **other_sheets):
    book = openpyxl.Workbook()
    book.active.title = "Main"
    for name, its_rows in {"Main": rows, **other_sheets}.items():
        sheet = book[name] if name in book else book.create_sheet(name)
        for row in its_rows:
            sheet.append(row)
    for block in merges:
        book.active.merge_cells(block)
    book.save(path)
    return path


def read(source, **layout):
    """The one table of a source. Its filled-in layout must read the same again."""
    (table,) = sheets.read(source, sheets.Layout(**layout))
    (again,) = sheets.read(source, table.layout)
    assert (again.stimuli, again.layout) == (table.stimuli, table.layout)
    return table


def shown(table):
    """Each text with | between its regions and <> around its target."""
    return [_shown(stimulus) for stimulus in table.stimuli]


def problems(table):
    return [(str(problem.cell or ""), problem.severity) for problem in table.problems]


def _shown(stimulus):
    marks = [(region.end, 1, "|") for region in stimulus.regions[:-1]]
    if stimulus.target:
        marks += [(stimulus.target[0], 2, "<"), (stimulus.target[1], 0, ">")]
    text = stimulus.text
    for at, _, mark in sorted(marks, reverse=True):
        text = text[:at] + mark + text[at:]
    return text
