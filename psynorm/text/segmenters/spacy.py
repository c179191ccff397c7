"""spaCy: universal part-of-speech tags, lemmas and dependencies, from a trained pipeline."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from psynorm.core.errors import PsynormError, first_line, require_extra
from psynorm.core.provenance import Card
from psynorm.text.languages import Language, language_for
from psynorm.text.segmenters import SegmenterSpec, tag_sets
from psynorm.text.segmenters.analyser import Analyser, Token
from psynorm.text.segmenters.whitespace import spaced_words
from psynorm.text.spans import Span, cover

_REFERENCE = (
    "Honnibal, M., Montani, I., Van Landeghem, S., & Boyd, A. (2020). *spaCy: Industrial-strength "
    "natural language processing in Python* [Computer software]. Zenodo. "
    "https://doi.org/10.5281/zenodo.1212303"
)


class SpacySegmenter(Analyser):
    function_tags = tag_sets.UNIVERSAL

    def __init__(self, spec: SegmenterSpec, device: str) -> None:
        self._pipeline = _load_pipeline(spec.spacy_model)
        from spacy import __version__

        meta = self._pipeline.meta
        self.language = language_for(meta["lang"])
        self.can_parse = self._pipeline.has_pipe("parser")
        self.card = Card(
            f"spaCy {meta['lang']}_{meta['name']}",
            f"spaCy {__version__}, pipeline {meta['version']}",
            meta.get("license") or "not stated",
            unit="Universal Dependencies tags",
            references=(_REFERENCE,),
        )

    def cut(self, texts: Sequence[str]) -> list[list[Span]]:
        """Where a language has spaces, the words are those of the whitespace segmenter."""
        if self.language.spaced:
            return list(map(spaced_words, texts))
        return [
            cover(text, (token[:2] for token in tokens))
            for text, tokens in zip(texts, self.tokens(texts), strict=True)
        ]

    def _tokenise(self, texts: Sequence[str]) -> Iterator[list[Token]]:
        for document in self._pipeline.pipe(texts, batch_size=256):
            yield [_token(each) for each in document]


def load_spacy(name: str, language: Language) -> SpacySegmenter:
    """Load a pipeline, and refuse one that was trained on another language."""
    segmenter = SpacySegmenter(SegmenterSpec("spacy", spacy_model=name), "cpu")
    if segmenter.language != language:
        raise PsynormError(
            f"The spaCy pipeline {name} is for the language {segmenter.language}, but the language "
            f"is set to {language}. Change --spacy-model or --language."
        )
    return segmenter


def _token(token: Any) -> Token:
    return Token(
        start=token.idx,
        end=token.idx + len(token),
        tag=token.pos_,
        # Some pipelines give punctuation the lemma "--", and those for Chinese give no lemmas.
        lemma=token.text if token.is_punct else token.lemma_,
        head=None if token.head.i == token.i else token.head.i,
        relation=token.dep_,
    )


@cache
def _load_pipeline(name: str) -> Any:
    require_extra("spacy", "spacy")
    import spacy

    # spaCy would import any package by this name, and a normed file can supply the name.
    is_installed = name in spacy.util.get_installed_models()
    if not is_installed and not (Path(name) / "config.cfg").is_file():
        raise PsynormError(
            f"The spaCy pipeline {name} is not installed. Run: python -m spacy download {name}. "
            "Or give another pipeline's name or folder with --spacy-model."
        )
    try:
        return spacy.load(name if is_installed else Path(name), exclude=["ner"])
    except Exception as error:
        raise PsynormError(
            f"Cannot load the spaCy pipeline {name} ({first_line(error)}). "
            "Install it again, with the packages that it needs."
        ) from error
