"""Number the labels of a scale that has only words, such as "Very unnatural" or 比较合理.

A label is a degree word and an adjective or its opposite. An export shows only the labels that
someone chose, so they are numbered only if they make a whole scale.
"""

from collections.abc import Collection
from typing import NamedTuple

import regex

from psynorm.text.script import simplified

_DEGREES = {
    word: strength
    for strength, words in enumerate(
        (
            "slightly|a little|a bit|有点|有点儿|有些|稍微|略微|稍|略|太|大|怎么",  # as in 不太合理
            "somewhat|基本",
            "moderately|fairly|rather|quite|mostly|比较|较|较为",
            "",
            "很",
            "very|strongly|highly|非常|十分|特别",
            "extremely|completely|totally|entirely|perfectly|absolutely|完全|极其|极|极为|极度",
        ),
        1,
    )
    for word in words.split("|")
}
_STRONG = _DEGREES["很"]
_ADJECTIVES = (
    "plausible|natural|acceptable|likely|grammatical|familiar|predictable|expected|sensible"
    "|reasonable|possible|probable|appropriate|meaningful|clear|agree|good"
    "|合理|自然|通顺|流畅|可以?接受|能接受|接受|可能|熟悉|同意|赞同|符合|合适|恰当|常见|可信|好"
)
_OPPOSITES = {"bad": "good", "poor": "good", "差": "好", "陌生": "熟悉", "反对": "同意"}
_ANY_DEGREE = "|".join(sorted(_DEGREES, key=len, reverse=True))
_LABEL = regex.compile(
    rf"(?P<degree>{_ANY_DEGREE}) ?(?P<negated>not |un|im|in|dis|不|无法)?"
    rf"(?P<adjective>{_ADJECTIVES}|{'|'.join(_OPPOSITES)})"
    rf"|(?P<negated>不)(?P<degree>太|大|怎么)(?P<adjective>{_ADJECTIVES})"
    rf"|(?P<negated>not) at (?P<degree>all) (?P<adjective>{_ADJECTIVES})"
)
_MIDDLE = regex.compile(
    r"neutral|neither .+ nor .+|undecided|unsure|not sure|average"
    r"|一般|中立|中等|中性|不确定|说不[清准]|不好说|难以判断|既不.+也不.+"
)
_LETTER = regex.compile(r"^[a-k][.、)] ?")  # as in "A. 非常不合理"
_USUAL_LENGTHS = (5, 7, 9, 10, 11)
_ENOUGH_TO_MISS_THE_MIDDLE = 50  # among so many ratings, someone would have chosen a middle point


class Label(NamedTuple):
    strength: int  # negative on the low side of the scale, and 0 in its middle
    adjective: str = ""


def read_label(text: str) -> Label | None:
    """Read a label in lower case. "very unnatural" gives Label(-6, "natural")."""
    text = simplified(_LETTER.sub("", text))
    if _MIDDLE.fullmatch(text):
        return Label(0)
    if not (found := _LABEL.fullmatch(text)):
        return None
    adjective = found["adjective"]
    is_low = bool(found["negated"]) != (adjective in _OPPOSITES)
    strength = _DEGREES.get(found["degree"], _DEGREES["completely"])
    adjective = regex.sub(r".+(?=接受)", "", _OPPOSITES.get(adjective, adjective))
    return Label(-strength if is_low else strength, adjective)


def numbered(texts: Collection[str], numbers: Collection[float], ratings: int) -> dict[str, int]:
    """Number the labels from 1, lowest first. Return nothing if their scale is not certain.

    `numbers` are the other answers that were given, and `ratings` counts all the answers.
    """
    labels = {text: label for text in texts if (label := read_label(text))}
    strengths = sorted({label.strength for label in labels.values()})
    adjectives = {label.adjective for label in labels.values()} - {""}
    if len(strengths) < len(texts) or len(adjectives) != 1:
        return {}
    places = _among_numbers(strengths, numbers) if numbers else _of_words(strengths, ratings)
    return {text: places[label.strength] for text, label in labels.items()} if places else {}


def _among_numbers(strengths: list[int], numbers: Collection[float]) -> dict[int, int]:
    """For a scale such as 很不合理, 2, 3, 4, 很合理, in which only the ends have labels."""
    top = len(set(numbers)) + 2
    is_whole = top in _USUAL_LENGTHS and set(numbers) == set(range(2, top))
    if is_whole and len(strengths) == 2 and strengths[0] < 0 < strengths[1]:
        return {strengths[0]: 1, strengths[1]: top}
    return {}


def _of_words(strengths: list[int], ratings: int) -> dict[int, int]:
    low, high = {-each for each in strengths if each < 0}, {each for each in strengths if each > 0}
    if low < high or high < low:  # a label that nobody chose mirrors one on the other side
        low = high = low | high
    has_both_ends = min(max(low, default=0), max(high, default=0)) >= _STRONG
    is_middle_known = 0 in strengths or ratings >= _ENOUGH_TO_MISS_THE_MIDDLE
    if not (len(low) == len(high) >= 2 and has_both_ends and is_middle_known):
        return {}
    points = sorted({*strengths, *high, *(-each for each in low)})
    return {strength: place for place, strength in enumerate(points, 1)}
