"""A table's cells as worksheet XML, built a column at a time for speed."""

from collections.abc import Collection, Iterator, Sequence

import polars as pl

from psynorm.sheets.grid import letter
from psynorm.sheets.xlsx.package import parse, serialized
from psynorm.sheets.xlsx.styles import Styles
from psynorm.sheets.xlsx.view import View, fold, freeze
from psynorm.text.script import display_width

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767

_MOST_CELLS = 25_000_000  # keeps a sheet's XML inside a plain zip's 2 GB
_CELLS_AT_ONCE = 500_000
_WIDEST = 60
_TALLEST = 409
_LONGEST_WRAPPED = 1_500  # a longer text would make its row taller than the screen
# XML cannot hold control characters, so Excel spells them _x0007_.
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {
    chr(code): f"_x{code:04X}_" for code in (*range(32), 0xFFFE, 0xFFFF) if chr(code) not in "\t\n"
}


def columns_of(frame: pl.DataFrame) -> list[tuple[str, pl.Series]]:
    """Pair each name with its unnamed column. Polars would read a name such as * as a pattern."""
    return [(column.name, column.alias("")) for column in frame]


def fits(frame: pl.DataFrame) -> bool:
    """False for a table that is past one of Excel's limits."""
    if frame.height >= MOST_ROWS or frame.width > MOST_COLUMNS:
        return False
    texts = [column for _, column in columns_of(frame) if column.dtype == pl.String]
    too_long = any((column.str.len_chars() > MOST_CHARACTERS).any() for column in texts)
    return not too_long and frame.height * frame.width <= _MOST_CELLS


