"""How common a word and its characters are, on the Zipf scale: 3 is once in a million words."""

from collections.abc import Sequence

import numpy as np

from psynorm.core.columns import CHARACTERS, TARGET, Column
from psynorm.core.phrases import Phrase
from psynorm.core.ragged import mean_ranges, starts_of
from psynorm.lexicon.frequency import WordfreqList
from psynorm.models.protocol import Flag
from psynorm.scoring.batch import Batch, Spans, Words
from psynorm.scoring.characters import CharacterMeasure, Counted, as_counted
from psynorm.scoring.measure import Columns, Measure, WordMeasure
from psynorm.scoring.toolkit import Toolkit

_REFERENCES = (
    "van Heuven, W. J. B., Mandera, P., Keuleers, E., & Brysbaert, M. (2014). SUBTLEX-UK: A new "
    "and improved word frequency database for British English. *Quarterly Journal of "
    "Experimental Psychology*, *67*(6), 1176–1190. https://doi.org/10.1080/17470218.2013.850521",
)
_METHODS = Phrase(
    "Word frequencies are Zipf values ({cited}) from {sources}.",
    "词频取自{sources}，以Zipf值表示（{cited}）。",
)


class _FlaggingEstimates(WordMeasure):
    """A measure that also flags each word whose frequency is estimated from its parts."""

    def columns(self, spans: Spans) -> Columns:
        if spans.level == "words":
            spans.flag("zipf", np.where(spans.batch.once(_estimated_words), Flag.FROM_PARTS, 0))
        return super().columns(spans)


def _estimated_words(batch: Batch) -> np.ndarray:
    return _are_estimated(Words(batch.units.text), batch.toolkit)


def _are_estimated(words: Words, toolkit: Toolkit) -> np.ndarray:
    source = toolkit.word_frequencies.get("zipf")
    if not isinstance(source, WordfreqList) or toolkit.language.has_hanzi:
        return np.zeros(len(words.codes), bool)
    return np.append(source.is_from_parts(words.distinct), False)[words.codes]


_CHARACTER_METHODS = Phrase(
    "Character frequencies are Zipf values ({cited}) from {sources}.",
    "字频取自{sources}，以Zipf值表示（{cited}）。",
)


def _zipf(words: Sequence[str], toolkit: Toolkit) -> np.ndarray:
    """In a language with no frequency list, the column is present but empty."""
    source = toolkit.word_frequencies.get("zipf")
    return source.zipf(words) if source else np.full(len(words), np.nan)


def _wiki_zipf(words: Sequence[str], toolkit: Toolkit) -> np.ndarray | None:
    source = toolkit.word_frequencies.get("wiki_zipf")
    return source.zipf(words) if source else None


def _character_zipf(characters: Sequence[Counted], toolkit: Toolkit) -> np.ndarray:
    """In a language with no frequency list, the values are empty."""
    if not (source := toolkit.character_frequencies):
        return np.full(len(characters), np.nan)
    zipf = source.zipf([each.hanzi for each in characters])
    kept = {each: source.zipf_of_kept(each.hanzi) for each in set(characters) if each.is_kept}
    return np.array([kept.get(*pair) for pair in zip(characters, zipf, strict=True)], float)


def _per_million(zipf: np.ndarray) -> np.ndarray:
    return 10 ** (zipf - 3)


def _char_zipf(words: Sequence[str], toolkit: Toolkit) -> np.ndarray | None:
    if not toolkit.character_frequencies:
        return None
    lengths = np.array([len(word) for word in words], np.int64)
    characters = [
        Counted(typed, Counted(typed, True) in as_counted(word)) for word in words for typed in word
    ]
    each = _character_zipf(characters, toolkit)
    return mean_ranges(each, starts_of(lengths), np.cumsum(lengths))


