"""How two Chinese words are alike in sound and in shape, compared character by character.

Each test returns None where it has no answer, as when it depends on a reading that is not settled.
"""

from collections.abc import Callable, Iterable
from itertools import product

from psynorm.lexicon.hanzi import hanzi
from psynorm.lexicon.readings import Reading
from psynorm.lexicon.syllables import tone, toneless


def same_syllables(first: Reading, second: Reading) -> bool | None:
    """Whether two words have the same syllables, whatever their tones: mā and mǎ do."""
    return _agree(first, second, toneless)


def same_tones(first: Reading, second: Reading) -> bool | None:
    return _agree(first, second, tone)


def share_radicals(first: str, second: str) -> bool | None:
    """Whether each character in which two words differ has the same radical in both: 河, 海."""
    pairs = _differing(first, second)
    return None if pairs is None else all(hanzi(a).radical == hanzi(b).radical for a, b in pairs)


def share_components(first: str, second: str) -> bool | None:
    """Whether each character in which two words differ has a component in common: 清, 晴."""
    pairs = _differing(first, second)
    return None if pairs is None else all(_components(a) & _components(b) for a, b in pairs)


def shared_strokes(first: str, second: str) -> float:
    """How alike two words look, from 0 to 1: the mean share of strokes that are in common parts.

    清 has 11 strokes and 晴 has 12, of which 青 has 8. The larger character counts, giving 8 / 12.
    """
    if _differing(first, second) is None:
        return 0.0
    shares = [
        max((hanzi(part).strokes or 0 for part in _components(a) & _components(b)), default=0)
        / max(hanzi(a).strokes or 1, hanzi(b).strokes or 1)
        for a, b in zip(first, second, strict=True)
    ]
    return sum(shares) / len(shares)


def _agree(first: Reading, second: Reading, feature: Callable[[str], object]) -> bool | None:
    if not (first and second and all(first) and all(second)):
        return None
    if len(first) != len(second):
        return False
    # The answers that each pair of characters may give. 好 is hao whether it is hǎo or hào.
    answers = [
        {feature(a) == feature(b) for a, b in product(*pair)}
        for pair in zip(first, second, strict=True)
    ]
    if {False} in answers:
        return False
    return True if all(each == {True} for each in answers) else None


def _differing(first: str, second: str) -> Iterable[tuple[str, str]] | None:
    """Pair the characters that differ. None unless both words are hanzi, and equally many."""
    if not first or len(first) != len(second) or not all(hanzi(c).strokes for c in first + second):
        return None
    return [(a, b) for a, b in zip(first, second, strict=True) if a != b]


def _components(character: str) -> set[str]:
    """A character's largest parts and itself, since 青 is a part of 清."""
    return {character, *(hanzi(character).components or "")}
