"""How `describe` turns sentences into terms: the segmenter, the language and the stop words."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.progress import progress_bar
from psynorm.lexicon.stopwords import listed_word_test, stop_word_test
from psynorm.models.presets import ModelOptions, SegmenterOptions
from psynorm.scoring.fit import require_language, require_segmenter, sample_texts
from psynorm.scoring.segmentation import segment
from psynorm.scoring.stimulus import Stimulus
from psynorm.tasks.describe.sentences import Sentences
from psynorm.tasks.shared.config import recorded_options
from psynorm.text.decoding import read_text
from psynorm.text.languages import Language, language_for, language_of_script
from psynorm.text.script import main_script
from psynorm.text.segmenters import Segmenter, load_segmenter
from psynorm.text.spans import Span
from psynorm.text.typography import tidy

SEGMENTER_OPTIONS = [option.name for option in fields(SegmenterOptions)]
_BATCH = 2000


class Cutter:
    """Cuts a set of sentences into terms, and new texts in the same way."""

    def __init__(self, sentences: Sentences, tokens: str, given: dict[str, Any]) -> None:
        self._sentences, self._by_character = sentences, tokens == "char"
        settings = sentences.settings
        cutting = {key: settings[key] for key in SEGMENTER_OPTIONS if key in settings}
        scored = ModelOptions(**recorded_options(cutting, ModelOptions))
        self.options = ModelOptions(**given) if "preset" in given else replace(scored, **given)
        self._as_scored = sentences.scored is not None and _cuts_alike(self.options, scored)
        self._given_words = settings.get("spaces") == "words" and (
            self._as_scored or not sentences.scored
        )
        self._script = main_script(" ".join(sample_texts(sentences.stimuli)))
        # A preset names the language, unless the user chose another segmenter than the preset's.
        # spaCy's pipeline is always chosen by the language.
        self._names_language = (
            "language" in given
            or self.options.segmenter_name == "spacy"
            or ("segmenter" not in given and bool(sentences.scored or "preset" in given))
        )
        if not (self._by_character or self._as_scored or self._given_words):
            require_segmenter(sentences.stimuli, self.options.segmenter_name, sentences.name)
            if self._names_language and self.language:
                require_language(sentences.stimuli, self.language, sentences.name)

    @property
    def language(self) -> Language | None:
        if self._names_language or self._as_scored:
            return language_for(self.options.language_code)
        return language_of_script(self._script or "Latin")

    @property
    def to_lower(self) -> Callable[[str], str]:
        return self.language.lower if self.language else str.lower

    @property
    def method(self) -> str:
        if self._by_character:
            return "characters"
        if self._given_words:
            return "words, as spaced in the file"
        return f"words, cut by {self.options.segmenter_name}"

    def stop_words(self, choice: PathLike | None) -> tuple[Callable[[str], bool], str]:
        """Return a function that recognises stop words, and the name of their list."""
        # Characters get no default list: 地 is a particle, but also half of 地图 'map'.
        if choice == "none" or (choice is None and self._by_character):
            return (lambda _: False), "none"
        if choice is not None:
            text = re.sub(r"(?m)^#.*", "", read_text(Path(choice), "--stopwords"))
            return listed_word_test(re.split(r'[\s,;，、"]+', text)), Path(choice).name
        if self.language is None:
            raise PsynormError("Stop words need a language. Add --language or --stopwords none.")
        return stop_word_test(self.language), f"the list for {self.language}"

    def sentence_terms(self, wanted: np.ndarray) -> Iterator[Sequence[str]]:
        """Yield the terms of each sentence whose index is in `wanted`."""
        scored = self._sentences.scored
        if scored and self._as_scored and not (self._by_character or self._gives_morphemes):
            words = scored.words["word"].astype("str").to_numpy()
            places = scored.words.groupby("sentence_index").indices
            numbers = scored.scores["sentence_index"].to_numpy()
            yield from (words[places.get(numbers[at], [])] for at in wanted)
            return
        with progress_bar("Segmenting", len(wanted), "sentences") as bar:
            for start in range(0, len(wanted), _BATCH):
                batch = [self._sentences.stimuli[at] for at in wanted[start : start + _BATCH]]
                yield from self.terms(batch)
                bar.update(len(batch))

    def terms(self, stimuli: Sequence[Stimulus]) -> list[list[str]]:
        if self._by_character:
            return [list(each.text) for each in stimuli]
        if self._gives_morphemes:
            return self._segmenter.terms([each.text for each in stimuli])
        words: list[Sequence[Span]] = [each.words or () for each in stimuli]
        if any(each.text and each.words is None for each in stimuli):
            words = segment(stimuli, self._segmenter)[0]
        return [
            [each.text[start:end] for start, end in spans]
            for each, spans in zip(stimuli, words, strict=True)
        ]

    def query_terms(self, query: str) -> list[str]:
        if self._given_words and not self._by_character and " " in query.strip():
            return query.split()
        return self.terms([Stimulus(tidy(query).text)])[0]

    @property
    def _gives_morphemes(self) -> bool:
        """True for Kiwi, whose terms are dictionary forms and not slices of the text."""
        return self.options.segmenter_name == "kiwi" and not self._given_words

    @cached_property
    def _segmenter(self) -> Segmenter:
        return load_segmenter(self.options.segmenter_spec(), "auto")


def _cuts_alike(first: ModelOptions, second: ModelOptions) -> bool:
    names = ("segmenter_name", "hanlp_tok", "spacy_model", "user_dict")
    return all(str(getattr(first, name)) == str(getattr(second, name)) for name in names)
