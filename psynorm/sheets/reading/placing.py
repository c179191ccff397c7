"""Find the words of a sentence's rows in its full text, where the rows may leave words out."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import regex

from psynorm.text.script import UNSPACED
from psynorm.text.spans import Span, runs

_INSIDE_A_WORD = regex.compile(rf"(?<=[^\W{UNSPACED}\p{{Hangul}}])[^\W{UNSPACED}\p{{Hangul}}]")
_LETTER = regex.compile(r"[\p{L}\p{N}]")

Group = list[Span]  # the places of some words that stand side by side


def place_words(text: str, words: Sequence[str], positions: Sequence[float]) -> list[Span] | None:
    """The span of each word in `text`. None unless there is exactly one way to place them.

    The words keep their order, and those with consecutive positions stand side by side. For
    example, "the" at position 4 and "dog" at 5 are the second "the" of "The cat saw the dog."
    Without `positions`, only the order counts.
    """
    text, words = _comparable(text), [_comparable(word) for word in words]
    groups: list[list[str]] = []
    for at, word in enumerate(words):
        if at and positions and positions[at] == positions[at - 1] + 1:
            groups[-1].append(word)
        else:
            groups.append([word])
    return (
        _only_placement(text, groups)
        or _by_counting(text, words, positions)
        # The rows may have been numbered after some words were dropped.
        or _only_placement(text, [[word] for word in words])
    )


def is_inside_a_word(text: str, offset: int) -> bool:
    """True between two letters of a script that puts spaces between its words."""
    return _INSIDE_A_WORD.match(text, offset) is not None


def leaves_words_out(text: str, spans: Iterable[Span]) -> bool:
    held = sum(len(_LETTER.findall(text, *span)) for span in spans)
    return held < len(_LETTER.findall(text))


def _comparable(text: str) -> str:
    """The text in one case and one width, at the same length."""
    return text.lower() if text.isascii() else "".join(map(_comparable_character, text))


@cache
def _comparable_character(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character).lower()
    return {"’": "'", "。": "."}.get(plain, plain) if len(plain) == 1 else character


def _only_placement(text: str, groups: list[list[str]]) -> list[Span] | None:
    """There is one way if packing the words to the left and to the right gives the same."""
    places = {words: list(_places(text, words)) for words in set(map(tuple, groups))}
    leftmost: list[Span] = []
    for words in groups:
        after = leftmost[-1][1] if leftmost else 0
        group = next((each for each in places[tuple(words)] if each[0][0] >= after), None)
        if group is None:
            return None
        leftmost += group
    rightmost: list[Span] = []
    for words in reversed(groups):
        before = rightmost[-1][0] if rightmost else len(text)
        group = next(each for each in reversed(places[tuple(words)]) if each[-1][1] <= before)
        rightmost += reversed(group)
    return leftmost if leftmost == rightmost[::-1] else None


def _places(text: str, words: Sequence[str]) -> Iterator[Group]:
    """Everywhere that the words stand in a row, with only spaces and punctuation between them."""
    start = -1
    while (start := text.find(words[0], start + 1)) >= 0:
        group = [(start, start + len(words[0]))]
        for word in words[1:]:
            letter = _LETTER.search(text, group[-1][1])
            found = text.find(word, group[-1][1], letter.start() + len(word) if letter else None)
            if found < 0:
                break
            group.append((found, found + len(word)))
        else:
            if not (is_inside_a_word(text, start) or is_inside_a_word(text, group[-1][1])):
                yield group


def _by_counting(text: str, words: Sequence[str], positions: Sequence[float]) -> list[Span] | None:
    """Take the positions to count the words between spaces, from 0 or from 1, if only one fits."""
    spaced = dict(enumerate(runs(text, 0, len(text))))
    fitting = []
    for first in (0, 1) if positions else ():
        spans = []
        for word, position in zip(words, positions, strict=True):
            start, end = spaced.get(position - first, (0, 0))  # type: ignore[call-overload]
            for group in list(_places(text[start:end], [word]))[:1]:
                spans.append((start + group[0][0], start + group[0][1]))
        if len(spans) == len(words):
            fitting.append(spans)
    return fitting[0] if len(fitting) == 1 else None
