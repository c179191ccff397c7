"""Files that we do not read. Each is refused by name, and never scored as lines of text."""

import re
from collections.abc import Collection
from pathlib import Path

from psynorm.core.errors import PsynormError

_BY_START = {
    b"%PDF": "a PDF file",
    b"{\\rtf": "an RTF file",
    b"\x1f\x8b": "compressed (gzip, or R's rds or RData)",
    b"BZh9": "compressed (bzip2)",
    b"\xfd7zXZ": "compressed (xz)",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!\x1a": "a RAR archive",
    b"$FL2": "an SPSS file",
    b"$FL3": "an SPSS file",
    b"<stata_dta>": "a Stata file",
    b"MATLAB 5.0 MAT": "a MATLAB file",
    b"MATLAB 7.3 MAT": "a MATLAB file",
    b"ARROW1": "a Feather file",
    b"SQLite format 3": "an SQLite database",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
_BY_ZIP_PART = {
    "word/document.xml": "a Word file",
    "ppt/presentation.xml": "a PowerPoint file",
    "Index/Document.iwa": "an Apple Numbers or Pages file",
}
_BY_OLE_STREAM = {"WordDocument": "a Word file", "PowerPoint Document": "a PowerPoint file"}
_BY_MIME_TYPE = {
    b"opendocument.text": "an OpenDocument text file",
    b"opendocument.presentation": "an OpenDocument presentation",
}
# Such as [["good", 1], "DashedSentence", {s: "It rose."}]
_IBEX_ITEM = r"""^[ \t]*\[\s*(?:\[[^]\n]*\]|"[^"\n]*")\s*,\s*"[A-Z]\w+"\s*,\s*\{\s*\w+\s*:"""
_BY_TEXT = {
    r"^[ \t]*(?:var|let|const)\s+(?:items|shuffleSequence)\s*=": "an Ibex script",
    _IBEX_ITEM: "an Ibex script",
    r"^[ \t]*(?:PennController[.(]|newTrial\()": "a PCIbex script",
    r"\A\s*<(?i:!doctype|html|\?xml|table)": "a web page or XML",
    r'\A\s*\{\s*"cells"\s*:\s*\[\s*\{': "a Jupyter notebook",
    r"^\\(?:documentclass|begin\{)": "a LaTeX file",
    r"^%BeginHeader": "an EyeTrack script",
    r"^\*\*\* Header Start \*\*\*": "an E-Prime log",
    r'\AFile type = "ooTextFile': "a Praat file",
}
_BY_SUFFIX = {
    ".js": "a JavaScript file",
    ".py": "a Python script",
    ".r": "an R script",
    ".rmd": "an R Markdown file",
    ".tex": "a LaTeX file",
    ".osexp": "an OpenSesame experiment",
    ".conllu": "a CoNLL-U treebank",
    ".yaml": "a YAML file",
    ".yml": "a YAML file",
    ".toml": "a settings file (for --config)",
}
_CHARACTERS_SEEN = 50_000


def refuse_binary(path: Path, data: bytes) -> None:
    _refuse(path, [kind for start, kind in _BY_START.items() if data.startswith(start)])


def refuse_zip(path: Path, data: bytes, parts: Collection[str]) -> None:
    """Word, Excel and LibreOffice all save zip archives, which differ in their parts."""
    kinds = [kind for part, kind in _BY_ZIP_PART.items() if part in parts]
    kinds += [kind for mime_type, kind in _BY_MIME_TYPE.items() if mime_type in data[:200]]
    is_workbook = "content.xml" in parts or any(part.startswith("xl/") for part in parts)
    _refuse(path, kinds if kinds or is_workbook else ["a zip archive"])


def refuse_ole(path: Path, data: bytes) -> None:
    """The container of Office before 2007. A workbook may have a Word object inside it."""
    if "Workbook\0".encode("utf-16-le") not in data:
        streams = _BY_OLE_STREAM.items()
        _refuse(path, [kind for name, kind in streams if name.encode("utf-16-le") in data])


def refuse_text(path: Path, text: str) -> None:
    start = text[:_CHARACTERS_SEEN].replace("\r", "\n")
    kinds = [kind for sign, kind in _BY_TEXT.items() if re.search(sign, start, re.MULTILINE)]
    _refuse(path, kinds + [kind for end, kind in _BY_SUFFIX.items() if path.suffix.lower() == end])


def _refuse(path: Path, kinds: list[str]) -> None:
    if kinds:
        raise PsynormError(
            f"{path.name} is {kinds[0]}, not a table. Put the items in a spreadsheet, and save "
            "it as xlsx or CSV."
        )
