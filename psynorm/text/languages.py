"""Everything that differs from one language to another. To add a language, add one entry.

A code that has no entry, such as `de`, gets the defaults of `Language`. They suit any language
that is written in an alphabet, with spaces between its words.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from psynorm.text import function_words
from psynorm.text.script import is_punctuation, is_unspaced, simplified

_LISTED_UNDER = {"no": "nb", "bs": "sh", "hr": "sh", "sr": "sh", "tl": "fil"}


@dataclass(frozen=True)
class Language:
    """What psynorm knows of one language. In a message or a file name, it prints as its code."""

    code: str  # ISO 639
    name: str
    scripts: tuple[str, ...] = ("Latin", "other")  # as `main_script` names them, commonest first
    spaced: bool = True  # it has spaces between its words
    has_full_stops: bool = True  # a sentence ends with a punctuation mark
    segmenters: tuple[str, ...] = ()  # those made for this language, fastest first
    # Separated by spaces. A language with none takes the list of the stopwordsiso package.
    stop_words: str = field(default="", repr=False)
    shortest_content_word: int = 4  # in characters: most shorter words are function words
    # It is typed in simplified or traditional characters, and its words have strokes and pinyin.
    has_hanzi: bool = False
    has_a_and_an: bool = False  # the article depends on the next word, as in "an egg"
    # Particles and endings are written onto a word, but wordfreq counts them as words of their own.
    attaches_endings: bool = False
    spacy_genre: str = "news"  # part of the names of spaCy's pipelines, as in de_core_news_sm
    # What comes with psynorm for the language.
    has_own_lexicon: bool = False  # a list of words, because wordfreq's is full of phrases
    bundled_counts: str = ""  # the bundled n-gram whose counts give `wiki_zipf` by default
    dictionary: str = ""  # a file in lexicon/data of ordinary words, with no names among them

    def __str__(self) -> str:
        return self.code

    @property
    def default_segmenter(self) -> str | None:
        """Name the fastest segmenter that can find its words, or return None if none can."""
        return "whitespace" if self.spaced else next(iter(self.segmenters), None)

    @property
    def spacy_model(self) -> str:
        """Name spaCy's small pipeline for the language. Some languages have none."""
        return f"{self.code}_core_{self.spacy_genre}_sm"

    @property
    def wordfreq_code(self) -> str:
        """Name its list in wordfreq, which files Norwegian under Bokmål, for example."""
        return _LISTED_UNDER.get(self.code, self.code)

    def fold(self, word: str) -> str:
        """Return the form under which a word is looked up in any list.

        Folding removes differences of case, width and Chinese script, by wordfreq's rules for the
        language: Turkish İyi gives iyi, Straße gives strasse, and Chinese ＤＶＤ機 gives dvd机.
        """
        return self.fold_script(self.fold_case(word)).replace("ß", "ss")

    def fold_case(self, word: str) -> str:
        """Take only the first step of `fold`, which keeps Maße apart from Masse, and 髮 from 發."""
        normalise = _wordfreq_normaliser()
        parts = (normalise(part, self.code) for part in word.replace("ẞ", "ß").split("ß"))
        return "ß".join(parts).strip().replace("’", "'")

    def lower(self, word: str) -> str:
        """Put a word in lower case for display. In Turkish, İyi gives iyi and Işık gives ışık."""
        if "I" in word or "İ" in word:
            word = word.replace("I", self.fold_case("I")).replace("İ", "i")
        return word.lower()

    def fold_script(self, text: str) -> str:
        """Convert Chinese to simplified characters. Japanese kanji stay as they are."""
        return simplified(text) if self.has_hanzi and not text.isascii() else text

    def is_traditional(self, text: str) -> bool:
        """Tell whether the text is Chinese in traditional characters."""
        return self.fold_script(text) != text

    def is_foreign(self, text: str) -> bool:
        """Tell whether the text is plainly in another language, as English is in a Chinese file."""
        return not is_punctuation(text) and is_unspaced(text) != ("Han" in self.scripts)


CHINESE = Language(
    "zh",
    "Chinese",
    scripts=("Han",),
    spaced=False,
    segmenters=("jieba", "hanlp"),
    stop_words=function_words.CHINESE,
    shortest_content_word=2,
    has_hanzi=True,
    spacy_genre="web",
    has_own_lexicon=True,
    bundled_counts="wiki_words",
)
ENGLISH = Language(
    "en",
    "English",
    scripts=("Latin",),
    stop_words=function_words.ENGLISH,
    has_a_and_an=True,
    spacy_genre="web",
    dictionary="english_words.txt.xz",
)
LANGUAGES = [
    CHINESE,
    ENGLISH,
    Language(
        "ko",
        "Korean",
        ("Hangul",),
        segmenters=("kiwi",),
        stop_words=function_words.KOREAN,
        attaches_endings=True,
    ),
    Language(
        "ja",
        "Japanese",
        ("kana", "Han"),
        spaced=False,
        segmenters=("mecab",),
        attaches_endings=True,
    ),
    Language("km", "Khmer", ("other",), spaced=False),
    Language("my", "Burmese", ("other",), spaced=False),
    Language("th", "Thai", ("other",), spaced=False, has_full_stops=False),
    Language("lo", "Lao", ("other",), spaced=False, has_full_stops=False),
    Language("bo", "Tibetan", ("other",), spaced=False, has_full_stops=False),
    Language("dz", "Dzongkha", ("other",), spaced=False, has_full_stops=False),
]


def language_for(code: str) -> Language:
    """Return the language with this code. A region is ignored, so zh-TW gives Chinese."""
    code = re.split("[-_]", code)[0].lower()
    return next((each for each in LANGUAGES if each.code == code), Language(code, name=code))


def language_of_script(script: str | None) -> Language | None:
    """Guess the language from the result of `main_script`: Hangul gives Korean."""
    if script == "other":  # too many languages to choose from
        return None
    return next((each for each in LANGUAGES if each.scripts[0] == script), None)


def language_of_segmenter(segmenter: str | None) -> Language | None:
    """Return the language that a segmenter was made for, or None if it suits many."""
    return next((each for each in LANGUAGES if segmenter in each.segmenters), None)


def fold(word: str) -> str:
    """Fold a word of unknown language. The rules for Chinese also suit most alphabets."""
    return CHINESE.fold(word)


@cache
def _wordfreq_normaliser() -> Callable[..., str]:
    """Import wordfreq at the first use, so that a command which looks nothing up starts sooner."""
    from wordfreq.preprocess import preprocess_text

    return preprocess_text
