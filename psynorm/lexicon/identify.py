"""Tell which language some words are in, from how common they are in each of wordfreq's lists."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cache

import regex

from psynorm.lexicon.frequency import word_shares, wordfreq_covers
from psynorm.text.languages import Language, language_for

# All values here are Zipf values. Every list reaches down to 3, so rarer words all count as 3. A
# non-word is then no evidence for any language.
_FLOOR = 3.0
_USUAL = 5.2  # running text averages more than this in its own language, unless that inflects much
_LEAD_PER_WORD = 0.6  # close relatives, such as Danish and Norwegian, may differ by less
_LEAD_IN_ALL = 6.0  # a borrowed phrase or a name gives less
_COMMON_BANDS = 500  # down to Zipf 4, as wordfreq stores 100 bands for each step below Zipf 9
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:'\p{L}{1,2}\b)?")


def likelier_language(texts: Iterable[str], language: Language) -> Language | None:
    """Return the language that the texts are clearly in, if it is not `language`."""
    if not (language.spaced and wordfreq_covers(language)):
        return None
    words = Counter(word for text in texts for word in _WORD.findall(language.fold(text)))
    count = words.total()
    own = _total_zipf(words, word_shares(language))
    if own >= _USUAL * count or count < 3:
        return None  # the usual case, in which no other list is loaded
    totals = {other: _total_zipf(words, shares) for other, shares in _common_words().items()}
    best = max(totals, key=totals.__getitem__)
    lead = totals[best] - own
    return best if lead >= max(_LEAD_PER_WORD * count, _LEAD_IN_ALL) else None


def _total_zipf(words: Counter[str], shares: dict[str, float]) -> float:
    floor = 10 ** (_FLOOR - 9)
    return sum(n * (math.log10(max(shares.get(word, 0), floor)) + 9) for word, n in words.items())


@cache
def _common_words() -> dict[Language, dict[str, float]]:
    """Load the commonest words of each language that has spaces. Whole lists would take 200 MB."""
    import wordfreq

    found = {}
    for code, path in wordfreq.available_languages("small").items():
        if (language := language_for(code)).spaced:
            bands = enumerate(wordfreq.read_cBpack(path)[:_COMMON_BANDS])
            found[language] = {word: 10 ** (-n / 100) for n, band in bands for word in band}
    return found
