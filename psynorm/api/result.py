"""The result of scoring a sheet, and the way back to one from a file."""

from dataclasses import dataclass
from pathlib import Path

from psynorm import sheets
from psynorm.files import PathLike
from psynorm.scoring.tables import Tables


@dataclass(repr=False, eq=False)
class Result(Tables):
    """The DataFrames `sentences`, `words`, `regions`, `tokens`, `problems` and `about`."""

    source: sheets.StimulusTable | None = None  # None for a result that was loaded

    def save(self, path: PathLike) -> list[Path]:
        """Write a workbook, or CSV, TSV or Parquet files, by the suffix. Returns what it wrote."""
        return sheets.write([(self, self.source)], Path(path))

    def __repr__(self) -> str:
        counts = {name: len(getattr(self, name)) for name in ("sentences", "words", "problems")}
        return f"<Result: {', '.join(f'{count:,} {name}' for name, count in counts.items())}>"

    def _repr_html_(self) -> str:
        from psynorm.reporting.notebook import result_html

        return result_html(self)


def load(path: PathLike, sheet: str | None = None) -> Result:
    """Read what `score` wrote, in any of its formats."""
    return Result(**vars(sheets.load(Path(path), sheet)))
