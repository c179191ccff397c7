"""Which rows and columns of a sheet stay in view while it scrolls, and which are folded away."""

from collections.abc import Collection
from typing import NamedTuple

from psynorm.sheets.grid import address
from psynorm.sheets.xlsx.package import Element, child

_MOST_FROZEN_ROWS = 6
_MOST_FROZEN_WIDTH = 135  # in characters; more would leave a laptop no room to scroll in
_COMFORTABLE_WIDTH = 98  # half of a laptop's screen
_DEFAULT_WIDTH = 9


class View(NamedTuple):
    """Columns, by name."""

    folded: Collection[str] = ()  # they go into outline groups, which open with a click
    kept_in_view: Collection[str] = ()  # the sheet is frozen as far as the last of these


def freeze(root: Element, header_row: int, columns: int) -> None:
    """Keep the header, and so many columns, in view. What the user has frozen stays frozen."""
    view = root.find("{*}sheetViews/{*}sheetView")
    if view is None:
        return
    if (width := _width_of_first(root, columns)) > _MOST_FROZEN_WIDTH:
        columns = 0
    pane = view.find("{*}pane")
    if pane is None:
        rows = header_row if header_row <= _MOST_FROZEN_ROWS else 0
    elif columns and pane.get("state") == "frozen" and not float(pane.get("xSplit", 0)):
        rows = int(float(pane.get("ySplit", 0)))
    else:
        return
    if not (rows or columns):
        return
    for outdated in [*view.iterfind("{*}pane"), *view.iterfind("{*}selection")]:
        view.remove(outdated)
    view.attrib.pop("topLeftCell", None)
    splits = {name: size for name, size in (("xSplit", columns), ("ySplit", rows)) if size}
    active = ("bottom" if rows else "top") + ("Right" if columns else "Left")
    corner = address(rows, columns)
    view.insert(0, child(view, "pane", **splits, topLeftCell=corner, activePane=active))
    view[0].set("state", "frozen")
    # The widths are the user's, so we zoom out rather than narrow them. A zoom of theirs stays.
    if columns and width > _COMFORTABLE_WIDTH and view.get("zoomScale", "100") == "100":
        view.set("zoomScale", str(5 * round(20 * _COMFORTABLE_WIDTH / width)))


def fold(root: Element, folded: Collection[int]) -> None:
    """Put columns, counted from 0, into closed groups. Each must have its own <col> element."""
    if not folded:
        return
    columns = {int(each.get("min")) - 1: each for each in root.iterfind("{*}cols/{*}col")}
    levels = [int(each.get("outlineLevel", 0)) for each in columns.values()]
    if not any(levels):
        _put_buttons_on_the_left(root)
    outline = root.find("{*}sheetPr/{*}outlinePr")
    step = -1 if outline is not None and outline.get("summaryRight") in ("0", "false") else 1
    for at in folded:
        columns[at].attrib.update({"outlineLevel": "1", "hidden": "1"})
        if at + step not in folded and at + step in columns:
            columns[at + step].set("collapsed", "1")  # this column has the group's button
    # Excel leaves room for the buttons only if the sheet states its deepest level.
    settings = root.find("{*}sheetFormatPr")
    if settings is None:
        settings = child(root, "sheetFormatPr", defaultRowHeight=15)
        root.find("{*}cols").addprevious(settings)
    settings.set("outlineLevelCol", str(max(1, *levels)))


def _put_buttons_on_the_left(root: Element) -> None:
    """Each group then opens from the column that heads it, such as pre1_text."""
    properties = root.find("{*}sheetPr")
    if properties is None:
        root.insert(0, properties := child(root, "sheetPr"))
    outline = properties.find("{*}outlinePr")
    if outline is None:  # the order of these elements is fixed
        properties.insert(len(properties.findall("{*}tabColor")), child(properties, "outlinePr"))
    properties.find("{*}outlinePr").set("summaryRight", "0")


def _width_of_first(root: Element, count: int) -> float:
    widths = dict.fromkeys(range(count), float(_DEFAULT_WIDTH))
    for each in root.iterfind("{*}cols/{*}col"):
        is_hidden = each.get("hidden") in ("1", "true")
        for at in range(int(each.get("min")) - 1, min(int(each.get("max")), count)):
            widths[at] = 0 if is_hidden else float(each.get("width", _DEFAULT_WIDTH))
    return sum(widths.values())
