"""What a paper must say about each model or word list behind its numbers.

A reference is its entry in an APA reference list, with *stars* around what is set in italics.
Each is written beside the measure, model or test that it credits.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_AUTHORS_AND_YEAR = re.compile(r"(.+?) \((\d{4}[a-z]?|n\.d\.)\)")
_SURNAME = re.compile(r"(?:^|, )(?:& )?([^,]+), \w\.(?:[ -]\w\.)*")


@dataclass(frozen=True)
class Card:
    name: str
    revision: str  # a hub commit, a content hash or a package version
    licence: str = "not stated"
    unit: str = ""  # the token unit of a model, the tag set of a tagger
    citation: str = ""  # a credit that has no entry in a reference list, such as a corpus's authors
    details: str = ""  # anything else that affects the numbers, such as corpus size
    references: Sequence[str] = ()


def cited(reference: str) -> str:
    """Shorten a reference to the form that the text of a paper uses.

    >>> cited("Cai, Q., & Brysbaert, M. (2010). SUBTLEX-CH. *PLoS ONE*, *5*(6), e10729.")
    'Cai & Brysbaert, 2010'
    """
    found = _AUTHORS_AND_YEAR.match(reference)
    if not found:
        return reference
    authors, year = found.groups()
    surnames = _SURNAME.findall(authors) or [authors.removesuffix(".")]
    names = f"{surnames[0]} et al." if len(surnames) > 2 else " & ".join(surnames)
    return f"{names}, {year}"
