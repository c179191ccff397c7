"""Which models a run uses. A preset only fills in the options that were not given."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from psynorm.core.errors import PsynormError
from psynorm.core.files import BUNDLED, PathLike
from psynorm.core.options import Option, Options, Setting, declarations
from psynorm.text.decoding import read_text
from psynorm.text.languages import CHINESE, ENGLISH, Language, language_for, language_of_segmenter
from psynorm.text.segmenters import SEGMENTERS, ParserSpec, SegmenterSpec
from psynorm.text.segmenters.user_words import read_user_words

Sources = PathLike | Sequence[PathLike] | Mapping[str, PathLike] | None
LoadedModel = tuple[Any, Any]  # a transformers model and its tokenizer
LOADED = "<loaded in Python>"  # stands for a LoadedModel wherever a model's source is named
CausalSources = Sources | LoadedModel | Mapping[str, PathLike | LoadedModel]


class Preset(NamedTuple):
    language: Language
    segmenter: str
    lm: dict[str, str]
    ngram: dict[str, str]


_WIKIPEDIA = {"ngram": "wiki_words", "char_ngram": "wiki_chars"}
PRESETS = {
    "chinese": Preset(CHINESE, "hanlp", {"gpt2": "uer/gpt2-chinese-cluecorpussmall"}, _WIKIPEDIA),
    "starter": Preset(CHINESE, "jieba", {"starter_gpt2": "starter_gpt2"}, _WIKIPEDIA),
    "english": Preset(ENGLISH, "whitespace", {"gpt2": "openai-community/gpt2"}, {}),
}
BUNDLED_NAMES = ("starter_gpt2", "wiki_words", "wiki_chars")
DTYPES = ("float32", "bfloat16")
LM = Setting(
    "[LABEL=]MODEL", "A causal model: a hub NAME[@REVISION], a folder, or none.", repeats=True
)

_LABELLED = re.compile(r"([^\W\d][\w.-]*)=(.+)")


@dataclass(frozen=True, kw_only=True)
class SegmenterOptions(Options):
    """The options that decide how a text is cut into words."""

    help_heading = "Language and segmenter"

    preset: Annotated[
        str, Setting("", "A language, with its segmenter and models.", choices=PRESETS)
    ] = "chinese"
    segmenter: Annotated[
        str | None, Setting("", "Default: the preset's, or one for --language.", choices=SEGMENTERS)
    ] = None
    language: Annotated[
        str | None, Setting("CODE", "The text's language, such as zh, en or ko.")
    ] = None
    hanlp_tok: Annotated[PathLike, Setting("NAME", "A HanLP tokenizer, or its folder.")] = (
        SegmenterSpec.hanlp_tok
    )
    hanlp_pos: Annotated[PathLike, Setting("NAME", "A HanLP tagger, or its folder.")] = (
        SegmenterSpec.hanlp_pos
    )
    spacy_model: Annotated[
        PathLike | None, Setting("NAME", "A spaCy pipeline, or its folder. Default: the small one.")
    ] = None
    user_dict: Annotated[PathLike | None, Setting("FILE", "Words to keep whole, one a line.")] = (
        None
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not re.fullmatch(r"[a-z]{2,3}", self.language_code):
            raise PsynormError(
                f"--language cannot be {self.language!r}. Use a code such as zh, en, ko or fr."
            )

    @property
    def segmenter_name(self) -> str:
        if self.segmenter or self.has_presets_language:
            return self.segmenter or PRESETS[self.preset].segmenter
        return language_for(self.language_code).default_segmenter or "whitespace"

    @property
    def has_presets_language(self) -> bool:
        """A preset's segmenter and models are used only for its own language."""
        return self.language_code == PRESETS[self.preset].language.code

    @property
    def spacy_pipeline(self) -> str:
        return os.fspath(self.spacy_model or language_for(self.language_code).spacy_model)

    @property
    def language_code(self) -> str:
        if self.language:
            return language_for(str(self.language)).code
        # A language that has no preset can be chosen by its segmenter: kiwi means Korean.
        implied = language_of_segmenter(self.segmenter)
        if implied and all(preset.language != implied for preset in PRESETS.values()):
            return implied.code
        return PRESETS[self.preset].language.code

    def segmenter_spec(self) -> SegmenterSpec:
        words = read_user_words(Path(self.user_dict)) if self.user_dict else ()
        name = self.segmenter_name
        pipeline = self.spacy_pipeline if name == "spacy" else ""
        return SegmenterSpec(
            name, os.fspath(self.hanlp_tok), os.fspath(self.hanlp_pos), words, pipeline
        )


