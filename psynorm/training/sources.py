"""Raw corpora, in the forms in which people download them."""

import html
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Literal, NamedTuple
from xml.etree import ElementTree
from xml.parsers.expat import errors

from psynorm.core.errors import PsynormError, first_line, require_extra
from psynorm.core.streams import cut_short, open_text, read_blocks
from psynorm.training.parquet import is_parquet, parquet_rows

Markup = Literal["wikitext", "extracted", "none"]

_HEAD = 2000
_OPENINGS = {
    "a MediaWiki dump": r"(<\?xml[^>]*>\s*)?<mediawiki",
    "WikiExtractor output": r"<doc ",
    "XML or HTML": r"(?i:<\?xml|<!doctype|<html)",
    "a JSON list": r'\[\s*("(\\.|[^"\\\n])*("\s*(,|\]\s*$)|$)|\{\s*"|\]\s*$)',
    "JSON lines": r'\{\s*"',
}
_SUFFIXES = {".json": "a JSON list", ".jsonl": "JSON lines", ".ndjson": "JSON lines"}


class CorpusDocument(NamedTuple):
    text: str
    markup: Markup


def detect_format(path: Path, encoding: str | None) -> str:
    """Name a file's format from its first characters, since downloads are often renamed."""
    if is_parquet(path):
        return "Parquet"
    with open_text(path, encoding) as text:
        head = text.read(_HEAD).lstrip()
    for name, opening in _OPENINGS.items():
        if re.match(opening, head):
            return name
    # A file named .json that does not start like JSON must give an error, not be read as prose.
    return next(filter(None, map(_SUFFIXES.get, path.suffixes)), "text")


def read_documents(
    paths: Sequence[Path], field: str, encoding: str | None
) -> Iterator[tuple[CorpusDocument, int]]:
    """Stream articles or lines, each with the number of bytes of the files read so far."""
    kinds = [detect_format(path, encoding) for path in paths]
    if "XML or HTML" in kinds:
        raise PsynormError(
            f"{paths[kinds.index('XML or HTML')]} is XML or HTML, but no MediaWiki dump. "
            "Save its text, one paragraph a line."
        )
    if "a MediaWiki dump" in kinds:
        require_extra("mwparserfromhell", "wiki")
    return end_to_end(
        _read_parquet(path, field) if kind == "Parquet" else _read_text(path, kind, field, encoding)
        for path, kind in zip(paths, kinds, strict=True)
    )


def end_to_end(
    streams: Iterable[Iterator[tuple[CorpusDocument, int]]],
) -> Iterator[tuple[CorpusDocument, int]]:
    """Join streams of (document, bytes read), counting the bytes from the start of the first."""
    earlier = 0
    for stream in streams:
        position = 0
        for document, position in stream:
            yield document, earlier + position
        earlier += position


def _read_parquet(path: Path, field: str) -> Iterator[tuple[CorpusDocument, int]]:
    for number, (row, position) in enumerate(parquet_rows(path, field), 1):
        yield _record_text(row, field, f"Row {number} of {path}"), position


def _read_text(
    path: Path, kind: str, field: str, encoding: str | None
) -> Iterator[tuple[CorpusDocument, int]]:
    readers = {
        "a MediaWiki dump": _dump_pages,
        "WikiExtractor output": _extracted_paragraphs,
        "a JSON list": partial(_json_items, field=field),
        "JSON lines": partial(_json_lines, field=field),
        "text": _plain_lines,
    }
    with open_text(path, encoding) as text:
        descriptor = text.fileno()  # its position counts compressed bytes, as the size does
        for document in readers[kind](text, path):  # type: ignore[operator]
            yield document, os.lseek(descriptor, 0, os.SEEK_CUR)


def _plain_lines(text: IO[str], path: Path) -> Iterator[CorpusDocument]:
    return (CorpusDocument(line, "none") for line in _lines(text, path))


def _lines(text: IO[str], path: Path) -> Iterator[str]:
    for block in read_blocks(text, path):
        yield from block[:-1].split("\n")


def _dump_pages(text: IO[str], path: Path) -> Iterator[CorpusDocument]:
    """Yield the latest text of each article, skipping talk pages, templates and redirects."""
    early_ends = (errors.XML_ERROR_NO_ELEMENTS, errors.XML_ERROR_UNCLOSED_TOKEN)
    try:
        events = ElementTree.iterparse(text, ("start", "end"))
        (_, root), latest = next(events), None
        for event, element in events:
            if event == "end" and element.tag.endswith("revision"):
                latest = element.findtext("{*}text")
                element.clear()
            elif event == "end" and element.tag.endswith("page"):
                is_article = element.findtext("{*}ns", "0").strip() == "0"
                if latest and is_article and element.find("{*}redirect") is None:
                    yield CorpusDocument(latest, "wikitext")
                latest = None
                root.clear()
    except ElementTree.ParseError as error:
        if errors.messages[error.code] in early_ends:
            raise cut_short(path) from error
        raise PsynormError(
            f"{path} is a damaged dump ({first_line(error)}). Download it again."
        ) from error


def _extracted_paragraphs(text: IO[str], path: Path) -> Iterator[CorpusDocument]:
    title, is_open = None, False
    for line in filter(str.strip, map(html.unescape, _lines(text, path))):
        if line.startswith("<doc "):
            named = re.search(r' title="(.*)"', line)
            title, is_open = named and named[1], True
        elif line.strip() == "</doc>":
            is_open = False
        elif line.strip() != title:
            yield CorpusDocument(line, "extracted")
    if is_open:
        raise cut_short(path)


def _json_lines(text: IO[str], path: Path, field: str) -> Iterator[CorpusDocument]:
    for number, line in enumerate(text, 1):
        if line := line.strip("\ufeff \t\n"):
            try:
                record = json.loads(line)
            except (ValueError, RecursionError) as error:
                raise PsynormError(
                    f"Line {number} of {path} is not whole JSON, so the file may be truncated. "
                    "Give one JSON object a line, or one list of strings."
                ) from error
            yield _record_text(record, field, f"Line {number} of {path}")


def _json_items(text: IO[str], path: Path, field: str) -> Iterator[CorpusDocument]:
    import ijson

    as_utf8 = SimpleNamespace(read=lambda size: text.read(size).encode())
    try:
        items = ijson.items(as_utf8, "item")
        for number, record in enumerate(items, 1):
            yield _record_text(record, field, f"Item {number} of {path}")
    except ijson.JSONError as error:
        raise PsynormError(
            f"{path} is truncated, or is not one JSON list. "
            "Download it again, or give one JSON object a line."
        ) from error


def _record_text(record: object, field: str, place: str) -> CorpusDocument:
    if isinstance(record, dict):
        if field not in record:
            raise PsynormError(
                f"{place} has no field {field!r}. Give --field one of: {', '.join(record)[:200]}."
            )
        # WikiExtractor's JSON, and the copies of Wikipedia made like it, keep some debris.
        if isinstance(record[field], str) and {"title", "url"} <= record.keys():
            paragraphs = html.unescape(record[field]).removeprefix(f"{record['title']}\n")
            return CorpusDocument(paragraphs, "extracted")
        record = record[field]
    if not isinstance(record, str | None):
        raise PsynormError(f"{place} is not text. Give strings, or objects with a text --field.")
    return CorpusDocument(record or "", "none")
