"""How a sheet is laid out: the layout options, tidied and checked."""

import codecs
import re
from dataclasses import dataclass, fields
from typing import Any

from psynorm.core.errors import PsynormError, require_choice
from psynorm.core.layout_options import LayoutOptions
from psynorm.core.options import flag
from psynorm.core.tables import label_columns

NONE = "none"  # turns off something that would otherwise be found automatically
TARGET_STYLES = ("bold", "italic", "underline", "color")

_LISTS = (
    "regions",
    "wide",
    "fill",
    "sentence_id",
    "target_position",
    "target_marks",
    "item",
    "by",
    "pair",
    "also",
)
_TEXTS = ("sheet", "text", "context", "frame", "word", "word_order", "target", "marks")
_DELIMITERS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}
_EXCLUSIVE = (
    ("text", "regions", "wide", "frame"),
    ("regions", "wide", "frame", "word"),
    ("target", "target_region", "target_position", "target_style"),
)
_NEEDS = {
    "frame": "fill",
    "fill": "frame",
    "word": "sentence_id",
    "sentence_id": "word",
    "word_order": "word",
    "occurrence": "target",
}


@dataclass(frozen=True, kw_only=True)
class Layout(LayoutOptions):
    """The layout options, with each list as a tuple. What is left out is found from the sheet."""

    sheet: str | None = None  # a number is kept as text

    def __post_init__(self) -> None:
        for name, value in self._normalized().items():
            object.__setattr__(self, name, value)
        super().__post_init__()
        self._check_values()
        self._check_combinations()

    @property
    def label_columns(self) -> list[str]:
        """The item and condition columns, once each, of a layout that has been filled in."""
        return label_columns(self.settings())

    @property
    def parts_are_cells(self) -> bool:
        """True where a sentence is joined from several cells, each a region or a word."""
        return bool(self.regions or (self.word and not self.text))

    def settings(self) -> dict[str, Any]:
        """The options that are set, as TOML and JSON can hold them."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        values["item"] = self.item[0] if len(self.item) == 1 else self.item
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in values.items()
            if value not in (None, (), False)
        }

    def as_options(self) -> str:
        """The options that are set, as they would be typed after a command in any shell."""
        return as_options(self.settings())

    def _normalized(self) -> dict[str, Any]:
        values: dict[str, Any] = {name: as_list(getattr(self, name)) for name in _LISTS}
        for name in _TEXTS:
            value = getattr(self, name)
            if isinstance(value, list | tuple):
                raise PsynormError(f"{flag(name)} takes one value, not {value!r}.")
            values[name] = None if value is None else str(value)
        values["marks"] = {" ": "space", "auto": None}.get(values["marks"], values["marks"])
        strip = [self.strip] if isinstance(self.strip, str) else self.strip or ()
        values["strip"] = tuple(str(text) for text in strip if text)
        values["header"] = _header(self.header)
        values["delimiter"] = _DELIMITERS.get(str(self.delimiter), self.delimiter)
        values["target_style"] = "color" if self.target_style == "colour" else self.target_style
        return values

    def _check_values(self) -> None:
        if self.target_style is not None:
            require_choice("--target-style", self.target_style, TARGET_STYLES)
        if self.encoding is not None and not _is_text_encoding(self.encoding):
            raise PsynormError(
                f"--encoding cannot be {self.encoding!r}. Use a name such as utf-8, gbk or big5."
            )
        if self.delimiter not in (None, NONE) and not re.fullmatch(
            r'[^"\r\n]', str(self.delimiter)
        ):
            raise PsynormError(
                f"--delimiter cannot be {self.delimiter!r}. Use one character, tab or none."
            )
        if self.marks not in (None, NONE, "space") and not re.fullmatch(
            r"[\W_]+", self.marks or ""
        ):
            raise PsynormError(
                f"--marks cannot be {self.marks!r}. Use auto, none, space or a symbol such as /."
            )
        if len(self.target_marks) not in (0, 2) and self.target_marks != (NONE,):
            raise PsynormError("--target-marks takes an opening and a closing mark, such as '<,>'.")
        if str(self.target_region) == "0":
            raise PsynormError("--target-region counts from 1, or back from -1 for the last.")

    def _check_combinations(self) -> None:
        given = self.settings()
        for group in _EXCLUSIVE:
            if len(clash := [flag(name) for name in group if name in given]) > 1:
                raise PsynormError(f"{' and '.join(clash)} cannot be used together. Choose one.")
        for name, needed in _NEEDS.items():
            if name in given and needed not in given and not (name == "word" and self.text):
                raise PsynormError(f"{flag(name)} needs {flag(needed)} as well.")


def as_options(settings: dict[str, Any]) -> str:
    words = []
    for name, value in settings.items():
        if value is True:
            words.append(flag(name))
            continue
        listed = [",".join(value)] if isinstance(value, list) else [str(value)]
        for text in value if name == "strip" else listed:
            text = "tab" if text == "\t" else text
            words += [flag(name), text if re.fullmatch(r"[\w:./-]+", text) else f'"{text}"']
    return " ".join(words)


def as_list(value: object) -> tuple[str, ...]:
    if value is None:
        return ()
    if not isinstance(value, str) and hasattr(value, "__iter__"):
        return tuple(str(part) for part in value)
    return tuple(part.strip() for part in re.split("[,，]", str(value)) if part.strip())


def _header(value: int | str | None) -> int | str | None:
    if value is None:
        return None
    if str(value).lower() == NONE:
        return NONE
    rows = re.fullmatch(r"([1-9]\d*)(?:[-,:](\d+))?", str(value))
    if rows and rows[2] is None:
        return int(rows[1])
    if rows and 0 < int(rows[2]) - int(rows[1]) < 3:
        return f"{rows[1]}-{rows[2]}"
    raise PsynormError(
        f"--header cannot be {value!r}. Use a row number from 1, two rows such as 2-3, or none."
    )


def _is_text_encoding(name: str) -> bool:
    try:
        return isinstance(codecs.decode(b"", name), str)
    except (LookupError, TypeError, ValueError):
        return False
