"""MeCab: Japanese words, cut with the dictionary that wordfreq's counts were cut with."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version

from psynorm.core.errors import require_extra
from psynorm.core.provenance import Card
from psynorm.text.segmenters import SegmenterSpec, tag_sets
from psynorm.text.segmenters.analyser import Analyser, Token
from psynorm.text.spans import Span, cover

_LEMMA = 6  # its place among an IPADIC entry's fields
_NO_VALUE = "*"
_REFERENCE = (
    "Kudo, T., Yamamoto, K., & Matsumoto, Y. (2004). Applying conditional random fields to "
    "Japanese morphological analysis. In *Proceedings of the 2004 Conference on Empirical Methods "
    "in Natural Language Processing* (pp. 230–237). https://aclanthology.org/W04-3230"
)


class MeCabSegmenter(Analyser):
    function_tags = tag_sets.IPADIC

    def __init__(self, spec: SegmenterSpec, device: str) -> None:
        for module in ("fugashi", "ipadic"):
            require_extra(module, "japanese")
        import fugashi
        import ipadic

        self._tagger = fugashi.GenericTagger(ipadic.MECAB_ARGS)
        self.card = Card(
            "MeCab (fugashi)",
            f"{version('fugashi')}, ipadic {version('ipadic')}",
            "BSD-3-Clause; the dictionary has NAIST's own permissive licence",
            unit="IPADIC tags, to their second level",
            details="IPADIC dictionary",
            references=(_REFERENCE,),
        )

    def cut(self, texts: Sequence[str]) -> list[list[Span]]:
        return [
            cover(text, (token[:2] for token in tokens))
            for text, tokens in zip(texts, self.tokens(texts), strict=True)
        ]

    def _tokenise(self, texts: Sequence[str]) -> Iterator[list[Token]]:
        for text in texts:
            tokens, end = [], 0
            for word in self._tagger(text.replace("\0", " ")):  # MeCab would stop at a NUL
                start = text.index(word.surface, end)
                end = start + len(word.surface)
                tag = "-".join(level for level in word.feature[:2] if level != _NO_VALUE)
                lemma = word.feature[_LEMMA]
                tokens.append(Token(start, end, tag, word.surface if lemma == _NO_VALUE else lemma))
            yield tokens
