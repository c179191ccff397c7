"""The options of `suggest`."""

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from psynorm.core.files import PathLike
from psynorm.core.options import Argument, Option
from psynorm.models.presets import ModelOptions
from psynorm.tasks.predict.options import Lexicon, LoadedScorer
from psynorm.tasks.shared.design_options import ClaimOptions, ConditionOptions, Names

if TYPE_CHECKING:
    from psynorm.tasks.shared.result import Result


@dataclass(frozen=True)
class SuggestOptions(ClaimOptions, ConditionOptions, ModelOptions):
    source: Annotated["Result | PathLike", Argument("IN", "A result of score, or a normed file.")]
    item: Annotated[str | int, Option("I", "The item whose target is to be replaced.")]
    _: KW_ONLY
    condition: Annotated[
        str | None, Option("NAME", "Replace only this condition's target. Default: each.")
    ] = None
    surprisal: Annotated[
        Names | float,
        Option(
            "[COND=]VALUE",
            "12 (within a bit), 10:14, :8 or 15:. Default: like the other items.",
            repeats=True,
        ),
    ] = None
    model: Annotated[
        str | None, Option("LABEL", "Whose surprisal counts. Default: the file's first model.")
    ] = None
    match: Annotated[
        Names,
        Option(
            "LIST",
            "Changes to pos,length:0,strokes:2,zipf:0.3, such as zipf:0.5, strokes:any or pos:n.",
        ),
    ] = None
    like: Annotated[
        str | None, Option("COND|WORD", "The word to match. Default: the one replaced.")
    ] = None
    homophone_of: Annotated[
        str | None, Option("WORD|PINYIN", "Only words that sound like this. Pinyin may lack tones.")
    ] = None
    looks_like: Annotated[
        str | None, Option("WORD", "Only words that share much of this word's shape or spelling.")
    ] = None
    related_to: Annotated[
        str | None, Option("WORD", "Only the matches that are nearest to this word in meaning.")
    ] = None
    lexicon: Lexicon = None
    top: Annotated[int, Option("K", "How many words.", within=(1, 200))] = 10
    use: Annotated[
        str | int | None, Option("WORD|RANK", "Put this word in place; -o is then a normed file.")
    ] = None
    output: Annotated[
        PathLike | None, Option("OUT", "The tables words and balance.", short="-o")
    ] = None
    item_column: Annotated[str | None, Option("COL", "The item column. Default: as scored.")] = None
    scorer: LoadedScorer = None
