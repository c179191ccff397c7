"""Write a `Document` as a Word file in APA style, with named styles that the author can change."""

import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Inches, Mm, Pt, RGBColor
from markupsafe import Markup, escape

from psynorm.core.phrases import Phrase
from psynorm.reporting.document import CitedWork, Document, Heading, Paragraph, Plot, Table
from psynorm.reporting.figures import png
from psynorm.text.script import display_width

_TEXT_WIDTH = 6.27  # inches, on A4 with margins of one inch
_TALLEST_FIGURE = 7.8
_ROWS_KEPT_TOGETHER = 24  # a longer table may run over the end of a page
_INDENT = 0.12  # inches, of the rows under a heading in a table
_CENTRE = WD_ALIGN_PARAGRAPH.CENTER
_IN_PLACE = {"line_spacing": 1.0, "space_before": Pt(2), "space_after": Pt(2)}
_ABOVE = {"line_spacing": 1.0, "keep_with_next": True}
# Each paragraph style: its size in points, whether it is bold, and its layout.
_STYLES: dict[str, tuple[float, bool, dict[str, Any]]] = {
    "Normal": (12, False, {"line_spacing": 1.5, "space_after": Pt(0)}),
    "Body Text": (12, False, {"first_line_indent": Pt(24), "space_after": Pt(0)}),
    "Heading 1": (14, True, {"alignment": _CENTRE, "space_before": Pt(14)}),
    "Heading 2": (12, True, {"space_before": Pt(12)}),
    "Heading 3": (12, True, {"space_before": Pt(6)}),
    "Caption": (11, True, _ABOVE | {"space_before": Pt(14), "space_after": Pt(4)}),
    "Caption Title": (11, False, _ABOVE | {"space_after": Pt(6)}),
    "Figure": (11, False, _ABOVE | {"alignment": _CENTRE}),
    "Table Text": (9, False, _IN_PLACE),
    "Table Number": (9, False, _IN_PLACE | {"alignment": _CENTRE}),
    "Note": (9, False, _IN_PLACE | {"space_before": Pt(4), "space_after": Pt(12)}),
    "Bibliography": (12, False, {"left_indent": Pt(36), "first_line_indent": Pt(-36)}),
}
_RULE = '<w:{} w:val="single" w:sz="{}" w:color="000000"/>'  # the size is in eighths of a point
_TABLE_STYLE = (
    f'<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="APATable">'
    '<w:name w:val="APA Table"/><w:basedOn w:val="TableNormal"/><w:tblPr><w:tblBorders>'
    f"{_RULE.format('top', 8)}{_RULE.format('bottom', 8)}</w:tblBorders><w:tblCellMar>"
    '<w:left w:w="60" w:type="dxa"/><w:right w:w="60" w:type="dxa"/></w:tblCellMar></w:tblPr>'
    "</w:style>"
)
# APA puts a caption's title on a line of its own, in italics. Chinese journals do neither.
_CAPTION = Phrase("{number}\n{title}", "{number}　{title}")
_NOT_ALLOWED_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_word(document: Document, path: Path) -> None:
    file = _blank_file(document.blocks[0].text if isinstance(document.blocks[0], Heading) else "")
    for block in document.blocks:
        match block:
            case Heading():
                _write(file.add_paragraph(style=f"Heading {block.level}"), block.text)
            case Paragraph():
                _write(file.add_paragraph(style="Body Text"), block.text)
            case CitedWork():
                _write(file.add_paragraph(style="Bibliography"), block.text)
            case Table() | Plot():
                caption = document.say(_CAPTION, number=block.number, title=block.title)
                for style, line in zip(
                    ("Caption", "Caption Title"), caption.split("\n", 1), strict=False
                ):
                    _write(file.add_paragraph(style=style), line)
                _add_table(file, block) if isinstance(block, Table) else _add_plot(file, block)
                _write(file.add_paragraph(style="Note"), block.note)
    file.save(str(path))


def _blank_file(title: str) -> Any:
    file: Any = docx.Document()
    properties = file.core_properties
    properties.title, properties.author, properties.comments = title, "", ""
    page = file.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Inches(1)
    for name, (size, bold, layout) in _STYLES.items():
        if name not in file.styles:
            file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
        style = file.styles[name]
        style.font.size, style.font.bold, style.font.color.rgb = Pt(size), bold, RGBColor(0, 0, 0)
        style.font.italic = name == "Caption Title"
        for setting, value in layout.items():
            setattr(style.paragraph_format, setting, value)
        fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
        fonts.attrib.clear()  # the template's theme fonts would win over ours
        style.font.name = "Times New Roman"
        fonts.set(qn("w:eastAsia"), "SimHei" if bold else "SimSun")
    for language in file.styles.element.iter(qn("w:lang")):
        language.set(qn("w:eastAsia"), "zh-CN")
    file.styles.element.append(parse_xml(_TABLE_STYLE))
    return file


