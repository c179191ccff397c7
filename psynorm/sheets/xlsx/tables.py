"""Widen the user's Excel tables to include the added columns, so that they are sorted together."""

from collections.abc import Collection, Mapping

from psynorm.sheets.grid import Block, parse_block
from psynorm.sheets.xlsx.package import Element, child


def tables_beside(tables: list[Element], rows: range) -> list[Element]:
    """The tables that share a row with `rows`, which are counted from 0."""
    blocks = ((table, _block(table)) for table in tables)
    return [
        table for table, block in blocks if block.top < rows.stop and block.bottom >= rows.start
    ]


def can_widen(
    table: Element, header_row: int, theirs: Collection[int], ours: Mapping[int, str]
) -> bool:
    """True if the table holds the user's columns, and would be a valid table with ours in it."""
    block = _block(table)
    plain = table.get("headerRowCount") != "0" and table.get("tableType") in (None, "worksheet")
    holds_theirs = all(block.left <= at <= block.right for at in theirs if at < min(ours))
    if not (plain and holds_theirs and block.top == header_row and block.left < min(ours)):
        return False
    names = {at: column.get("name") for at, column in _columns(table).items()} | dict(ours)
    # Excel allows a table no gaps, and no two names that differ only in case, as POS and pos do.
    return len({name.casefold() for name in names.values()}) == max(names) - block.left + 1


def widen(table: Element, ours: Mapping[int, str]) -> None:
    """Add columns to a table. Those that it has already are kept, since formulas refer to them."""
    group, columns = table.find("{*}tableColumns"), _columns(table)
    free = max(int(column.get("id")) for column in group) + 1
    for number, at in enumerate(sorted(ours.keys() - columns.keys()), free):
        child(group, "tableColumn", id=number, name=ours[at])
    group.set("count", str(len(group)))
    for element in (table, *table.iter("{*}autoFilter", "{*}sortState")):
        widen_range(element, max(ours))


def widen_range(element: Element, right: int) -> None:
    """Make an element's `ref` reach at least as far as the column `right`."""
    if block := parse_block(element.get("ref", "")):
        element.set("ref", block._replace(right=max(right, block.right)).address)


def _block(table: Element) -> Block:
    block = parse_block(table.get("ref"))
    assert block is not None, "a table has no range"
    return block


def _columns(table: Element) -> dict[int, Element]:
    return dict(enumerate(table.find("{*}tableColumns"), _block(table).left))
