"""What a paper must say about each model or word list behind its numbers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Card:
    name: str
    revision: str  # a hub commit, a content hash or a package version
    licence: str = "not stated"
    unit: str = ""  # the token unit of a model, the tag set of a tagger
    citation: str = ""
    details: str = ""  # anything else that affects the numbers, such as corpus size