@dataclass(frozen=True, kw_only=True)
class ModelOptions(SegmenterOptions):
    """The options that decide what is loaded, as the user gave them."""

    help_heading = "Models"

    lm: Annotated[CausalSources, LM] = None
    ngram: Annotated[
        Sources,
        Setting("[LABEL=]PATH", "An ARPA file, a KenLM binary, a folder, or none.", repeats=True),
    ] = None
    masked_lm: Annotated[
        Sources, Setting("[LABEL=]MODEL", "A masked model, for pseudo-surprisal.", repeats=True)
    ] = None
    classifier: Annotated[
        Sources,
        Setting("[LABEL=]MODEL", "A sentence classifier: a folder or a hub name.", repeats=True),
    ] = None
    frequency: Annotated[
        Sources, Setting("FILE", "Word or character counts, such as SUBTLEX-CH.", repeats=True)
    ] = None
    norms: Annotated[Sources, Setting("FILE", "A table of word norms to join.", repeats=True)] = (
        None
    )
    readings: Annotated[
        PathLike | None, Setting("FILE", "A table of words and their pinyin, to settle readings.")
    ] = None
    embeddings: Annotated[
        PathLike | None, Setting("FILE", "Static word vectors, for similarity.")
    ] = None
    hanlp_dep: Annotated[
        PathLike, Setting("NAME", "A HanLP parser, or its folder, for --add syntax.")
    ] = "CTB9_DEP_ELECTRA_SMALL"
    device: Annotated[str, Setting("NAME", "Where models run: auto, cpu, cuda or mps.")] = "auto"
    dtype: Annotated[str, Setting("", "bfloat16 saves memory.", choices=DTYPES)] = "float32"
    trust_remote_code: Annotated[bool, Option("", "Let a model run its own code.")] = False
    no_store: Annotated[bool, Option("", "Neither use stored scores nor keep new ones.")] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not re.fullmatch(r"auto|cpu|mps|(cuda|xpu)(:\d+)?", str(self.device)):
            raise PsynormError(f"--device cannot be {self.device!r}. Use auto, cpu, cuda or mps.")
        options = ("lm", "ngram", "masked_lm", "classifier")
        labels = [label for option in options for label in self.sources(option)]
        if twice := [label for label in labels if labels.count(label) > 1]:
            raise _same_label(twice[0])

    def sources(self, option: str) -> dict[str, str]:
        """The hub name or path of each lm, ngram, masked_lm or classifier, by its label."""
        given = getattr(self, option)
        if given is None and self.has_presets_language:
            given = getattr(PRESETS[self.preset], option, None)
        labelled = {}
        for entry in as_list(given):
            if entry.lower() == "none":
                continue
            match = None if Path(entry).exists() else _LABELLED.fullmatch(entry)
            label, source = match.groups() if match else (option, entry)
            if label in labelled:
                raise _same_label(label)
            bundled = source in BUNDLED_NAMES
            labelled[label] = str(BUNDLED / source) if bundled else os.path.expanduser(source)  # noqa: PTH111
        return labelled

    def parser_spec(self) -> ParserSpec:
        """HanLP parses Chinese, unless the user has chosen spaCy. spaCy parses the rest."""
        language = language_for(self.language_code)
        chose_spacy = self.spacy_model or self.segmenter == "spacy"
        if "hanlp" in language.segmenters and not chose_spacy:
            return ParserSpec("hanlp", os.fspath(self.hanlp_dep), language)
        return ParserSpec("spacy", self.spacy_pipeline, language)

    @property
    def loaded(self) -> dict[str, LoadedModel]:
        """The causal models that were given as objects, by their labels."""
        by_label: Mapping[str, Any] = self.lm if isinstance(self.lm, Mapping) else {"lm": self.lm}
        return {label: each for label, each in by_label.items() if _is_loaded(each)}

    def loads_the_same_as(self, other: "ModelOptions") -> bool:
        ours, theirs = ((each.settings(), each.loaded, each.no_store) for each in (self, other))
        return ours == theirs

    def settings(self) -> dict[str, Any]:
        """What a normed file records: the preset, and each setting that was changed."""
        chosen: dict[str, Any] = {"preset": self.preset}
        declared = {each.name: each.option for each in declarations(ModelOptions)}
        for field in fields(ModelOptions):
            option, value = declared[field.name], getattr(self, field.name)
            if isinstance(option, Setting) and value != field.default:
                chosen[field.name] = as_list(value) if option.repeats else str(value)
        return chosen


def as_list(sources: CausalSources) -> list[str]:
    """Write each source as the command line takes it: SOURCE, or LABEL=SOURCE."""
    if isinstance(sources, Mapping):
        return [f"{label}={_as_text(source)}" for label, source in sources.items()]
    if isinstance(sources, Iterable) and not (isinstance(sources, str) or _is_loaded(sources)):
        return [_as_text(source) for source in sources]
    return [] if sources is None else [_as_text(sources)]


def _is_loaded(source: Any) -> bool:
    is_pair = isinstance(source, tuple | list) and len(source) == 2
    return is_pair and any(callable(part) for part in source)  # a name or a path is not callable


def _as_text(source: Any) -> str:
    if _is_loaded(source):
        return LOADED
    if not isinstance(source, str | os.PathLike):
        raise PsynormError(
            f"A model or table cannot be given as {type(source).__name__}. Give its name or path. "
            "A loaded causal model needs its tokenizer, as in lm=(model, tokenizer)."
        )
    return os.fspath(source)


def _same_label(label: str) -> PsynormError:
    return PsynormError(
        f"Two models have the label {label}. Give each its own, as in --lm small=FOLDER."
    )


def read_word_list(path: Path, option: str) -> tuple[str, ...]:
    """Read one word a line. What follows it is ignored, as in jieba's word-count-tag files."""
    lines = read_text(path, option).splitlines()
    return tuple(dict.fromkeys(line.split()[0] for line in lines if line.strip()))
