"""Read files that are not tables, such as JSON lines. Each format has a module here."""

from pathlib import Path

from psynorm.sheets.reading.formats import json_lines, linger, syntaxgym
from psynorm.sheets.reading.formats.converted import Converted


def convert(path: Path, text: str) -> Converted | None:
    """Convert a text file to a table. Return None if it is already a table or a plain list."""
    if json_lines.matches(text, path.suffix.lower()):
        values = json_lines.parse(text, path.name)
        read = syntaxgym.read if syntaxgym.matches(values) else json_lines.read
        return read(values, path.name)
    return linger.read(text, path.name) if linger.matches(text) else None
