"""Kiwi: Korean words as they are spaced, with the Sejong tags of their morphemes."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version

import regex

from psynorm.core.errors import PsynormError, first_line, require_extra
from psynorm.core.provenance import Card
from psynorm.text.segmenters import SegmenterSpec, tag_sets
from psynorm.text.segmenters.analyser import Analyser, Token
from psynorm.text.segmenters.whitespace import spaced_words
from psynorm.text.spans import Span, cover

# Particles, endings, suffixes and the copula: the morphemes that lean on the one before.
_BOUND_TAGS = ("J", "E", "XS", "VCP", "Z_")


class KiwiSegmenter(Analyser):
    function_tags = tag_sets.SEJONG
    dictionary_words = regex.compile(".+")

    def __init__(self, spec: SegmenterSpec, device: str) -> None:
        require_extra("kiwipiepy", "korean")
        from kiwipiepy import Kiwi

        # The multi-word dictionary would make a whole film title one morpheme.
        self._kiwi = Kiwi(load_multi_dict=False)
        for word in spec.user_words:
            try:
                self._kiwi.add_user_word(word, score=10.0)
            except ValueError as error:
                raise PsynormError(
                    f"Kiwi cannot take {word!r} from --user-dict ({first_line(error)}). Remove it."
                ) from error
        self.card = Card(
            "Kiwi (kiwipiepy)",
            f"{version('kiwipiepy')}, model {version('kiwipiepy_model')}",
            "Apache-2.0",
            unit="Sejong tags, as extended by Kiwi",
            details="words as spaced",
        )

    def cut(self, texts: Sequence[str]) -> list[list[Span]]:
        """Readers fixate the spaced word, such as 학교에, so the measures belong to it."""
        return list(map(spaced_words, texts))

    def cut_for_ngrams(self, texts: Sequence[str]) -> list[list[Span]]:
        """An n-gram model counts morphemes, because most spaced words are too rare to count."""
        return [
            cover(text, _merge_overlaps(morphemes))
            for text, morphemes in zip(texts, self.tokens(texts), strict=True)
        ]

    def terms(self, texts: Sequence[str]) -> list[list[str]]:
        """Return morphemes as a dictionary lists them: 갔다 gives 가다, -었 and -다.

        The hyphen keeps a particle apart from a word of the same spelling, such as 은 'silver'.
        """
        return [[morpheme.lemma for morpheme in morphemes] for morphemes in self.tokens(texts)]

    def _tokenise(self, texts: Sequence[str]) -> Iterator[list[Token]]:
        for morphemes in self._kiwi.tokenize(texts, compatible_jamo=True):
            tokens = []
            for each in morphemes:
                tag = each.tag.split("-")[0]  # without the mark of irregular conjugation
                is_bound = tag.startswith(_BOUND_TAGS)
                lemma = f"-{each.form}" if is_bound else each.lemma
                tokens.append(Token(each.start, each.end, tag, lemma, is_bound))
            yield tokens


def _merge_overlaps(morphemes: Sequence[Token]) -> list[Span]:
    """Morphemes that share a syllable, as 가 and 았 do in 갔, make one span."""
    spans: list[Span] = []
    for start, end in sorted((each.start, each.end) for each in morphemes):
        if spans and start < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans
