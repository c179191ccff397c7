"""Find a Chinese word that a target cuts in two, as 【西红】柿 cuts 西红柿 'tomato'.

This goes by word frequencies and not by the segmenter, so that `check` can warn without a model.
"""

import regex

from psynorm.lexicon.frequency import word_shares
from psynorm.lexicon.stopwords import stop_word_test
from psynorm.text.languages import CHINESE
from psynorm.text.script import simplified
from psynorm.text.spans import Span

_BETWEEN_HANZI = regex.compile(r"(?<=\p{Han})\p{Han}")
_STARTS_WITH_NUMERAL = regex.compile("[〇零一二两三四五六七八九十半几第这那哪每]")
_LONGEST_WORD = 4
_REACH = 6  # characters on each side of a mark that can bear on the word there
_RARE = 1e-7  # Zipf 2. Rarer entries are mostly phrases and slips.
_UNATTESTED = 1e-9


def divided_word(text: str, target: Span) -> str | None:
    """Return the common word that an edge of the target falls inside, if there is one."""
    for edge in target:
        if _BETWEEN_HANZI.match(text, edge):
            first = max(0, edge - _REACH)
            near, cut = simplified(text[first : edge + _REACH]), edge - first
            crossing = _words_across(near, cut)
            # Most marks cross no word at all, and so need no segmenting.
            for start, end in crossing and crossing.intersection(_likeliest_words(near)):
                return text[first + start : first + end]
    return None


def _words_across(text: str, cut: int) -> set[Span]:
    """Find the common words that have characters on both sides of `cut`."""
    shares = word_shares(CHINESE)
    return {
        (start, end)
        for start in range(max(0, cut + 1 - _LONGEST_WORD), cut)
        for end in range(cut + 1, min(len(text), start + _LONGEST_WORD) + 1)
        if text[start:end] in shares
        and _is_one_word(text[start:cut], text[cut:end])
        # After a numeral, one character is a classifier, as in 一本【书】.
        and not (cut == start + 1 and _STARTS_WITH_NUMERAL.match(text[start - 1 : start]))
    }


def _likeliest_words(text: str) -> list[Span]:
    """Cut the text so that the product of its words' frequencies is largest."""
    shares = word_shares(CHINESE)
    best: list[tuple[float, list[Span]]] = [(1.0, [])]  # best[n] cuts text[:n]
    for end in range(1, len(text) + 1):
        probability, start = max(
            (best[start][0] * shares.get(text[start:end], _UNATTESTED ** (end - start)), start)
            for start in range(max(0, end - _LONGEST_WORD), end)
        )
        best.append((probability, [*best[start][1], (start, end)]))
    return best[-1][1]


def _is_one_word(left: str, right: str) -> bool:
    """Tell a word from a phrase that wordfreq also lists, such as 弹钢琴 'play the piano'."""
    whole, *halves = (word_shares(CHINESE).get(part, 0) for part in (left + right, left, right))
    if whole < _RARE or _STARTS_WITH_NUMERAL.match(left):
        return False
    if whole > min(halves):
        return True  # one half is rarely found alone
    return len(left + right) == 2 and not any(map(stop_word_test(CHINESE), (left, right)))
