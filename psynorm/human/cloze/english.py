"""English answers: articles, inflection and typing slips."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from psynorm.human.cloze.rules import Rules
from psynorm.lexicon.frequency import word_shares
from psynorm.text.languages import Language

_ARTICLE = regex.compile(r"^(?:an?|the) ")
_SHORT_SYLLABLE = regex.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")  # hop, which gives hopped

# Frequencies are on the Zipf scale, where 3 is once in a million words. The frequency list was made
# from the web, so it also holds common misspellings: "recieve" has 2.9.
_NOT_A_WORD = 2.0
_PERHAPS_A_WORD = 3.0
_COMMON_WORD = 4.0
_FAR_COMMONER = 1.5
_FAR_LIKELIER = 5  # times as many people gave it
_LONG_WORD = 7  # letters; few real words of this length are one slip away from another
_SHORTEST_SLIP = 4

# Each entry is a word and its irregular forms. Forms that are also other words (left, saw, rose,
# ground, leaves) are not listed.
_IRREGULAR_FORMS = """
    child children, man men, woman women, foot feet, tooth teeth, mouse mice, goose geese, ox oxen,
    knife knives, wife wives, wolf wolves, shelf shelves, loaf loaves, thief thieves, calf calves,
    half halves, scarf scarves, hoof hooves, elf elves, cactus cacti, begin began begun, bend bent,
    bite bitten, bleed bled, blow blew blown, break broken, bring brought, build built, burn burnt,
    buy bought, catch caught, choose chose chosen, come came, dig dug, draw drew drawn, drink drank,
    drive drove driven, eat ate eaten, fall fell fallen, feed fed, fight fought, find found,
    flee fled, fly flew flown, forget forgot forgotten, freeze froze frozen, get got gotten,
    give gave given, go goes going went gone, grow grew grown, hang hung, hear heard,
    hide hid hidden, hold held, keep kept, know knew known, lend lent, lose lost, make made,
    meet met, pay paid, ride rode ridden, ring rang, rise risen, run ran, say said, see seen,
    sell sold, send sent, shake shook shaken, sing sang sung, sink sank sunk, sit sat, sleep slept,
    speak spoke spoken, spend spent, spin spun, stand stood, steal stole stolen, sting stung,
    sweep swept, swim swam swum, take took taken, teach taught, tear tore torn, tell told,
    throw threw thrown, wake woke woken, wear wore worn, weep wept, win won, write wrote written,
    die dying, lie lying, tie tying
"""
_IRREGULAR = {
    form: entry.split()[0] for entry in _IRREGULAR_FORMS.split(",") for form in entry.split()
}
# These look inflected, but are words of their own: news is not the plural of "new".
_OWN_WORDS = """
    news goods glasses shorts pants means woods customs manners physics politics species series
    lens tennis canvas pudding dressing clothing herring railing icing frosting stuffing bedding
    training wicked naked crooked rugged ragged sacred hatred
