"""Wording for a paper or for participants, in each language that psynorm writes."""

from collections.abc import Iterable
from typing import NamedTuple


class Phrase(NamedTuple):
    """The same words in English and in Chinese. They may hold `{names}` for `str.format`.

    >>> Phrase("Table {n}", "表{n}").of("zh").format(n=1)
    '表1'
    """

    en: str
    zh: str

    def of(self, language: str) -> str:
        return getattr(self, language)


WRITING_LANGUAGES = Phrase._fields
SENTENCE_GAP = Phrase(" ", "")
SEMICOLON = Phrase("; ", "；")
LIST_COMMA = Phrase(", ", "、")
_AND = Phrase(" and ", "和")


def in_a_list(names: Iterable[str], language: str) -> str:
    """Join names as a sentence would: "A, B and C", or "A、B和C"."""
    *others, last = names
    return _AND.of(language).join(filter(None, [LIST_COMMA.of(language).join(others), last]))
