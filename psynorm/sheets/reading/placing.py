"""Find words in a sentence: a target, or the rows of a sheet that has one word a row."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import regex

from psynorm.text.script import UNSPACED, WORDLIKE
from psynorm.text.spans import Span, runs

_INSIDE_A_WORD = regex.compile(rf"(?<=[^\W{UNSPACED}\p{{Hangul}}])[^\W{UNSPACED}\p{{Hangul}}]")

_Group = list[Span]  # the places of some words that stand side by side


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


def occurrences(text: str, word: str) -> tuple[Span, ...]:
    """Find every place where `word` stands, in any case, but not "art" inside "party"."""
    found = regex.finditer(regex.escape(word), text, flags=regex.IGNORECASE, overlapped=True)
    return tuple(
        match.span()
        for match in found
        if not any(_is_inside_a_word(text, edge) for edge in match.span())
    )


def _is_inside_a_word(text: str, offset: int) -> bool:
    """True between two letters of a script that puts spaces between its words."""
    return _INSIDE_A_WORD.match(text, offset) is not None


def leaves_words_out(text: str, spans: Iterable[Span]) -> bool:
    """True if the text has letters or digits outside the spans."""
    held = sum(len(WORDLIKE.findall(text, *span)) for span in spans)
    return held < len(WORDLIKE.findall(text))


def _comparable(text: str) -> str:
    """Put the text in one case and one width, without changing its length."""
    return text.lower() if text.isascii() else "".join(map(_comparable_character, text))


@cache
def _comparable_character(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character).lower()
    return {"’": "'", "。": "."}.get(plain, plain) if len(plain) == 1 else character


def _only_placement(text: str, groups: list[list[str]]) -> list[Span] | None:
    """Place the groups of words in order, if there is only one way to do so.

    There is only one if placing them all as early as possible and as late as possible agree.
    """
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


def _places(text: str, words: Sequence[str]) -> Iterator[_Group]:
    """Find each place where the words stand side by side, ignoring spaces and punctuation."""
    start = -1
    while (start := text.find(words[0], start + 1)) >= 0:
        group = [(start, start + len(words[0]))]
        for word in words[1:]:
            letter = WORDLIKE.search(text, group[-1][1])
            found = text.find(word, group[-1][1], letter.start() + len(word) if letter else None)
            if found < 0:
                break
            group.append((found, found + len(word)))
        else:
            if not (_is_inside_a_word(text, start) or _is_inside_a_word(text, group[-1][1])):
                yield group


def _by_counting(text: str, words: Sequence[str], positions: Sequence[float]) -> list[Span] | None:
    """Treat each position as a count of the words between spaces.

    The count may start from 0 or from 1, and exactly one of those must fit.
    """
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
