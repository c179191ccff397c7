"""The base of the segmenters whose library cuts a text more finely than readers see it.

spaCy makes two tokens of didn't, and Kiwi makes two of 학교에. Each stays one word here, and takes
the tags of its tokens, joined by +.
"""

from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from psynorm.text.script import is_punctuation
from psynorm.text.segmenters import Segmenter
from psynorm.text.spans import Span


class Token(NamedTuple):
    """One of the library's own units. Tokens may overlap, as 가 and 았 do in 갔."""

    start: int
    end: int
    tag: str
    lemma: str  # its dictionary form
    is_bound: bool = False  # a particle or an ending, which is no part of its word's lemma
    head: int | None = None  # the index of the token that it depends on; None for a root
    relation: str = ""  # how it depends on that token


class Analyser(Segmenter):
    """A subclass implements `_tokenise` and `cut`, and gets its tags and lemmas from here."""

    _latest: dict[str, list[Token]] | None = None

    @abstractmethod
    def _tokenise(self, texts: Sequence[str]) -> Iterator[list[Token]]:
        """Run the library on each text."""

    def tokens(self, texts: Sequence[str]) -> list[list[Token]]:
        """Find each text's tokens. The latest batch is kept, as tags and lemmas both need it."""
        latest = self._latest or {}
        known = {text: latest[text] for text in texts if text in latest}
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, self._tokenise(new), strict=True))
            self._latest = known
        return [known[text] for text in texts]

    def tag(self, texts: Sequence[str], words: Sequence[Sequence[Span]]) -> list[list[str | None]]:
        return [
            ["+".join(token.tag for token in word) or None for word in sentence]
            for sentence in self._by_word(texts, words)
        ]

    def lemmas(
        self, texts: Sequence[str], words: Sequence[Sequence[Span]]
    ) -> list[list[str | None]]:
        return [list(map(_lemma, sentence)) for sentence in self._by_word(texts, words)]

    def _by_word(
        self, texts: Sequence[str], words: Sequence[Sequence[Span]]
    ) -> Iterator[list[list[Token]]]:
        for text, spans, tokens in zip(texts, words, self.tokens(texts), strict=True):
            yield [[tokens[i] for i in word] for word in tokens_of_words(text, spans, tokens)]


def tokens_of_words(text: str, words: Sequence[Span], tokens: Sequence[Token]) -> list[list[int]]:
    """List the indexes of the tokens that each word overlaps.

    Punctuation counts only in a word that has nothing else, so well-known has two tokens.
    """
    ends = [end for _, end in words]
    found: list[list[int]] = [[] for _ in words]
    marks: list[list[int]] = [[] for _ in words]
    for i, token in enumerate(tokens):
        is_mark = token.end > token.start and is_punctuation(text[token.start : token.end])
        word = bisect_right(ends, token.start)
        # The copula of 의사다 has no letters of its own, and goes with the ending after it.
        while word < len(words) and words[word][0] < max(token.end, token.start + 1):
            (marks if is_mark else found)[word].append(i)
            word += 1
    return [own or only_marks for own, only_marks in zip(found, marks, strict=True)]


def _lemma(word: Sequence[Token]) -> str | None:
    free = [token for token in word if not token.is_bound] or word
    return "+".join(token.lemma for token in free if token.lemma) or None
