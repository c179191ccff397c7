"""Tell a sentence from the name of a file, where a function takes either."""

import os
from collections.abc import Iterable
from typing import Any

import regex

from psynorm.core.files import PathLike

# A file, one sentence, or anything that holds sentences: a list, a Series or a DataFrame.
Stimuli = PathLike | Iterable[Any]

_FILE_NAME = regex.compile(
    r"""\S+\.[A-Za-z]{2,7}                   # items.xslx
      | .*\w\.(?i:xl|xs|cs|ts|tx|od|doc|js)[A-Za-z]{0,3}   # my items.xslx
      | [\w.~:-]*(?:[/\\][\w.-]*[\w-])+/?(?<=^[[:ascii:]]*)  # data/items""",
    regex.VERBOSE,
)


def is_text(source: Any) -> bool:
    """Whether `source` is a sentence. A misspelt file name is not: it must be refused as a file."""
    from psynorm import sheets  # here, because --help imports this module

    if not isinstance(source, str) or os.path.exists(source):  # noqa: PTH110 (takes any string)
        return False
    suffix = os.path.splitext(source)[1].lower()  # noqa: PTH122
    return suffix not in sheets.READABLE and not _FILE_NAME.fullmatch(source)


def with_text_listed(source: Any) -> Any:
    """One sentence becomes a list of one. Any other source is returned as it is."""
    return [source] if is_text(source) else source
