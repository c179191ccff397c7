"""The zip of XML parts that is an xlsx file: find, add, replace and remove its sheets."""

import io
import posixpath
import re
import shutil
import zipfile
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path
from typing import TypeAlias

from lxml import etree

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'

_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
_WORKBOOK, _TYPES = "xl/workbook.xml", "[Content_Types].xml"
_BLANK = {
    _TYPES: f'<Types xmlns="{_PACKAGE}/content-types"><Default Extension="rels" ContentType='
    '"application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" '
    f'ContentType="application/xml"/><Override PartName="/{_WORKBOOK}" '
    f'ContentType="{_TYPE.format("sheet.main")}"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_PACKAGE}/relationships"><Relationship Id="rId1" '
    f'Type="{_RELATIONS}/officeDocument" Target="{_WORKBOOK}"/></Relationships>',
    _WORKBOOK: f'<workbook xmlns="{MAIN}" xmlns:r="{_RELATIONS}"><bookViews><workbookView/>'
    "</bookViews><sheets/></workbook>",
    "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{_PACKAGE}/relationships"/>',
}
_FILTER = "_xlnm._FilterDatabase"
_BEFORE_NAMES = ("{*}sheets", "{*}functionGroups", "{*}externalReferences")  # the order is fixed
_PARSER = etree.XMLParser(resolve_entities=False, huge_tree=True)

Element: TypeAlias = etree._Element


def parse(xml: bytes) -> Element:
    return etree.fromstring(xml, _PARSER)


def serialized(root: Element) -> bytes:
    return DECLARATION.encode() + etree.tostring(root, encoding="utf-8")


def child(parent: Element, tag: str, **attributes: object) -> Element:
    """Append an element in its parent's namespace."""
    name = etree.QName(etree.QName(parent).namespace, tag)
    return etree.SubElement(parent, name, {key: str(value) for key, value in attributes.items()})