def sheet_xml(
    frame: pl.DataFrame,
    styles: Styles,
    namespace: str,
    view: View,
    *,
    as_typed: Collection[str],
    wrap: bool,
) -> Iterator[bytes]:
    """Write a whole sheet, with a frozen header and a filter.

    Numbers show three decimals, except in the columns `as_typed`.
    """
    columns = range(frame.width)

    sizes = "".join(
        f'<col min="{at}" max="{at}" width="{size}" customWidth="1"/>'
        for at, size in enumerate(widths(frame), 1)
    )
    root = parse(
        f'<worksheet xmlns="{namespace}"><dimension ref="{area(frame)}"/><sheetViews>'
        f'<sheetView workbookViewId="0"/></sheetViews>{sizes and f"<cols>{sizes}</cols>"}'
        f'<sheetData>ROWS</sheetData><autoFilter ref="{area(frame)}"/></worksheet>'.encode()
    )
    names = list(enumerate(frame.columns))
    fold(root, [at for at, name in names if name in view.folded])
    freeze(root, 1, max((at + 1 for at, name in names if name in view.kept_in_view), default=0))
    before, after = serialized(root).split(b"ROWS")
    yield before + f'<row r="1">{header_cells(frame, 1, columns, styles)}</row>'.encode()
    formats = cell_formats(frame, styles, as_typed=as_typed, wrap=wrap)
    step = max(1, _CELLS_AT_ONCE // max(frame.width, 1))
    for start in range(0, frame.height, step):
        chunk = frame.slice(start, step)
        rows = range(start + 2, start + 2 + chunk.height)
        cells = row_cells(chunk, rows, columns, formats)
        heights = _heights(chunk) if wrap else [""] * chunk.height
        parts = zip(rows, heights, cells, strict=True)
        yield "".join(f'<row r="{row}"{height}>{xml}</row>' for row, height, xml in parts).encode()
    yield after


def area(frame: pl.DataFrame) -> str:
    return f"A1:{letter(max(frame.width - 1, 0))}{frame.height + 1}"


def header_cells(frame: pl.DataFrame, row: int, columns: Sequence[int], styles: Styles) -> str:
    names = pl.DataFrame({str(at): [name] for at, name in enumerate(frame.columns)})
    formats = [styles.header if t == pl.String else styles.number_header for t in frame.dtypes]
    return "".join(row_cells(names, [row], columns, formats)) if frame.width else ""


def row_cells(
    frame: pl.DataFrame, rows: Sequence[int], columns: Sequence[int], formats: Sequence[int]
) -> list[str]:
    """The XML of each row's cells. Text is always a string, so it can never run as a formula."""
    named = pl.DataFrame({f"c{at}": values for at, values in enumerate(frame)})
    named = named.with_columns(row=pl.Series(rows).cast(pl.String))
    cells = [
        _cell(pl.col(f"c{at}"), dtype, letter(column), style)
        for at, (dtype, column, style) in enumerate(
            zip(frame.dtypes, columns, formats, strict=True)
        )
    ]
    return named.select(pl.concat_str(cells, ignore_nulls=True)).to_series().to_list()


def cell_formats(
    frame: pl.DataFrame, styles: Styles, *, as_typed: Collection[str] = (), wrap: bool = False
) -> list[int]:
    def of(name: str, column: pl.Series) -> int:
        if column.dtype == pl.Boolean:
            return styles.boolean
        if not column.dtype.is_float():
            return styles.number if column.dtype.is_numeric() else styles.wrapped if wrap else 0
        size = column.abs()
        # Probabilities that three decimals would show as 0.000 keep Excel's own format.
        tiny = (size <= 1).all() and ((size > 0) & (size < 0.0005)).any()
        return styles.number if tiny or name in as_typed else styles.decimal

    return [of(*named) for named in columns_of(frame)]


def widths(frame: pl.DataFrame) -> list[int]:
    def of(name: str, column: pl.Series) -> int:
        values = column.head(0 if column.dtype.is_float() else 100).drop_nulls()
        longest = max((display_width(str(value)[:_WIDEST]) for value in values), default=0)
        return min(max(display_width(name) + 5, longest + 4, 11), _WIDEST)

    return [of(*named) for named in columns_of(frame)]


def _heights(frame: pl.DataFrame) -> list[str]:
    """Set each row's height to fit its wrapped text, which LibreOffice does not do by itself."""

    def of(row: tuple[object, ...]) -> str:
        texts = [text for text in row if isinstance(text, str) and len(text) <= _LONGEST_WRAPPED]
        lines = 1 + max(map(display_width, texts), default=0) // (_WIDEST - 5)
        return f' ht="{min(15 * lines, _TALLEST)}" customHeight="1"' if lines > 1 else ""

    return [of(row) for row in frame.iter_rows()]


def _cell(value: pl.Expr, dtype: pl.DataType, column: str, style: int) -> pl.Expr:
    """Build the expression that gives each value's <c> element, or null for an empty cell."""

    def xml(attributes: str, before: str, content: pl.Expr, after: str) -> pl.Expr:
        opening = (pl.lit(f'<c r="{column}'), pl.col("row"), pl.lit(f'"{attributes}>{before}'))
        return pl.concat_str(*opening, content, pl.lit(f"{after}</c>"))

    styled = f' s="{style}"' if style else ""
    if dtype == pl.Boolean:
        return xml(f'{styled} t="b"', "<v>", value.cast(pl.Int8).cast(pl.String), "</v>")
    text = value.cast(pl.String)
    if dtype.is_numeric():
        number = xml(styled, "<v>", text, "</v>")
        if not dtype.is_float():
            return number
        infinite = xml(' t="inlineStr"', "<is><t>", text, "</t></is>")
        return pl.when(value.is_finite()).then(number).otherwise(infinite)
    text = text.str.replace_all(r"_(x[0-9A-Fa-f]{4})", "_x005F_${1}").str.replace_many(_ESCAPES)
    padded = pl.when(value.str.contains(r"^\s|\s$|\n")).then(pl.lit(' xml:space="preserve">'))
    content = pl.concat_str(padded.otherwise(pl.lit(">")), text)
    cell = xml(f'{styled} t="inlineStr"', "<is><t", content, "</t></is>")
    if style:
        unwrapped = xml(' t="inlineStr"', "<is><t", content, "</t></is>")
        cell = pl.when(value.str.len_chars() > _LONGEST_WRAPPED).then(unwrapped).otherwise(cell)
    return pl.when(value != "").then(cell)
