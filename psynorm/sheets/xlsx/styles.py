"""The few cell formats that we add to a workbook."""

from typing import NamedTuple

from lxml import etree

from psynorm.sheets.xlsx.package import Element, Package, child, parse

_PLAIN = (
    '<styleSheet xmlns="{}"><fonts><font><sz val="11"/><name val="Calibri"/></font></fonts><fills>'
    '<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/>'
    "</fill></fills><borders><border><left/><right/><top/><bottom/><diagonal/></border></borders>"
    '<cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs><cellXfs>'
    '<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs><cellStyles>'
    '<cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
# Each _) pads a number, to keep it clear of the text in the next column.
_NUMBER, _DECIMAL, _BOOLEAN = "General_)_)", "0.000_)_)", '"TRUE"_)_);"TRUE"_)_);"FALSE"_)_)'
_FIRST_CUSTOM_FORMAT = 164


class Styles(NamedTuple):
    """Indices of cell formats."""

    header: int
    number_header: int
    number: int
    decimal: int
    boolean: int
    wrapped: int


def add_styles(package: Package) -> Styles:
    if not package.related("styles"):
        package.add_styles(parse(_PLAIN.format(package.namespace).encode()))
    root = package.tree(package.related("styles")[0])
    fonts, fills, formats = (root.find("{*}" + tag) for tag in ("fonts", "fills", "cellXfs"))
    bold = child(fonts, "font")
    child(bold, "b")
    for setting in (fonts[0].find("{*}sz"), fonts[0].find("{*}name")):
        if setting is not None:
            child(bold, etree.QName(setting).localname, val=setting.get("val"))
    tint = child(fills, "fill")
    child(child(tint, "patternFill", patternType="solid"), "fgColor", rgb="FFDDEBF7")

    def cell_format(alignment: dict[str, object], **settings: object) -> int:
        plain = dict.fromkeys(("numFmtId", "fontId", "fillId", "borderId"), 0)
        new = child(formats, "xf", **(plain | settings), applyAlignment=1)
        child(new, "alignment", **alignment)
        return _index(new)

    header = {"fontId": _index(bold), "fillId": _index(tint), "applyFont": 1, "applyFill": 1}
    number, decimal, boolean = (
        cell_format({}, numFmtId=_number_format(root, code), applyNumberFormat=1)
        for code in (_NUMBER, _DECIMAL, _BOOLEAN)
    )
    return Styles(
        cell_format({}, **header),
        cell_format({"horizontal": "right", "indent": 2}, **header),  # clear of the filter button
        number,
        decimal,
        boolean,
        cell_format({"vertical": "top", "wrapText": 1}),
    )


def _index(new: Element) -> int:
    """Return the index of the element just added, or drop it for an equal one of an earlier run."""
    parent = new.getparent()
    forms = [etree.tostring(element) for element in parent]
    index = forms.index(forms[-1])
    if index < len(forms) - 1:
        parent.remove(new)
    parent.set("count", str(len(parent)))
    return index


def _number_format(root: Element, code: str) -> int:
    formats = root.find("{*}numFmts")
    if formats is None:
        root.insert(0, formats := child(root, "numFmts"))
    known = {entry.get("formatCode"): int(entry.get("numFmtId")) for entry in formats}
    if code not in known:
        taken = [int(entry.get("numFmtId")) for entry in root.iterfind(".//{*}numFmt")]
        known[code] = max([_FIRST_CUSTOM_FORMAT - 1, *taken]) + 1
        child(formats, "numFmt", numFmtId=known[code], formatCode=code)
        formats.set("count", str(len(formats)))
    return known[code]