def _write(paragraph: Any, text: str) -> None:
    # No-break spaces keep "p < .001" on one line.
    unbroken = re.sub(r"(</i>(?:\([\d.]+\))?) (=|&lt;|&gt;) ", "\\1\xa0\\2\xa0", str(escape(text)))
    for at, part in enumerate(re.split("</?i>", unbroken)):
        if part:
            run = paragraph.add_run(_NOT_ALLOWED_IN_XML.sub(" ", Markup(part).unescape()))
            run.italic = True if at % 2 else None


def _add_plot(file: Any, plot: Plot) -> None:
    width, height = plot.figure.get_size_inches()
    scale = min(1, _TEXT_WIDTH / width, _TALLEST_FIGURE / height)
    run = file.add_paragraph(style="Figure").add_run()
    picture = run.add_picture(io.BytesIO(png(plot.figure)), width=Inches(width * scale))
    picture._inline.docPr.set("descr", _NOT_ALLOWED_IN_XML.sub(" ", plot.title.striptags()))


def _add_table(file: Any, table: Table) -> None:
    widths = _column_widths(table)
    grid = file.add_table(0, len(widths), "APA Table")
    grid.autofit = False
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Inches(width)
    # Setting a style by its name searches all the styles, which is slow for a table's many cells.
    words, numbers = (file.styles[name].style_id for name in ("Table Text", "Table Number"))
    lines = [
        [(text, len(widths) // len(row)) for text in row] for row in (table.header, *table.rows)
    ]
    lines = [list(table.spanners), *lines] if table.spanners else lines
    headers = len(lines) - len(table.rows)
    is_sectioned = any(len(row) == 1 for row in table.rows)
    for number, line in enumerate(lines):
        row = grid.add_row()
        for setting in ["cantSplit"] + ["tblHeader"] * (number < headers):
            row._tr.get_or_add_trPr().append(parse_xml(f"<w:{setting} {nsdecls('w')}/>"))
        cells, column = row.cells, 0
        for text, span in line:
            cell = cells[column].merge(cells[column + span - 1]) if span > 1 else cells[column]
            paragraph = cell.paragraphs[0]
            paragraph._p.style = words if column < table.stub else numbers
            paragraph.paragraph_format.keep_with_next = (
                number <= headers or len(line) == 1 or len(lines) <= _ROWS_KEPT_TOGETHER
            )
            if is_sectioned and column == 0 and span == 1 and number >= headers:
                paragraph.paragraph_format.left_indent = Inches(_INDENT)
            _write(paragraph, text)
            if number == headers - 1 or (number < headers and text):
                rule = f"<w:tcBorders {nsdecls('w')}>{_RULE.format('bottom', 4)}</w:tcBorders>"
                cell._tc.get_or_add_tcPr().append(parse_xml(rule))
            column += span


def _column_widths(table: Table) -> list[float]:
    """Give numbers the room to stay on one line, and let the columns of words wrap."""
    rows = [row for row in table.rows if len(row) > 1]
    unwrapped, narrowest = [], []
    for header, *cells in zip(table.header, *rows, strict=True):
        unwrapped.append(_inches([*cells, *escape(header).split()]))
        narrowest.append(
            _inches(word for cell in (header, *cells) for word in escape(cell).split())
        )
    words, numbers = unwrapped[: table.stub], unwrapped[table.stub :]
    room = min(max(_TEXT_WIDTH - sum(numbers), 0.7 * len(words)), sum(words))
    words = list(map(max, _scaled_to(words, room), (min(each, 1.3) for each in narrowest)))
    return _scaled_to(words + numbers, _TEXT_WIDTH)


def _scaled_to(widths: Sequence[float], total: float) -> list[float]:
    return [width * total / sum(widths) for width in widths]


def _inches(texts: Iterable[str]) -> float:
    """Estimate the width of a cell that holds the longest of the texts on one line."""
    return 0.14 + 0.058 * max(
        (display_width(escape(text).striptags()) for text in texts), default=1
    )
