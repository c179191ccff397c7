"""The options that say how to read a sheet. `sheets.Layout` tidies and checks their values.

They are declared here because importing `sheets` loads pandas, which `--help` must not wait for.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from psynorm.core.options import Options, Setting

Names = Sequence[str]  # a list of names, or one string with commas between them


@dataclass(frozen=True, kw_only=True)
class FileOptions(Options):
    help_heading = "Reading the file"

    sheet: Annotated[
        str | int | None,
        Setting("NAME|N|all", "The sheet to read. Default: the only one that fits."),
    ] = None
    header: Annotated[
        int | str | None,
        Setting("N|N-M|none", "The header's row or rows. Default: found under any titles."),
    ] = None
    encoding: Annotated[
        str | None,
        Setting("NAME", "A text file's encoding, such as gbk or big5. Default: detected."),
    ] = None
    delimiter: Annotated[
        str | None,
        Setting("CHAR|tab|none", "What separates a text file's cells. Default: detected."),
    ] = None


@dataclass(frozen=True, kw_only=True)
class LayoutOptions(FileOptions):
    help_heading = "The layout of the sheet"

    text: Annotated[
        str | None,
        Setting("COL", "The column of sentences, by name or letter. Default: the one that fits."),
    ] = None
    context: Annotated[
        str | None,
        Setting("COL|none", "Text that comes first, and is not scored. Default: by header."),
    ] = None
    regions: Annotated[
        Names, Setting("COLS", "A region a column: D:U is a range, C|D alternatives, E? optional.")
    ] = ()
    wide: Annotated[
        Names, Setting("COLS", "A condition a column, each holding whole sentences.")
    ] = ()
    frame: Annotated[
        str | None, Setting("COL", "Sentences with a blank (___), to be filled from --fill.")
    ] = None
    fill: Annotated[Names, Setting("COLS", "The words for the blank, a condition a column.")] = ()
    word: Annotated[
        str | None,
        Setting("COL", "One word a row. With --text, the words are placed in that sentence."),
    ] = None
    sentence_id: Annotated[
        Names, Setting("COLS", "With --word: the columns that tell sentences apart.")
    ] = ()
    word_order: Annotated[
        str | None, Setting("COL|none", "With --word: each word's position. Default: by header.")
    ] = None
    target: Annotated[
        str | None, Setting("COL|none", "The column that names each sentence's target word.")
    ] = None
    target_region: Annotated[
        int | str | None, Setting("NAME|N", "The region that is the target; -1 is the last.")
    ] = None
    target_position: Annotated[
        Names, Setting("COLS", "The target word's number, from 1. With --wide, a column each.")
    ] = ()
    target_style: Annotated[
        str | None, Setting("STYLE", "The target is in bold, italic, underline or color.")
    ] = None
    occurrence: Annotated[
        str | None,
        Setting("", "Which to take where the --target occurs twice.", choices=("first", "last")),
    ] = None
    spaces: Annotated[
        str | None,
        Setting("", "Spaces mark regions, or your own words.", choices=("regions", "words")),
    ] = None
    marks: Annotated[
        str | None,
        Setting("auto|none|space|CHAR", "The mark between regions. Default: what most rows use."),
    ] = None
    target_marks: Annotated[
        Names, Setting("OPEN,CLOSE|none", "The marks around a target. Default: 【】 and [[ ]].")
    ] = ()
    strip: Annotated[
        Sequence[str],  # a string is one text to remove, commas and all
        Setting("TEXT", "Text to remove first, such as '<eos>', or numbering.", repeats=True),
    ] = ()
    item: Annotated[
        Names,
        Setting("COLS|none", "The item column, after any for the experiment. Default: found."),
    ] = ()
    item_rows: Annotated[
        int | None,
        Setting("N", "Every N consecutive rows are the versions of one item.", within=(2, 26)),
    ] = None
    paired: Annotated[
        bool, Setting("", "An item's rows are versions of one sentence, however unlike they look.")
    ] = False
    by: Annotated[
        Names, Setting("COLS|none", "The columns that name the condition. Default: found.")
    ] = ()
    pair: Annotated[
        Names, Setting("COL,COL", "Two columns to compare in meaning, such as prime and target.")
    ] = ()
    also: Annotated[
        Names,
        Setting("COLS", "Columns of previews or primes, to measure and relate to the target."),
    ] = ()