def _mean_zipf(spans: Spans) -> np.ndarray:
    mean, omits_word = spans.mean_over_words(spans.batch.word_values[Column("zipf")])
    spans.flag("zipf", np.where(omits_word, Flag.MEAN_OMITS_EMPTY, 0))
    if spans.level == "sentences":
        # A target of several words, such as 食べた, is looked up whole, so it is tested too.
        batch = spans.batch
        targets = Words(batch.units.text_of(batch.units.targets))
        in_words = batch.units.sentences.total(batch.once(_estimated_words)) > 0
        has_estimate = in_words | _are_estimated(targets, batch.toolkit)
        spans.flag("zipf", np.where(has_estimate, Flag.FROM_PARTS, 0))
    return mean


ZIPF = _FlaggingEstimates(
    name="zipf",
    meaning="log10 of its frequency per billion words (or characters); empty if unattested",
    label="{of} frequency (Zipf)",
    label_zh="{of}词频（Zipf）",
    unit="Zipf",
    source="wordfreq, or the --frequency list",
    references=_REFERENCES,
    methods=_METHODS,
    fills=("words", TARGET, "pre1", "spill1"),
    rank=30,
    compute=_zipf,
)
PER_MILLION = WordMeasure(
    name="per_million",
    meaning="The frequency that zipf gives, as occurrences per million words",
    label="{of} frequency (per million)",
    label_zh="{of}词频（次/百万）",
    unit="per million",
    methods=Phrase(
        "Word frequencies per million are from {sources}.", "每百万词中的词频取自{sources}。"
    ),
    card="zipf",
    fills=ZIPF.fills,
    added_by="per-million",
    rank=30,
    compute=lambda words, toolkit: _per_million(_zipf(words, toolkit)),
)
WIKI_ZIPF = WordMeasure(
    name="wiki_zipf",
    meaning="The same, from the raw counts of the word n-gram's corpus",
    label="{of} corpus frequency (Zipf)",
    label_zh="{of}语料库词频（Zipf）",
    references=_REFERENCES,
    methods=_METHODS,
    unit="Zipf",
    rank=31,
    compute=_wiki_zipf,
)
CHAR_ZIPF = WordMeasure(
    name="char_zipf",
    meaning="Mean Zipf frequency of its characters",
    label="{of} character frequency (Zipf)",
    label_zh="{of}平均字频（Zipf）",
    references=_REFERENCES,
    methods=_CHARACTER_METHODS,
    unit="Zipf",
    rank=32,
    compute=_char_zipf,
)
MEAN_ZIPF = Measure(
    name="mean_zipf",
    meaning="Mean zipf of its words",
    label="Mean word frequency (Zipf)",
    label_zh="平均词频（Zipf）",
    card="zipf",
    references=_REFERENCES,
    methods=_METHODS,
    unit="Zipf",
    fills=("sentences", "regions"),
    rank=33,
    compute=_mean_zipf,
)
CHARACTER_ZIPF = CharacterMeasure(
    name="zipf",
    meaning="log10 of the character's frequency per billion characters; empty if unattested",
    label="{of} frequency (Zipf)",
    label_zh="{of}字频（Zipf）",
    unit="Zipf",
    references=_REFERENCES,
    methods=_CHARACTER_METHODS,
    card="char_zipf",
    fills=("words", CHARACTERS, TARGET),
    added_by="",
    rank=34,
    is_counted=True,
    compute=_character_zipf,
)
CHARACTER_PER_MILLION = CharacterMeasure(
    name="per_million",
    meaning="The character's occurrences per million characters",
    label="{of} frequency (per million)",
    label_zh="{of}字频（次/百万）",
    unit="per million",
    methods=Phrase(
        "Character frequencies per million are from {sources}.", "每百万字中的字频取自{sources}。"
    ),
    card="char_zipf",
    fills=CHARACTER_ZIPF.fills,
    added_by="per-million",
    rank=34,
    is_counted=True,
    compute=lambda characters, toolkit: _per_million(_character_zipf(characters, toolkit)),
)
