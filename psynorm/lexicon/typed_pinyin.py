"""Read pinyin as people type it: yín háng, yínháng, yin2 hang2 or YIN2HANG2."""

import re
from collections.abc import Iterator
from functools import cache

from psynorm.core.errors import PsynormError
from psynorm.lexicon.readings import character_readings, dictionary_syllables
from psynorm.lexicon.syllables import NEUTRAL, plain_letters, tone, toneless, with_tone

_LONGEST_SYLLABLE = len("zhuang1")
_MOST_SYLLABLES = 8  # in a word


def read_pinyin_of(typed: str, hanzi: str, place: str) -> list[str | None]:
    """Read a syllable for each hanzi. Candidates such as zhī/zhǐ settle nothing, and give None."""
    # An unsettled character stands in as a syllable that is taken out again below.
    pieces = _pieces(typed)
    ways = list(_divisions(["?" if "/" in piece else piece for piece in pieces], len(hanzi)))
    if len(ways) > 1:  # dàngàn may be dàn gàn or dàng àn
        ways = [way for way in ways if all(map(_has_syllable, hanzi, way))]
    if len(ways) != 1 or not hanzi:
        raise PsynormError(
            f"{place}: cannot read {typed!r} as the pinyin of {hanzi or 'a word with no hanzi'}. "
            "Give one syllable for each hanzi, with spaces between, as in yī zhī or yi1 zhi1."
        )
    syllables: list[str | None] = []
    for character, piece in zip(hanzi, ways[0], strict=True):
        known = character_readings(character)
        # Among syllables with tones, one without is neutral. Alone, its tone may be forgotten.
        if piece.isalpha() and piece not in known and not any(map(_has_tone, ways[0])):
            raise PsynormError(
                f"{place}: {typed!r} has no tone. Write it as in zhī or zhi1, and end a neutral "
                "syllable with 5."
            )
        syllables.append(None if piece == "?" else _as_syllable(piece))
    return syllables


def read_pinyin(typed: str, option: str) -> tuple[list[str], bool]:
    """Read pinyin as the fewest syllables that spell it, and say whether any has a tone."""
    pieces = _pieces(typed)
    ways = (way for count in range(1, _MOST_SYLLABLES + 1) for way in _divisions(pieces, count))
    way = next(ways, None)
    if way is None or "?" in way:
        raise PsynormError(
            f"{option} cannot be {typed!r}. Give a word in hanzi, or its pinyin, such as quán lì."
        )
    return [_as_syllable(piece) or piece for piece in way], any(map(_has_tone, way))


def _pieces(typed: str) -> list[str]:
    return re.findall(r"[^\s'’,-]+", plain_letters(typed))


def _divisions(pieces: list[str], count: int) -> Iterator[list[str]]:
    """Yield each way of dividing the pieces into `count` syllables."""
    if not pieces or not count:
        yield from [[]] if not pieces and not count else []
        return
    first, *others = pieces
    for end in range(1, min(len(first), _LONGEST_SYLLABLE) + 1):
        if first == "?" or _as_syllable(first[:end]):
            rest = [first[end:], *others] if first[end:] else others
            yield from ([first[:end], *way] for way in _divisions(rest, count - 1))


def _as_syllable(typed: str) -> str | None:
    """Turn zhi1 or zhī into zhī. Return None for anything that is not one syllable of Mandarin."""
    letters, number = toneless(typed), tone(typed)
    if typed[-1] in "012345" and number == NEUTRAL:
        letters, number = letters[:-1], int(typed[-1]) or NEUTRAL
    return with_tone(letters, number) if letters in _toneless_syllables() else None


def _has_tone(typed: str) -> bool:
    return typed[-1].isdigit() or tone(typed) != NEUTRAL


def _has_syllable(character: str, typed: str) -> bool:
    return toneless(_as_syllable(typed) or "") in map(toneless, character_readings(character))


@cache
def _toneless_syllables() -> set[str]:
    return set(map(toneless, dictionary_syllables()))
