"""Find the stimuli that a question shows, from the question's text."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import regex

from psynorm.human.extents import Extent, shown_text
from psynorm.scoring.stimulus import Stimulus
from psynorm.sheets.reading.marks import CLOZE_BLANK
from psynorm.text.script import simplified

_TRAILING_DOTS = regex.compile(r"(?:\.{3,}|…+|。{3,})\s*$")


class TextIndex:
    """Looks up a text exactly; and failing that, without its punctuation, case and script.

    Two conditions may differ only by a comma, which is why the exact text is tried first.
    """

    def __init__(self) -> None:
        self._levels: list[tuple[Callable[[str], str], dict[str, dict[str, None]]]] = [
            (form, defaultdict(dict)) for form in (_exact, _without_final_stop, _letters)
        ]

    def add(self, asked: str, text: str) -> None:
        """Record that a question which reads `asked` stands for `text`."""
        for form, found in self._levels:
            found[form(asked)][text] = None

    def find(self, asked: str) -> list[str]:
        for form, found in self._levels:
            if (key := form(asked)) and key in found:
                return list(found[key])
        return []


class ItemFinder:
    """Maps a question to the text, context included, that `survey` would show for its stimuli."""

    def __init__(self, stimuli: Sequence[Stimulus], extents: Sequence[Extent]) -> None:
        self._indexes = []
        for with_context in (True, False):  # a survey made by hand may leave the context out
            for extent in extents:
                self._indexes.append(index := TextIndex())
                for each in stimuli:
                    if (with_context or each.context) and (text := shown_text(each, extent)):
                        index.add(text if with_context else text[len(each.context) :], text)

    def find(self, wordings: Iterable[str]) -> list[str]:
        """Try a question's wordings in turn. More than one result means that it is ambiguous."""
        for wording in wordings:
            for index in self._indexes:
                if found := index.find(wording) or index.find(before_blank(wording)):
                    return found
        return []


def before_blank(question: str) -> str:
    return _TRAILING_DOTS.sub("", CLOZE_BLANK.split(question)[0]).rstrip()


def _exact(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())


def _without_final_stop(text: str) -> str:
    return _exact(text).rstrip(".。")


def _letters(text: str) -> str:
    return simplified(regex.sub(r"[^\p{L}\p{N}\p{M}]+", "", _exact(text).casefold()))
