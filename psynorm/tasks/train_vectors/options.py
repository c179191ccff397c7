"""The options of `train_vectors`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from psynorm.core.files import PathLike
from psynorm.core.options import Option
from psynorm.tasks.prepare_corpus.options import CorpusSourceOptions
from psynorm.training.options import Word2VecOptions


@dataclass(frozen=True)
class TrainVectorsOptions(CorpusSourceOptions, Word2VecOptions):
    output: Annotated[
        PathLike,
        Option(
            "DIR|FILE", "A folder, or a .txt, .vec or .bin file in word2vec's format.", short="-o"
        ),
    ]
    _: KW_ONLY
    segmenter: Annotated[
        str | None, Option("NAME", "Cut raw text first, with hanlp, jieba, kiwi or whitespace.")
    ] = None
