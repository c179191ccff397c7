"""Kiwi: Korean morphemes, with Sejong tags."""

from bisect import bisect_right
from collections.abc import Sequence
from importlib.metadata import version
from typing import NamedTuple

import regex

from psynorm.core.errors import PsynormError, first_line, require_extra
from psynorm.core.provenance import Card
from psynorm.text.segmenters import Segmenter, SegmenterSpec, tag_sets
from psynorm.text.spans import Span, cover

# Particles, endings, suffixes and the copula: the morphemes that lean on the one before.
_BOUND_TAGS = ("J", "E", "XS", "VCP", "Z_")


class _Morpheme(NamedTuple):
    start: int
    end: int
    tag: str
    term: str


class KiwiSegmenter(Segmenter):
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
        self._latest: dict[str, list[_Morpheme]] = {}
        self.card = Card(
            "Kiwi (kiwipiepy)",
            f"{version('kiwipiepy')}, model {version('kiwipiepy_model')}",
            "Apache-2.0",
            unit="Sejong tags, as extended by Kiwi",
        )

    def cut(self, texts: Sequence[str]) -> list[list[Span]]:
        return [
            cover(text, _merge_overlaps(morphemes))
            for text, morphemes in zip(texts, self._analyse(texts), strict=True)
        ]

    def tag(self, texts: Sequence[str], words: Sequence[Sequence[Span]]) -> list[list[str | None]]:
        return [
            _tags(spans, morphemes)
            for spans, morphemes in zip(words, self._analyse(texts), strict=True)
        ]

    def terms(self, texts: Sequence[str]) -> list[list[str]]:
        """Return morphemes as a dictionary lists them: 갔다 gives 가다, -었 and -다.

        The hyphen keeps a particle apart from a word of the same spelling, such as 은 'silver'.
        """
        return [[morpheme.term for morpheme in morphemes] for morphemes in self._analyse(texts)]

    def _analyse(self, texts: Sequence[str]) -> list[list[_Morpheme]]:
        """Find each text's morphemes. Keep the latest batch, because `tag` follows `cut`."""
        known = {text: self._latest[text] for text in texts if text in self._latest}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        for text, tokens in zip(new, self._kiwi.tokenize(new, compatible_jamo=True), strict=True):
            known[text] = [
                _Morpheme(
                    token.start,
                    token.end,
                    token.tag.split("-")[0],  # without the mark of irregular conjugation
                    f"-{token.form}" if token.tag.startswith(_BOUND_TAGS) else token.lemma,
                )
                for token in tokens
            ]
        self._latest = known
        return [known[text] for text in texts]


def _merge_overlaps(morphemes: Sequence[_Morpheme]) -> list[Span]:
    """Morphemes that share a syllable, as 가 and 았 do in 갔, make one word."""
    spans: list[Span] = []
    for start, end in sorted((each.start, each.end) for each in morphemes):
        if spans and start < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


def _tags(words: Sequence[Span], morphemes: Sequence[_Morpheme]) -> list[str | None]:
    """Give each word the tags of its morphemes, joined by +, as in VV+EP."""
    ends = [end for _, end in words]
    tags: list[list[str]] = [[] for _ in words]
    for start, end, tag, _ in morphemes:
        index = bisect_right(ends, start)
        # The copula of 의사다 has no letters of its own, and goes with the ending after it.
        while index < len(words) and words[index][0] < max(end, start + 1):
            tags[index].append(tag)
            index += 1
    return ["+".join(found) or None for found in tags]
