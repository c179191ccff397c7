"""JSON lines, or one JSON list: a row for each object, and a column for each key."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from psynorm.core.errors import PsynormError
from psynorm.sheets.grid import as_valid_text
from psynorm.sheets.reading.formats.converted import Converted, as_grid
from psynorm.sheets.reading.names import unused_name

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_START = re.compile(r"""\s*(?:\[\s*)?\{\s*["'][^"'\n]*["']\s*:""")
_SPACE = re.compile(r"\s*")

_Path = tuple[str, ...]


def matches(text: str, suffix: str) -> bool:
    return suffix in _SUFFIXES or _START.match(text) is not None


def parse(text: str, name: str) -> list[Any]:
    """Every value in the text. Numbers stay as they were typed, so 1.10 is not 1.1."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise json.JSONDecodeError(f"an object has the key {key!r} twice", text, at)
        return found

    decoder = json.JSONDecoder(parse_float=str, parse_int=str, object_pairs_hook=without_repeats)
    values, at = [], 0
    try:
        while (at := _after_spaces(text, at)) < len(text):
            value, at = decoder.raw_decode(text, at)
            values.append(value)
    except json.JSONDecodeError as error:
        raise PsynormError(
            f"{name} is not valid JSON at line {error.lineno}, column {error.colno} "
            f"({error.msg.removesuffix(' at')}). Mend it there."
        ) from error
    except RecursionError as error:
        raise PsynormError(f"{name} is nested too deeply. Give it one object a line.") from error
    return values


def read(values: list[Any], name: str) -> Converted:
    """Nested values get columns of their own: {"verb": {"lemma": "go"}} gives verb_lemma."""
    is_list = len(values) == 1 and isinstance(values[0], list)
    records = values[0] if is_list else values
    if all(isinstance(record, str) for record in records):
        records = [{"sentence": record} for record in records]
    if not all(isinstance(record, dict) for record in records) or _is_wrapped(values):
        raise PsynormError(
            f"{name} is JSON, but not one object a line, a list of objects or a SyntaxGym suite. "
            "Save it as one of those, or as a table."
        )
    rows = [dict(_cells(record)) for record in records]
    names = _column_names(list(dict.fromkeys(path for row in rows for path in row)))
    named = [{names[path]: cell for path, cell in row.items()} for row in rows]
    grid = as_grid(list(names.values()), named, name)
    return Converted("a JSON list" if is_list else "JSON lines", grid, {})


def _after_spaces(text: str, at: int) -> int:
    found = _SPACE.match(text, at)
    return found.end() if found else at


def _is_wrapped(values: list[Any]) -> bool:
    """True for a lone object that holds the items, which would be read as one long row."""
    return (
        len(values) == 1
        and isinstance(values[0], dict)
        and any(isinstance(value, dict | list) for value in values[0].values())
    )


def _cells(record: dict[str, Any]) -> Iterator[tuple[_Path, str]]:
    waiting: list[tuple[_Path, Any]] = [((), record)]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, dict | list):
            parts = value.items() if isinstance(value, dict) else enumerate(value, 1)
            waiting += reversed([((*path, as_valid_text(key)), part) for key, part in parts])
        else:
            yield path, as_valid_text(value)


def _column_names(paths: list[_Path]) -> dict[_Path, str]:
    """Name the columns in the order first met, keeping the parts of one key side by side."""
    first = {path[0]: at for at, path in reversed(list(enumerate(paths)))}
    names: dict[_Path, str] = {}
    taken: set[str] = set()
    for path in sorted(paths, key=lambda path: first[path[0]]):
        names[path] = unused_name("_".join(path), taken)
        taken.add(names[path])
    return names
