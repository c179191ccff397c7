"""The options of `prepare_corpus`, which `train_ngram` and `train_vectors` build on."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Literal

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.options import Argument, Option, Options


@dataclass(frozen=True)
class CorpusSourceOptions(Options):
    """Where a corpus is, and how to read it."""

    corpus: Annotated[
        PathLike | Sequence[PathLike],
        Argument("CORPUS...", "Files, folders, or a name such as wikipedia:zh.", repeats=True),
    ]
    _: KW_ONLY
    articles: Annotated[
        int | None,
        Option("N", "Take only the first N articles of wikipedia:CODE.", within=(1, None)),
    ] = None
    encoding: Annotated[str | None, Option("NAME", "The corpus's encoding. Default: detected.")] = (
        None
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError as error:
            raise PsynormError(
                f"--encoding cannot be {self.encoding!r}. Use a name such as utf-8 or gb18030."
            ) from error


@dataclass(frozen=True)
class CorpusOptions(CorpusSourceOptions):
    """How to clean and segment a corpus.

    Several defaults are None, since a corpus that was prepared earlier keeps its own choices.
    """

    output: Annotated[PathLike, Option("DIR", "The folder to write.", short="-o")]
    _: KW_ONLY
    tokens: Annotated[
        Literal["word", "char"] | None,
        Option("word|char", "The unit of the model. Default: word.", choices=("word", "char")),
    ] = None
    segmenter: Annotated[
        str | None,
        Option(
            "NAME",
            "hanlp, jieba, kiwi, mecab or whitespace. Use the one that cuts your stimuli. "
            "Default: hanlp; for wikipedia:CODE, jieba, mecab or whitespace.",
        ),
    ] = None
    hanlp_tok: Annotated[PathLike | None, Option("NAME|DIR", "Another HanLP tokenizer.")] = None
    user_dict: Annotated[PathLike | None, Option("FILE", "Words to keep whole, one a line.")] = None
    script: Annotated[
        str | None,
        Option(
            "NAME",
            "Write Chinese as simplified or traditional, or keep it. Default: simplified.",
            choices=("simplified", "traditional", "keep"),
        ),
    ] = None
    keep_case: Annotated[bool, Option("", "Do not change capitals to lower case.")] = False
    keep_typography: Annotated[
        bool, Option("", "Do not mend spaces and punctuation as in stimuli, nor remove HTML tags.")
    ] = False
    field: Annotated[
        str, Option("NAME", "The JSON field or Parquet column that holds the text.")
    ] = "text"
    workers: Annotated[
        int | None, Option("N", "Processes that segment. Default: every core.", within=(1, None))
    ] = None
    scheduler: Annotated[str | None, Option("ADDRESS", "Segment on this Dask cluster.")] = None
    device: Annotated[str, Option("NAME", "Where HanLP runs: cpu, cuda or mps.")] = "cpu"