"""
_UNINFLECTED = set(_OWN_WORDS.split())


class EnglishRules(Rules):
    name = "english"

    def __init__(self, language: Language) -> None:
        super().__init__(language)
        self._shares = word_shares(language)
        self._zipf = cache(self._look_up)
        self._function_words = set(language.stop_words.split())

    def may_be_name(self, answer: str) -> bool:
        words = answer.split()
        is_phrase = len(words) == 1 or not self._function_words.isdisjoint(words)
        return not is_phrase or self._zipf(answer) < _PERHAPS_A_WORD

    def core(self, answer: str) -> str:
        return _ARTICLE.sub("", answer)

    def stem(self, core: str) -> str:
        return " ".join(map(self._stem_of_word, core.split()))

    def same_as(self, answer: str, others: Mapping[str, int]) -> str | None:
        """A slip is evident if it is no word, and one close answer is by far the likeliest."""
        is_long = len(answer) >= _LONG_WORD
        if self._zipf(answer) >= (_PERHAPS_A_WORD if is_long else _NOT_A_WORD):
            return None
        close = self._close_words(answer, list(others))
        for slips in (1, 2) if is_long else (1,):
            fitting = [other for other, distance in close if distance == slips]
            if slips == 2:
                fitting = [each for each in fitting if each[0] == answer[0]]
                fitting = [] if self._may_be_meant(answer) else fitting
            if fitting:
                best = max(fitting, key=others.__getitem__)
                rivals = [others[each] for each in fitting if self.stem(each) != self.stem(best)]
                return best if not rivals or others[best] > _FAR_LIKELIER * sum(rivals) else None
        return None

    def doubt(self, answer: str, others: Sequence[str]) -> tuple[str, str] | None:
        overlapping = [other for other in others if other in answer or answer in other]
        if found := super().doubt(answer, overlapping):
            return found
        for other in overlapping:  # such as cockroach and roach, or bicycle and cycle
            short, long = sorted((answer, other), key=len)
            if len(short) >= _SHORTEST_SLIP and (long.startswith(short) or long.endswith(short)):
                return other, "contains it" if answer == long else "is part of it"
        if self._zipf(answer) < _PERHAPS_A_WORD and (close := self._close_words(answer, others)):
            return close[0][0], "spelt like it"
        return None

    def _may_be_meant(self, answer: str) -> bool:
        """Tell whether it is a rare word, or two words run together, as "drumset" is."""
        splits = (f"{answer[:at]} {answer[at:]}" for at in range(3, len(answer) - 2))
        return self._zipf(answer) >= _NOT_A_WORD or max(map(self._zipf, splits)) >= _COMMON_WORD

    def _look_up(self, answer: str) -> float:
        """Return the frequency of the answer's rarest word, which is 0 for a non-word."""
        words = answer.replace("-", " ").split()
        return math.log10(min(self._shares.get(word, 1e-9) for word in words)) + 9

    def _close_words(self, answer: str, others: Sequence[str]) -> list[tuple[str, float]]:
        """List the much commoner words that are one or two keystrokes away, closest first."""
        if len(answer) < _SHORTEST_SLIP or regex.search(r"\d", answer):
            return []
        least = self._zipf(answer) + _FAR_COMMONER
        most = 1 if len(answer) == _SHORTEST_SLIP else 2
        close = process.extract(answer, others, scorer=OSA.distance, score_cutoff=most, limit=None)
        return [(other, distance) for other, distance, _ in close if self._zipf(other) >= least]

    def _stem_of_word(self, word: str) -> str:
        if word in _IRREGULAR:
            return _IRREGULAR[word]
        if word in _UNINFLECTED or word in self._function_words:
            return word
        if word.endswith("ing") and self._zipf(word + "s") >= _PERHAPS_A_WORD:
            return word  # it has a plural, so it is a noun, such as "building"
        bases = [
            base
            for base in _possible_bases(word)
            if len(base) > 2 and base not in self._function_words
        ]
        base = max(bases, key=self._zipf, default=word)
        # A base that is far rarer than its form is an accident of spelling, as "len" is for "lens".
        return base if self._zipf(base) >= max(self._zipf(word) - 2, _NOT_A_WORD) else word


def _possible_bases(word: str) -> Iterator[str]:
    """Undo the spelling rules of -s, -ed and -ing: "hoped" may be from hope, but not from hop."""
    if word.endswith(("ies", "ied")):
        yield word[:-3] + "y"
    if word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
        yield word[:-2]
    if word.endswith("s") and not word.endswith("ss"):
        yield word[:-1]
    for ending in ("ed", "ing"):
        root = word.removesuffix(ending)
        if root == word or not regex.search("[aeiouy]", root) or word.endswith("eed"):
            continue
        yield root + "e"
        if not _SHORT_SYLLABLE.fullmatch(root):
            yield root
        if root[-2:-1] == root[-1] and root[-1] not in "sfz":
            yield root[:-1]
