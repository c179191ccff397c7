"""A probability for a common character that an n-gram does not have as a word.

A word that the model lacks is spelt in pieces that it has. But a word model may know 昨天 and
晚 and never have met 昨 alone, so it cannot spell 昨晚. Such a character becomes a piece of its
own, and is scored as a word that occurred zero times in the corpus.
"""

import math
from functools import cache, cached_property

import numpy as np

from psynorm.lexicon.word_list import common_words
from psynorm.models.ngram.backend import Backend
from psynorm.models.ngram.vocabulary import LOG10_IMPOSSIBLE, NO_WORD, SPECIAL, UNK
from psynorm.text.languages import CHINESE
from psynorm.text.script import HAN, simplified, traditional

# There are about 10,000 common characters. Without this limit, a model of a tiny corpus would
# give them more than all of its probability between them.
_LOG10_HIGHEST = -4.0


class UnseenCharacters:
    def __init__(self, backend: Backend, converts_script: bool) -> None:
        self._backend, self._converts_script = backend, converts_script

    def is_common(self, character: str) -> bool:
        """True for a letter or digit in the model's own words or in ASCII, or an everyday hanzi.

        Any other character is more likely a slip, or a sign that the model does not fit the text.
        """
        if character in self._alphabet or character.isascii():
            return character.isalnum()
        if not (HAN.match(character) and self._has_hanzi):
            return False
        other_script = {simplified(character), traditional(character)}
        if not self._converts_script and other_script & self._alphabet:
            return False  # the model knows it, but in the script that the text is not in
        plain = simplified(character)
        return bool(plain.encode("gb2312", "ignore")) or plain in _hanzi_of_common_words()

    def log10(self, log10_unk: np.ndarray) -> np.ndarray:
        """Return an unseen character's log10 probability, given that of <unk> in its context.

        Kneser-Ney gives <unk> the probability of one word with a count of zero, so the value is
        usually that of <unk> itself. But some toolkits pool all rare words as <unk>, which makes
        it a likely word, and some have no <unk>. So we keep only the amount by which the context
        lowers <unk>, and apply it to the probability of the model's rarest word.
        """
        backoff = np.minimum(log10_unk - self._backend.log10_unigram(UNK), 0)
        return backoff + self._log10_rarest

    @cached_property
    def _log10_rarest(self) -> float:
        (unigrams,) = self._backend.distributions([[NO_WORD]])
        least = unigrams[unigrams > 10**LOG10_IMPOSSIBLE].min(initial=1)
        return min(math.log10(least), _LOG10_HIGHEST)

    @cached_property
    def _alphabet(self) -> frozenset[str]:
        return frozenset("".join(self._backend.vocabulary.words[len(SPECIAL) :]))

    @cached_property
    def _has_hanzi(self) -> bool:
        return any(map(HAN.match, self._alphabet))


@cache
def _hanzi_of_common_words() -> frozenset[str]:
    """GB2312 omits a few everyday characters, such as the 啰 of 啰嗦."""
    return frozenset("".join(common_words(CHINESE)))
