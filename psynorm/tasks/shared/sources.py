"""Tell a sentence from the name of a file, where a function takes either."""

import os
from typing import Any

import regex

from psynorm import sheets

_FILE_NAME = regex.compile(
    r"""\S+\.[A-Za-z]{2,7}                   # items.xslx
      | .*\w\.(?i:xl|xs|cs|ts|tx|od|doc|js)[A-Za-z]{0,3}   # my items.xslx
      | [\w.~:-]*(?:[/\\][\w.-]*[\w-])+/?(?<=^[[:ascii:]]*)  # data/items""",
    regex.VERBOSE,
)


def is_text(source: Any) -> bool:
    """False for a misspelt file name too, which must be refused and not scored as a sentence."""
    if not isinstance(source, str) or os.path.exists(source):  # noqa: PTH110 (takes any string)
        return False
    suffix = os.path.splitext(source)[1].lower()  # noqa: PTH122
    return suffix not in sheets.READABLE and not _FILE_NAME.fullmatch(source)


def with_text_listed(source: Any) -> Any:
    """One sentence becomes a list of one. Any other source is returned as it is."""
    return [source] if is_text(source) else source
