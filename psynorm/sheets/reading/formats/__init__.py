"""Files that are not tables: a reader for each kind that we take, and the names of the others."""

from pathlib import Path

from psynorm.sheets.reading.formats import json_lines, linger, syntaxgym
from psynorm.sheets.reading.formats.converted import Converted


def convert(path: Path, text: str) -> Converted | None:
    """The table that a text file stands for; None if the file is itself a table or a list."""
    if json_lines.matches(text, path.suffix.lower()):
        values = json_lines.parse(text, path.name)
        read = syntaxgym.read if syntaxgym.matches(values) else json_lines.read
        return read(values, path.name)
    return linger.read(text, path.name) if linger.matches(text) else None