class Package:
    def __init__(self, data: bytes | None = None) -> None:
        """Open a workbook's bytes, or start one with no sheets."""
        self._zip = zipfile.ZipFile(io.BytesIO(data)) if data else None
        self._names = dict.fromkeys(self._zip.namelist() if self._zip else _BLANK)
        self._trees = {} if data else {name: parse(xml.encode()) for name, xml in _BLANK.items()}
        self._streams: dict[str, Iterable[bytes]] = {}
        self._edits: dict[str, list[Callable[[bytes], bytes]]] = {}
        self.namespace = etree.QName(self.tree(_WORKBOOK)).namespace

    @property
    def sheets(self) -> dict[str, Element]:
        return {sheet.get("name"): sheet for sheet in self.tree(_WORKBOOK).find("{*}sheets")}

    def read(self, part: str) -> bytes:
        assert self._zip is not None
        return self._zip.read(part)

    def tree(self, part: str) -> Element:
        """Parse a small part of the workbook. Changes to the tree are saved with it."""
        if part not in self._trees:
            self._trees[part] = parse(self.read(part))
        return self._trees[part]

    def related(self, kind: str, source: str = _WORKBOOK) -> list[str]:
        """The parts of one kind, such as styles, that `source` refers to."""
        if _relations_of(source) not in self._names:
            return []
        links = self.tree(_relations_of(source))
        parts = [_target(source, link) for link in links if link.get("Type").endswith(f"/{kind}")]
        return [part for part in parts if part in self._names]

    def sheet_part(self, name: str) -> str:
        identity = next(value for key, value in self.sheets[name].items() if key.endswith("}id"))
        links = self.tree(_relations_of(_WORKBOOK))
        return _target(_WORKBOOK, next(link for link in links if link.get("Id") == identity))

    def sheet_xml(self, name: str) -> bytes:
        return self.read(self.sheet_part(name))

    def tables(self, sheet: str) -> list[Element]:
        """The Excel tables on a sheet. Changes to them are saved."""
        return [self.tree(part) for part in self.related("table", self.sheet_part(sheet))]

    def defined_names(self) -> list[tuple[str, str]]:
        """Each name, and the formula that it stands for."""
        names = self.tree(_WORKBOOK).iterfind("{*}definedNames/{*}definedName")
        return [(defined.get("name"), defined.text or "") for defined in names]

    def edit_sheet(self, name: str, edit: Callable[[bytes], bytes]) -> None:
        """Pass a sheet's XML through `edit` as it is saved, some whole rows at a time."""
        self._edits.setdefault(self.sheet_part(name), []).append(edit)

    def put_sheet(self, name: str, xml: Iterable[bytes]) -> None:
        """Replace a sheet's XML, or add a sheet. `xml` is not consumed until `save`."""
        if name not in self.sheets:
            free = (f"worksheets/sheet{number}.xml" for number in count(1))
            target = next(part for part in free if f"xl/{part}" not in self._names)
            number = max((int(sheet.get("sheetId")) for sheet in self.sheets.values()), default=0)
            sheet = child(
                self.tree(_WORKBOOK).find("{*}sheets"), "sheet", name=name, sheetId=number + 1
            )
            sheet.set(f"{{{self._relations}}}id", self._link("worksheet", target))
        self._streams[self.sheet_part(name)] = xml

    def add_styles(self, root: Element) -> None:
        self._link("styles", "styles.xml")
        self._trees["xl/styles.xml"] = root

    def remove_sheet(self, name: str) -> None:
        workbook, position = self.tree(_WORKBOOK), list(self.sheets).index(name)
        self._remove(self.sheet_part(name))
        workbook.find("{*}sheets").remove(self.sheets[name])
        for defined in workbook.findall("{*}definedNames/{*}definedName[@localSheetId]"):
            owner = int(defined.get("localSheetId"))
            if owner == position:
                defined.getparent().remove(defined)
            elif owner > position:
                defined.set("localSheetId", str(owner - 1))
        for view in workbook.iterfind("{*}bookViews/{*}workbookView"):
            view.attrib.pop("firstSheet", None)
            if (active := int(view.get("activeTab", 0))) >= position:
                view.set("activeTab", str(max(active - 1, 0)))

    def name_filter(self, sheet: str, area: str) -> None:
        """Excel expects a sheet's filter to have a hidden name too."""
        workbook, position = self.tree(_WORKBOOK), list(self.sheets).index(sheet)
        names = workbook.find("{*}definedNames")
        if names is None:
            *_, before = workbook.iterchildren(*_BEFORE_NAMES)
            before.addnext(names := child(workbook, "definedNames"))
        defined = names.find(f"*[@name='{_FILTER}'][@localSheetId='{position}']")
        if defined is None:
            defined = child(names, "definedName", name=_FILTER, localSheetId=position, hidden=1)
        quoted = sheet.replace("'", "''")
        defined.text = f"'{quoted}'!" + re.sub(r"([A-Z]+)(\d+)", r"$\1$\2", area)

    def forget_calculation_order(self) -> None:
        """Remove Excel's list of formulas. It rebuilds a missing list, but rejects a stale one."""
        for part in self.related("calcChain"):
            self._remove(part)

    def calculate_on_opening(self) -> None:
        workbook = self.tree(_WORKBOOK)
        settings = workbook.find("{*}calcPr")
        if settings is None:
            *_, before = workbook.iterchildren(*_BEFORE_NAMES, "{*}definedNames")
            before.addnext(settings := child(workbook, "calcPr"))
        settings.set("fullCalcOnLoad", "1")

    def set_macros(self, *, allowed: bool) -> bool:
        """Make the workbook an xlsm or an xlsx. Return True if that removed its macros."""
        kind = "application/vnd.ms-excel.sheet.macroEnabled.main+xml"
        for override in self.tree(_TYPES).iterfind(f"*[@PartName='/{_WORKBOOK}']"):
            override.set("ContentType", kind if allowed else _TYPE.format("sheet.main"))
        lost = [] if allowed else self.related("vbaProject")
        for part in lost:
            self._remove(part)
        return bool(lost)

    def save(self, path: Path) -> None:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name in self._names:
                with archive.open(name, "w") as part:
                    if name in self._streams or name in self._edits:
                        part.writelines(self._edited(name))
                    elif name in self._trees:
                        part.write(serialized(self._trees[name]))
                    elif self._zip:
                        with self._zip.open(name) as original:
                            shutil.copyfileobj(original, part)

    def _edited(self, part: str) -> Iterable[bytes]:
        pieces = self._streams[part] if part in self._streams else [self.read(part)]
        for edit in self._edits.get(part, ()):
            pieces = map(edit, pieces)
        return pieces

    @property
    def _relations(self) -> str:
        return self.tree(_WORKBOOK).nsmap.get("r", _RELATIONS)  # Strict Open XML has its own

    def _link(self, kind: str, target: str) -> str:
        links = self.tree(_relations_of(_WORKBOOK))
        taken = {link.get("Id") for link in links}
        identity = next(f"rId{number}" for number in count(1) if f"rId{number}" not in taken)
        child(links, "Relationship", Id=identity, Type=f"{self._relations}/{kind}", Target=target)
        child(
            self.tree(_TYPES), "Override", PartName=f"/xl/{target}", ContentType=_TYPE.format(kind)
        )
        self._names[f"xl/{target}"] = None
        return identity

    def _remove(self, part: str) -> None:
        links, types = self.tree(_relations_of(_WORKBOOK)), self.tree(_TYPES)
        links[:] = [link for link in links if _target(_WORKBOOK, link) != part]
        types[:] = [entry for entry in types if entry.get("PartName") != f"/{part}"]
        for name in (part, _relations_of(part)):
            for held in (self._names, self._trees, self._streams, self._edits):
                held.pop(name, None)


def _relations_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return f"{folder}/_rels/{name}.rels"


def _target(source: str, link: Element) -> str:
    path = posixpath.join("/", posixpath.dirname(source), link.get("Target"))
    return posixpath.normpath(path).lstrip("/")
